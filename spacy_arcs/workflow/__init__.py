"""The `spacy project` workflow: project.yml, its steps, and its sample text."""
