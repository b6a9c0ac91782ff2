"""The network, as thinc layers on flat NumPy arrays, one layer a file."""
