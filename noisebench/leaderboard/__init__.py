"""Entries, the folders that hold them, their checks and their ranking."""
