"""Dependency graphs over plain lists: the basic tree, and the arcs that it implies."""
