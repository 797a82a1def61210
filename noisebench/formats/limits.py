"""The limits on input. Each is far above what real corpora hold; docs/formats.md lists them."""

LINE_CHARACTERS = 1_000_000
TOKENS = 10_000
NESTING = 50
PROBLEMS_SHOWN = 5
