"""Relations from parsed Docs. Every spaCy pipeline imports this file: keep it empty."""
