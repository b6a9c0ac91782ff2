"""The landmark neural parsers, in PyTorch. Nothing else in the package imports them."""
