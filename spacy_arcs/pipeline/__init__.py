"""What spaCy registers, and what one asks of a loaded pipeline.

Every spaCy pipeline imports this file, so it stays empty.
"""
