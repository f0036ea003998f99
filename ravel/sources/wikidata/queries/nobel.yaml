items: |
  VALUES ?prize { wd:Q38104 wd:Q44585 wd:Q80061 wd:Q37922 wd:Q35637 wd:Q47170 }
  ?award ps:P166 ?prize ; wikibase:rank ?rank .
  ?item p:P166 ?award ; wdt:P31 wd:Q5 .
  FILTER(?rank != wikibase:DeprecatedRank)
attributes:
  Award Year: |
    VALUES ?prize { wd:Q38104 wd:Q44585 wd:Q80061 wd:Q37922 wd:Q35637 wd:Q47170 }
    ?item p:P166 ?award .
    ?award ps:P166 ?prize ; wikibase:rank ?rank ; pqv:P585 ?when .
    ?when wikibase:timeValue ?time ; wikibase:timePrecision ?precision .
    FILTER(?rank != wikibase:DeprecatedRank && ?precision >= 9)
    BIND(YEAR(?time) AS ?value)
  Birth Year: |
    ?item p:P569 ?birth .
    ?birth a wikibase:BestRank ; psv:P569 ?when .
    ?when wikibase:timeValue ?time ; wikibase:timePrecision ?precision .
    FILTER(?precision >= 9)
    BIND(YEAR(?time) AS ?value)
  # The country that the place of birth lies in today.
  Country of Birth: |
    ?item wdt:P19/p:P17 ?statement .
    ?statement a wikibase:BestRank ; ps:P17 ?value .
    FILTER NOT EXISTS { ?statement pq:P582 ?ended }
  Field: |
    VALUES (?prize ?value) {
      (wd:Q38104 "Physics") (wd:Q44585 "Chemistry") (wd:Q80061 "Medicine")
      (wd:Q37922 "Literature") (wd:Q35637 "Peace") (wd:Q47170 "Economics")
    }
    ?item p:P166 ?award .
    ?award ps:P166 ?prize ; wikibase:rank ?rank .
    FILTER(?rank != wikibase:DeprecatedRank)
  Gender: ?item wdt:P21 ?value
avoid: [he, him, his, himself, she, her, hers, herself, man, woman, Mr, Mrs, Ms, Sir,
        physicist, chemist, physician, physiolog, economist, novelist, poet, writer]
