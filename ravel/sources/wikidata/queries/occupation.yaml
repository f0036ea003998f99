items:
  - ?item wdt:P31 wd:Q28640     # profession
  - ?item wdt:P31 wd:Q12737077  # occupation
attributes:
  Industry:
    where: ?item wdt:P425 ?value
    closed: true
avoid: [he, him, his, himself, she, her, hers, herself, man, men, woman, women]
