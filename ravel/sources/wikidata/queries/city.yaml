items:
  - ?item wdt:P31 wd:Q515      # city
  - ?item wdt:P31 wd:Q1549591  # big city
  - ?item wdt:P31 wd:Q5119     # capital city
  - ?item wdt:P31 wd:Q1637706  # city of a million
attributes:
  Country: |
    ?item p:P17 ?statement .
    ?statement a wikibase:BestRank ; ps:P17 ?value .
    FILTER NOT EXISTS { ?statement pq:P582 ?ended }
  Continent:
    where:
      - ?item wdt:P30 ?value
      # The country's, unless it spans continents.
      - |
        ?item p:P17 ?statement .
        ?statement a wikibase:BestRank ; ps:P17 ?country .
        ?country wdt:P30 ?value .
        FILTER NOT EXISTS { ?statement pq:P582 ?ended }
        FILTER NOT EXISTS { ?country wdt:P30 ?one, ?other FILTER(?one != ?other) }
    rename: {Insular Oceania: Oceania, Australian continent: Oceania}
    closed: true
  # The country's official languages, without those of only a part of it (P518, P1001).
  Language: |
    ?item p:P17 ?statement .
    ?statement a wikibase:BestRank ; ps:P17 ?country .
    ?country p:P37 ?official .
    ?official a wikibase:BestRank ; ps:P37 ?value .
    FILTER NOT EXISTS { ?statement pq:P582 ?ended }
    FILTER NOT EXISTS { ?official pq:P582|pq:P518|pq:P1001 ?limit }
  Latitude: ?item wdt:P625 ?value
  Longitude: ?item wdt:P625 ?value
  Timezone: ?item wdt:P625 ?value
identity: [Country, Timezone]
avoid: [°, UTC, GMT, time zone, latitude, longitude]
