"""A training run, from a treebank and a config to a saved pipeline."""
