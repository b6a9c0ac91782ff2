"""Characters, token boundaries and lemmas, learned from a treebank. It knows no spaCy."""
