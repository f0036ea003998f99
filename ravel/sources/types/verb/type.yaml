licences:
  - "WordNet 3.0: WordNet licence, copyright 2006 Princeton University"
  - "lemminflect: MIT, Brad Jascob; from the SPECIALIST Lexicon, US National Library of Medicine"
  - "CMU Pronouncing Dictionary: BSD-style, Carnegie Mellon University"
  - "wordfreq (the order): CC BY-SA 4.0, Robyn Speer"
  - "Templates, aliases and model-labelled values: MIT, this project"
attributes:
  Definition: {matcher: consistent, origin: wordnet}
  Past Tense: {origin: lemminflect; model-labelled corrections}
  Pronunciation: {matcher: ipa, origin: cmudict; model-labelled corrections}
  Singular: {origin: lemminflect; model-labelled corrections}
