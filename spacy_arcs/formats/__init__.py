"""Docs to and from files: CoNLL-U and .spacy."""
