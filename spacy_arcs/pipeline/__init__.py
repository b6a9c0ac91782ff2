"""All that touches a Doc or an Example. Every spaCy pipeline imports this file: keep it empty."""
