"""Files in and files out: whole corpora, in one process, on several cores or on a cluster."""
