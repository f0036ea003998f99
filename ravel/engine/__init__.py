"""Interchange interventions: swap a feature at the entity's last token, and see what the model says."""
