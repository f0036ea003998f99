"""From the kept outcomes to tables, figures and one HTML page. Nothing here runs a model."""
