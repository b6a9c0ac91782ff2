"""The kinds of output, one a file. To add one, derive from `Output` and list it in `commands`."""
