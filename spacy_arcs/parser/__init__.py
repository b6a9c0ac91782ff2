"""The network at work on a batch of Docs: predicting, and learning."""
