"""Reports and pictures, for people to read."""
