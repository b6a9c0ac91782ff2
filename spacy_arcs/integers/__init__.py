"""Matrix products in 8-bit integers, which are several times as fast as those in floats."""
