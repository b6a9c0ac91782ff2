"""Transition systems, their oracles, and search, as compiled code over bare arrays."""
