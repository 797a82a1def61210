"""Dotted paths into a result's JSON, as gates and `--metrics` name them, and their headings."""

from collections.abc import Iterator
from typing import Any

HEADINGS = {
    "slot_f1": "F1",
    "slot_precision": "precision",
    "slot_recall": "recall",
    "intent_accuracy": "intent",
    "sentence_accuracy": "sentence",
    "ssa": "SSA",
    "delta_f1": "ΔF1",
    "r_nrm": "R_NRM",
    "rho": "ρ",
    "rho_pooled": "pooled ρ",
    "drop": "drop",
    "intent_drop": "intent drop",
}


def flattened(tree: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every leaf with its path. Set names may hold dots, so a path is matched whole, not split."""
    if isinstance(tree, dict | list | tuple):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from flattened(branch, f"{prefix}{key}.")
    else:
        yield prefix.removesuffix("."), tree
