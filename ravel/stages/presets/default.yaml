# Every setting is described in docs/parameters.md.
model:
  name: HuggingFaceTB/SmolLM2-135M # a hub name or a folder
  revision: null
  dtype: auto

types: [city] # city, nobel, verb, object, occupation, or the name of a folder in types/
methods: [none, full, random, pca, sae, rlap, dbm, mdbm, das, mdas, omdas]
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
  ray: {address: null, cpus: 1, gpus: 0} # a cluster, and what one worker takes of it

# A size under 1 is a share of the model's width. A list of values is swept on dev.
quick:
  filter:
    candidates: 1000
    screen: 48
    train_templates: 6
    held_out_templates: 4
    entities: 160
    entities_of: {city: 500}
    floor: 80
    attributes_of: {}
  pairs: {train: 2000, dev: 200, test: 300}
  layer: {fixed: null, scan: 14, pairs: 100, trials: 0}
  seeds: 1
  controls: false
  saes: {size: 0.25}
  fit:
    none: {}
    full: {}
    random: {size: 0.004}
    pca: {size: 0.004}
    sae: {size: 0.016, keep_error: true}
    rlap: {size: 0.004}
    dbm: {penalty: 1, epochs: 1}
    mdbm: {rate: 0.0003, epochs: 1}
    das: {size: 0.25, epochs: 3}
    mdas: {size: 0.25, epochs: 3}
    omdas: {size: 0.25, epochs: 3}

thorough:
  filter:
    candidates: null
    screen: 150
    train_templates: 10
    held_out_templates: 5
    entities: 160
    entities_of: {city: 1000, verb: 600}
    floor: 80
    attributes_of: {}
  pairs: {train: 3000, dev: 400, test: 1000}
  layer: {fixed: null, scan: 64, pairs: 200, trials: 4, mdas: {size: 0.125, epochs: 1}}
  seeds: 3
  controls: true
  saes: {size: [0.016, 0.0625, 0.25, 0.99]}
  fit:
    none: {}
    full: {}
    random: {size: [0.004, 0.016, 0.0625, 0.25]}
    pca: {size: [0.004, 0.016, 0.0625, 0.25]}
    sae: {size: [0.016, 0.0625, 0.25, 0.99], keep_error: true}
    rlap: {size: [0.004, 0.016, 0.0625, 0.25]}
    dbm: {penalty: [1, 10, 100], epochs: 2}
    mdbm: {rate: [0.0001, 0.0003, 0.001], epochs: 2}
    das: {size: [0.004, 0.0625, 0.25], epochs: 2}
    mdas: {size: [0.125, 0.25, 0.5], epochs: 2}
    omdas: {size: [0.125, 0.25, 0.5], epochs: 2}
