configs:
- config_name: pairs
  data_files:
  - path: splits/pairs-train.parquet
    split: train
  - path: splits/pairs-entity_dev.parquet
    split: entity_dev
  - path: splits/pairs-entity_test.parquet
    split: entity_test
  - path: splits/pairs-context_dev.parquet
    split: context_dev
  - path: splits/pairs-context_test.parquet
    split: context_test
