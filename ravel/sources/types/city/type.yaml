licences:
  - "GeoNames: CC BY 4.0, geonames.org"
  - "CLDR: Unicode licence, Unicode, Inc."
  - "wordfreq (the order): CC BY-SA 4.0, Robyn Speer"
  - "WordNet 3.0: WordNet licence, copyright 2006 Princeton University"
  - "Templates, aliases and model-labelled values: MIT, this project"
attributes:
  Country:
    origin: geonames
    aliases:
      United States: [United States of America, USA, US, U.S., U.S.A.]
      United Kingdom: [UK, U.K., Great Britain, Britain]
      United Arab Emirates: [UAE]
      Turkey: [Türkiye]
      Czech Republic: [Czechia]
      Netherlands: [Holland]
      Russia: [Russian Federation]
      China: [People's Republic of China, PRC]
      South Korea: [Korea, Republic of Korea]
      North Korea: [DPRK, Democratic People's Republic of Korea]
      Myanmar: [Burma]
      Ivory Coast: [Côte d'Ivoire, Côte d’Ivoire]
      Democratic Republic of the Congo: [Democratic Republic of Congo, DR Congo, DRC, Congo]
      Republic of the Congo: [Republic of Congo, Congo]
      North Macedonia: [Macedonia]
      Bosnia and Herzegovina: [Bosnia, Bosnia-Herzegovina]
      Trinidad and Tobago: [Trinidad]
      Antigua and Barbuda: [Antigua]
      Eswatini: [Swaziland]
      Cape Verde: [Cabo Verde]
      East Timor: [Timor-Leste]
      Vietnam: [Viet Nam]
      Ireland: [Republic of Ireland]
      Palestine: [Palestinian Territories, State of Palestine]
  Continent:
    origin: geonames; model-labelled where a country spans continents
    aliases:
      Oceania: [Australia, Australasia]
  Language:
    origin: cldr; model-labelled for 16 countries
    aliases:
      Chinese: [Mandarin, Mandarin Chinese, Standard Chinese]
      Persian: [Farsi, Dari]
      Bangla: [Bengali]
      Filipino: [Tagalog]
      Indonesian: [Bahasa Indonesia]
      Malay: [Bahasa Malaysia, Bahasa Melayu]
      Spanish: [Castilian]
      Portuguese: [Brazilian Portuguese]
      Arabic: [Modern Standard Arabic]
      Swahili: [Kiswahili]
      Sinhala: [Sinhalese]
      Slovenian: [Slovene]
      Azerbaijani: [Azeri]
      Haitian Creole: [Creole]
      Irish: [Irish Gaelic]
      Khmer: [Cambodian]
      Lao: [Laotian]
      Nyanja: [Chichewa]
      Tswana: [Setswana]
      Southern Sotho: [Sesotho]
      Rundi: [Kirundi]
      Divehi: [Dhivehi]
      Kalaallisut: [Greenlandic]
  Latitude: {matcher: latitude, origin: geonames}
  Longitude: {matcher: longitude, origin: geonames}
  Timezone: {matcher: timezone, origin: geonames}
