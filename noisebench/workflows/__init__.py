"""Whole jobs that join the layers."""
