licences:
  - "WordNet 3.0: WordNet licence, copyright 2006 Princeton University"
  - "Templates, aliases and model-labelled values: MIT, this project"
attributes:
  Category:
    origin: wordnet
    forms:
      object: {animal: [animal], plant: [plant], non-living thing: [object, thing]}
      living:
        animal: [animal]
        plant: [plant]
        non-living thing: [non-living thing, nonliving thing, non-living, nonliving]
      mineral: {animal: [animal], plant: [plant, vegetable], non-living thing: [mineral]}
  Color:
    origin: model-labelled
    aliases:
      gold: [golden]
      gray: [grey]
      purple: [violet]
      silver: [silvery]
  Size:
    origin: model-labelled
    forms:
      symbol: {mm: [mm], cm: [cm], m: [m], km: [km]}
      word:
        mm: [millimeter, millimeters, millimetre, millimetres]
        cm: [centimeter, centimeters, centimetre, centimetres]
        m: [meter, meters, metre, metres]
        km: [kilometer, kilometers, kilometre, kilometres]
  Texture:
    origin: model-labelled
    forms:
      adjective: {soft: [soft], hard: [hard]}
      is soft: {soft: ["yes"], hard: ["no"]}
      is hard: {soft: ["no"], hard: ["yes"]}
