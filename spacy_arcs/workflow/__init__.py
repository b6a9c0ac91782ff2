"""The `spacy project` workflow: the steps of project.yml, and its sample text."""
