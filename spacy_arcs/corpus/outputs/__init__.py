"""The kinds of output, one a file.

To add one, derive from `SentenceOutput`, or from `Output` if it needs Docs. Then name it in
`corpus.commands.PARSE_OUTPUTS` and in the `--to` option of `cli.parse`, and give `files.types` its
extensions.
"""
