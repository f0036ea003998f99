# What the paper's set-up changes in default.yaml.
model.name: meta-llama/Llama-2-7b-hf
types: [city, nobel, verb, object, occupation]
dataset.source: published
profile: thorough
thorough.filter.entities_of: {city: 800, nobel: 600, verb: 600, object: 400, occupation: 400}
thorough.pairs.train: 20000
thorough.fit.das: {size: [0.0078125, 0.015625, 0.03125, 0.125], epochs: 3} # 32 to 512 of 4,096; the paper's best is 128
thorough.fit.mdas: {size: [0.0078125, 0.015625, 0.03125, 0.125], epochs: 3}
thorough.fit.omdas: {size: [0.0078125, 0.015625, 0.03125, 0.125], epochs: 3}
thorough.fit.dbm.epochs: 3
thorough.fit.mdbm.epochs: 3
