# No class holds the everyday objects, so the folder's names are looked up among the items with an English article.
by_name: true
items: |
  ?item rdfs:label ?name .
  ?article schema:about ?item ; schema:isPartOf <https://en.wikipedia.org/> .
  FILTER NOT EXISTS { ?item wdt:P31 wd:Q4167410 }
attributes:
  Category: |
    ?item wdt:P279?/wdt:P171+ ?kingdom .
    FILTER(?kingdom IN (wd:Q729, wd:Q756))
    BIND(IF(?kingdom = wd:Q729, "animal", "plant") AS ?value)
  Color:
    where: ?item wdt:P462 ?value
    closed: true
  # The unit that suits the greater of height and length.
  Size: |
    ?item p:P2048|p:P2043 ?extent .
    ?extent a wikibase:BestRank ; (psn:P2048|psn:P2043)/wikibase:quantityAmount ?metres .
    FILTER NOT EXISTS {
      ?item p:P2048|p:P2043 ?other .
      ?other a wikibase:BestRank ; (psn:P2048|psn:P2043)/wikibase:quantityAmount ?more .
      FILTER(?more > ?metres)
    }
    BIND(IF(?metres < 0.01, "mm", IF(?metres < 1, "cm", IF(?metres < 1000, "m", "km"))) AS ?value)
