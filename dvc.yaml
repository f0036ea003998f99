# A stage depends on the modules that shape its results. Those that only check settings, write files or show progress
# are left out, as is `hardware`, which changes speed and at most rounding.
stages:
  model:
    cmd: python -m pipeline.model
    params: [model]
    deps:
      - ravel/model/card.py
      - ravel/stages/model.py
    outs:
      - data/model.json: # never from the cache: the same name can mean other weights, or another dtype
          cache: false

  dataset:
    foreach: ${types}
    do:
      cmd: python -m pipeline.dataset ${item}
      params: [dataset, seed]
      deps:
        - types
        - ravel/text.py
        - ravel/sources
        - ravel/dataset
        - ravel/stages/dataset.py
      outs:
        - data/dataset/${item}

  filter:
    foreach: ${types}
    do:
      cmd: python -m pipeline.filter ${item}
      params: [seed, "${profile}.filter"]
      deps:
        - data/model.json
        - data/dataset/${item}
        - ravel/text.py
        - ravel/model
        - ravel/matchers
        - ravel/instance/quiz.py
        - ravel/instance/select.py
        - ravel/instance/settings.py
        - ravel/instance/store.py
        - ravel/stages/filter.py
      outs:
        - data/answers/${item}

  pairs:
    foreach: ${types}
    do:
      cmd: python -m pipeline.pairs ${item}
      params: [seed, "${profile}.filter", "${profile}.pairs"]
      deps:
        - data/dataset/${item}
        - data/answers/${item}
        - ravel/text.py
        - ravel/model/text.py
        - ravel/matchers
        - ravel/instance/quiz.py
        - ravel/instance/pairs.py
        - ravel/instance/settings.py
        - ravel/instance/store.py
        - ravel/stages/pairs.py
      outs:
        - data/instance/${item}

  layer:
    foreach: ${types}
    do:
      cmd: python -m pipeline.layer ${item}
      params: [seed, "${profile}.layer"]
      deps:
        - data/model.json
        - data/instance/${item}
        - ravel/text.py
        - ravel/model
        - ravel/engine
        - ravel/methods/common
        - ravel/methods/full.py
        - ravel/methods/mdas.py
        - ravel/methods/registry.py
        - ravel/instance/store.py
        - ravel/stages/bench.py
        - ravel/scores/sweep.py
        - ravel/stages/sweeping.py
        - ravel/stages/layer.py
      outs:
        - data/layer/${item}

  probes:
    foreach: ${types}
    do:
      cmd: python -m pipeline.probes ${item}
      params: [seed]
      deps:
        - data/model.json
        - data/instance/${item}
        - ravel/text.py
        - ravel/model
        - ravel/instance/store.py
        - ravel/diagnostics/probes.py
        - ravel/stages/probes.py
      outs:
        - data/probes/${item}

  fit:
    matrix:
      type: ${types}
      method: ${methods}
    cmd: python -m pipeline.fit ${item.type} ${item.method}
    params: [seed, "${profile}.seeds", "${profile}.fit.${item.method}"]
    deps:
      - data/model.json
      - data/instance/${item.type}
      - data/layer/${item.type}
      - ravel/text.py
      - ravel/model
      - ravel/engine
      - ravel/methods/common
      - ravel/methods/${item.method}.py
      - ravel/scores/sweep.py
      - ravel/methods/registry.py
      - ravel/instance/store.py
      - ravel/stages/bench.py
      - ravel/stages/sweeping.py
      - ravel/stages/fit.py
    outs:
      - data/featurizers/${item.type}/${item.method}

  score:
    matrix:
      type: ${types}
      method: ${methods}
    cmd: python -m pipeline.score ${item.type} ${item.method}
    params: [seed, "${profile}.controls"]
    deps:
      - data/model.json
      - data/instance/${item.type}
      - data/layer/${item.type}
      - data/featurizers/${item.type}/${item.method}
      - ravel/text.py
      - ravel/model
      - ravel/engine
      - ravel/methods/common
      - ravel/methods/${item.method}.py
      - ravel/methods/registry.py
      - ravel/scores/outcomes.py
      - ravel/scores/controls.py
      - ravel/scores/results.py
      - ravel/instance/store.py
      - ravel/stages/bench.py
      - ravel/stages/sweeping.py
      - ravel/stages/score.py
    outs:
      - data/scores/${item.type}/${item.method}

  own:
    matrix:
      type: ${types}
      name: ${own}
    cmd: python -m pipeline.own ${item.type} ${item.name}
    params: [seed, "${profile}.seeds", "${profile}.controls", "own.${item.name}"]
    deps:
      - methods
      - data/model.json
      - data/instance/${item.type}
      - data/layer/${item.type}
      - ravel/text.py
      - ravel/model
      - ravel/engine
      - ravel/methods
      - ravel/scores/sweep.py
      - ravel/scores/outcomes.py
      - ravel/scores/controls.py
      - ravel/scores/results.py
      - ravel/instance/store.py
      - ravel/stages/bench.py
      - ravel/stages/sweeping.py
      - ravel/stages/own.py
    outs:
      - data/scores/${item.type}/${item.name}

  saes:
    foreach: ${types}
    do:
      cmd: python -m pipeline.saes ${item}
      params: [saes, seed, "${profile}.seeds", "${profile}.saes"]
      deps:
        - methods
        - data/model.json
        - data/instance/${item}
        - ravel/text.py
        - ravel/model
        - ravel/engine
        - ravel/methods/common
        - ravel/methods/pretrained.py
        - ravel/methods/pretrained_formats.py
        - ravel/scores/sweep.py
        - ravel/scores/outcomes.py
        - ravel/scores/controls.py
        - ravel/scores/results.py
        - ravel/methods/registry.py
        - ravel/instance/store.py
        - ravel/stages/bench.py
        - ravel/stages/sweeping.py
        - ravel/stages/saes.py
      outs:
        - data/scores/${item}/saes

  report:
    cmd: python -m pipeline.report
    params: [types, methods, own, saes, profile, seed]
    deps:
      - data/dataset
      - data/instance
      - data/layer
      - data/probes
      - data/scores
      - ravel/scores
      - ravel/report
      - ravel/stages/report.py
    outs: # kept in git
      - reports/index.html: {cache: false}
      - reports/scores.csv: {cache: false}
      - reports/scores.md: {cache: false}
      - reports/scores.tex: {cache: false}
      - reports/layers.csv: {cache: false}
      - reports/probes.csv: {cache: false}
      - reports/ablation.csv: {cache: false}
    metrics:
      - reports/metrics.json: {cache: false}

plots:
  - reports/layers.csv:
      title: Swapping the whole vector, by layer
      template: linear
      x: layer
      y: [cause, iso, disentangle]

artifacts:
  city-dataset: {path: data/dataset/city, type: dataset}
  city-instance: {path: data/instance/city, type: dataset}
  nobel-dataset: {path: data/dataset/nobel, type: dataset}
  nobel-instance: {path: data/instance/nobel, type: dataset}
  verb-dataset: {path: data/dataset/verb, type: dataset}
  verb-instance: {path: data/instance/verb, type: dataset}
  object-dataset: {path: data/dataset/object, type: dataset}
  object-instance: {path: data/instance/object, type: dataset}
  occupation-dataset: {path: data/dataset/occupation, type: dataset}
  occupation-instance: {path: data/instance/occupation, type: dataset}
