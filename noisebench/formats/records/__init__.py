"""Rows with named fields, which is what CSV, spreadsheets and most JSON corpora hold.

A `Layout` says which field holds what. Its body reads and writes the words and their slots, in
one of four ways: `Tagged`, `Inline`, `Spanned` or `SlotColumns`.
"""
