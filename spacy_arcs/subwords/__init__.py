"""The subword embeddings of a pretrained language model, read without torch."""
