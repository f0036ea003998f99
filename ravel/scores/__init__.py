"""Choosing settings on dev, per-pair outcomes on test, and their intervals."""
