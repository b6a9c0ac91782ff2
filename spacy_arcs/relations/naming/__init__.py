"""Which entity an argument stands for, and how much of it is meant."""
