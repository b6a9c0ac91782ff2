"""CoNLL-U files and their official metrics, with no knowledge of spaCy."""
