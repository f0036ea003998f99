"""Classic analyses on the same instance and engine, to set beside RAVEL's scores."""
