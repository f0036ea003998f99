# Model-labelled corrections that make_city.py applies to GeoNames and CLDR. Keys are ISO country codes.
english_names: {
  Frankfurt am Main: Frankfurt, Köln: Cologne, Gent: Ghent, Hannover: Hanover, Montréal: Montreal, Québec: Quebec City,
  Zürich: Zurich, Makkah: Mecca, Madinah: Medina, Ulan Bator: Ulaanbaatar, İzmir: Izmir, Sevilla: Seville,
  Brugge: Bruges, Luzern: Lucerne, Washington: Washington DC, Al Ain City: Al Ain, Victoria de Durango: Durango,
  Marrakesh: Marrakech, Fès: Fez, Donostia / San Sebastián: San Sebastián, Gasteiz / Vitoria: Vitoria-Gasteiz,
  Las Palmas de Gran Canaria: Las Palmas, Acapulco de Juárez: Acapulco, Santiago de Querétaro: Querétaro,
  Oostende: Ostend, Ieper: Ypres, Århus: Aarhus, Rostov-na-Donu: Rostov-on-Don, Nizhniy Novgorod: Nizhny Novgorod,
  Xi’an: "Xi'an", Ürümqi: Urumqi, Reykjavík: Reykjavik, Palma: Palma de Mallorca, Padova: Padua,
  Thessaloníki: Thessaloniki, Pátra: Patras, Irákleion: Heraklion, Ródos: Rhodes, Gaza: Gaza City,
  Chattogram: Chittagong, Basrah: Basra, Ar Raqqah: Raqqa, Al Fallujah: Fallujah, Braşov: Brasov, Iaşi: Iasi,
  Timişoara: Timisoara, Constanţa: Constanta, Lárisa: Larissa, Chaniá: Chania, Jhang Sadr: Jhang,
}
# Districts, regions, and names whose usual meaning is not this city.
left_out: [
  Brooklyn, Queens, Manhattan, The Bronx, Staten Island, Hollywood, East Jerusalem, West Jerusalem, Pest, Buda, Soweto,
  Male, Mobile, Toyota, Douglas, Independence, Acre, Gary, Stanley, Superior, Tyler, Bend, Frederick, Para, Bryan, Split,
  Garland, Lander, Sherman, Rosetta, Petersburg, Calcutta, Midland, Saña, Árgos, Anand, Takeo, Zion, Manas, Hannibal,
  Sparta, Antioch, Odessa, Newcastle, Orléans, Salvador, Natal, Nancy, Kikuyu, Franca, Ngozi, Hays, Gallup, Tivoli, Mansa,
  Al Madinah, Khartoum North, San Pablo, San-Pédro, Chanda, Sunshine Coast, Central Coast, Tonk, Khanna, Ridder, Minato,
  Kalyan, Bexley, Mestre, Saint Croix, Corinth, Eureka, Casper, Paterson, Jackson, Chester, Windsor, Tamale, Tete, Limón,
  Pemba, Pando, Puli, Merlo, Milagro, Marka, Orël, Singa, Coronel, Morena, Divo, Guna, Vienne, Brak, Desna, Aprilia, Buta,
  Passos, Avondale, Guarda, Saray, Rishton, Ruma, Daye, Manukau City, Keysborough, Durbanville, San Felipe, San Lorenzo,
  San Luis, Williamstown, Keren, Minna, Carlsbad, Georgetown, Arlington, Norfolk, Pueblo, Riverside, Mesa, Flint, Erie,
  Scarborough, Etobicoke, North York, Croydon, Wimbledon, Harlem, Pudong, Kowloon, Navi Mumbai, Subang Jaya,
  Sudbury,
]
# Famous cities that the rules would drop, for a smaller namesake or for a name more frequent than their size explains.
well_known: [
  Nottingham, Southampton, Portsmouth, Aberdeen, Dundee, Norwich, Exeter, Inverness, Hyderabad, Heidelberg,
  Cartagena, Lhasa, Cairns, Geelong, Townsville, Dunedin, Bournemouth, Ipswich, Washington DC, Cancún, Bengaluru, Kyiv,
  Chiang Mai, Phuket, Mendoza, Siena, Yekaterinburg, Pattaya, Cebu City, Chittagong, Kolkata,
]
# Their places are districts.
city_states: [SG, HK, MO, MC, VA, GI]
countries: {NL: Netherlands, PS: Palestine, CZ: Czech Republic, CV: Cape Verde, TL: East Timor, BQ: Caribbean Netherlands}
home_nations: {ENG: England, SCT: Scotland, WLS: Wales, NIR: Northern Ireland}
# By country, or by country and GeoNames' first-level division.
continents: {
  TR.34: Europe|Asia, TR.22: Europe, TR.39: Europe, TR.59: Europe,  # Istanbul and East Thrace
  KZ.06: Asia|Europe, KZ.07: Asia|Europe,  # along the Ural river
  EG.26: Asia|Africa, EG.27: Asia|Africa,  # Sinai
  ES.53: Africa|Europe, ES.CE: Africa|Europe, ES.ML: Africa|Europe,  # Canary Islands, Ceuta, Melilla
  US.HI: Oceania|North America, CY: Europe|Asia, GE: Asia|Europe, AM: Asia|Europe, AZ: Asia|Europe,
}
languages: {
  CH: [de, fr, it], LI: [de], "NO": ["no"], SJ: ["no"], TW: [zh], NG: [en, ha, yo, ig], ZA: [en, af, zu, xh],
  KM: [ar, fr], MA: [ar, fr], UA: [uk], CD: [fr, ln, sw], ML: [fr, bm], NE: [fr, ha], IQ: [ar, ku], ME: [sr], TF: [fr],
}
regional_languages: {
  IN.02: [te], IN.03: [as], IN.09: [gu], IN.13: [ml], IN.16: [mr], IN.19: [kn], IN.21: [or], IN.23: [pa], IN.25: [ta],
  IN.28: [bn], IN.40: [te], ES.07: [ca], ES.56: [ca], ES.58: [gl], ES.59: [eu], GB.WLS: [cy],
}
