"""What one model knows of a dataset, and the pairs made from it."""
