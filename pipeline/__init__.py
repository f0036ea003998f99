"""One thin module for each stage of `dvc.yaml`."""

import gc

# A stage's imports make millions of lasting objects, which the collector would search again and again.
gc.set_threshold(200_000, 20, 100)
