"""Results as terminal tables, Markdown, CSV, LaTeX and HTML."""
