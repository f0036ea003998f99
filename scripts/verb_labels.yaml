# Model-labelled corrections that make_verb.py applies to its sources.
# Words that are mostly read as something else (a name, another verb's past), variant spellings, and offensive ones.
left_out: [found, fell, bound, bore, bob, don, rob, pat, mar, foster, wade, stud, cock, butt, prick, rape, fulfil, wed]
VBD: {
  pay: paid, stay: stayed, control: controlled, fly: flew, occur: occurred, refer: referred, overcome: overcame,
  tear: tore, bend: bent, offset: offset, grind: ground, rebuild: rebuilt, undergo: underwent, undertake: undertook,
  rewrite: rewrote, plead: pleaded|pled, crow: crowed, fit: fit|fitted, knit: knitted|knit, leap: leapt|leaped,
  cost: cost, spit: spat|spit, blend: blended, bid: bid|bade,
}
VBZ: {
  stay: stays, overcome: overcomes, install: installs, offset: offsets, rebuild: rebuilds, fulfill: fulfills,
  undergo: undergoes, undertake: undertakes, rewrite: rewrites,
}
# CMUdict does not say which of a spelling's sounds is the verb's.
ipa: {
  use: juz, read: rid, live: lɪv, lead: lid, close: kloʊz, abuse: əˈbjuz, excuse: ɪkˈskjuz, tear: tɛr, bow: baʊ,
  polish: ˈpɑlɪʃ, resign: rɪˈzaɪn, resort: rɪˈzɔrt, levy: ˈlɛvi, present: prɪˈzɛnt, replace: rɪˈpleɪs,
}
