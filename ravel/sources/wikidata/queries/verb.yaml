items: ?item dct:language wd:Q1860 ; wikibase:lexicalCategory wd:Q24905
# "Lie" is two lexemes, and both "lay" and "lied" answer a prompt about it.
namesakes: merge
attributes:
  Definition: |
    ?item ontolex:sense/skos:definition ?value .
    FILTER(LANG(?value) = "en")
  Past Tense: |
    ?item ontolex:lexicalForm ?form .
    ?form wikibase:grammaticalFeature wd:Q1392475 ; ontolex:representation ?value .
  # Of the form that is spelled like the lemma, unless that is a past or a past participle, as "read" can be.
  Pronunciation: |
    ?item wikibase:lemma ?lemma ; ontolex:lexicalForm ?form .
    ?form ontolex:representation ?lemma ; wdt:P898 ?value .
    FILTER NOT EXISTS { ?form wikibase:grammaticalFeature wd:Q1392475 }
    FILTER NOT EXISTS { ?form wikibase:grammaticalFeature wd:Q1230649 }
  Singular: |
    ?item ontolex:lexicalForm ?form .
    ?form wikibase:grammaticalFeature wd:Q3910936, wd:Q51929074, wd:Q110786 ; ontolex:representation ?value .
phrase: to %s
