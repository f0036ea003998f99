"""Loading a language model and running it on many prompts that share their beginnings."""
