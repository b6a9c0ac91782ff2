"""The stages by which the bundled English pipeline is made."""
