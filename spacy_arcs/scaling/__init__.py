"""Whole corpora, in one process, on several cores or on a cluster."""
