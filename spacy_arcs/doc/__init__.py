"""A Doc's annotation as arrays, and all that a Doc keeps beyond its Tokens."""
