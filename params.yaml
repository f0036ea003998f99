# Every setting is described in docs/parameters.md.
model:
  name: HuggingFaceTB/SmolLM2-135M # a hub name or a folder
  revision: null
  dtype: auto

types: [city] # city, nobel, verb, object, occupation, or the name of a folder in types/
methods: [none, full, random, pca, sae, rlap, dbm, mdbm, das, mdas]
own: {} # your methods, as in {mine: {method: "methods.means:fit", size: 16}}
saes: {} # pretrained SAEs, as in {mine: owner/repo/layers.12}
profile: quick # or thorough
seed: 0

dataset:
  source: bundled # or wikidata, published
  archive: null
  wikidata:
    contact: null # your e-mail address or web page
    snapshot: first # a new label pulls again

hardware:
  device: auto
  memory_gb: null

# A size under 1 is a share of the model's width. A list of values is swept on dev.
quick:
  filter:
    candidates: 1000
    screen: 48
    train_templates: 6
    held_out_templates: 4
    entities: 160
    entities_of: {city: 400}
    floor: 80
    attributes_of: {}
  pairs: {train: 800, dev: 150, test: 300}
  layer: {fixed: null, scan: 10, pairs: 100, trials: 0}
  seeds: 1
  saes: {size: 0.25}
  fit:
    none: {}
    full: {}
    random: {size: 0.25}
    pca: {size: 0.0625}
    sae: {size: 0.25, keep_error: true}
    rlap: {size: 0.0625}
    dbm: {penalty: 3, epochs: 3}
    mdbm: {epochs: 3}
    das: {size: 0.0625, epochs: 3}
    mdas: {size: 0.0625, epochs: 3}
