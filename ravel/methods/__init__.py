"""A method is a function from training pairs and a target attribute to a featurizer. Each has a module here."""
