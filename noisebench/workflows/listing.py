"""What noisebench offers: its noises, suites, recipes and formats."""

from typing import Any

from noisebench.errors import unknown
from noisebench.report.table import Table

# For each kind, the fields of its JSON. The table shows the first three.
_FIELDS = {
    "noises": ("name", "level", "description", "rate", "rate_of", "target", "english", "needs"),
    "suites": ("name", "version", "description", "sets", "baseline", "citation", "licence"),
    "recipes": ("name", "kind", "description"),
    "formats": ("name", "extensions", "description"),
}


def listing(kind: str) -> list[dict[str, Any]]:
    if kind not in _FIELDS:
        raise unknown("list", kind, _FIELDS)
    items = [{field: getattr(item, field) for field in _FIELDS[kind]} for item in _items(kind)]
    return [item | {"sets": list(item["sets"])} for item in items] if kind == "suites" else items


def listing_table(kind: str, items: list[dict[str, Any]]) -> Table:
    header = _FIELDS[kind][:3]
    cells = ([item[field] for field in header] for item in items)
    rows = [[" ".join(cell) if isinstance(cell, tuple) else cell for cell in row] for row in cells]
    hint = "Join a backbone and methods with +, as in bilstm+charaug+tokencut."
    return Table(kind.capitalize(), header, rows, [hint] if kind == "recipes" else [])


def _items(kind: str) -> list[Any]:
    if kind == "noises":
        from noisebench import noise

        return list(noise.catalogue())
    if kind == "recipes":
        from noisebench.models import recipes

        return list(recipes.catalogue())
    if kind == "formats":
        from noisebench.formats import FORMATS

        return list(FORMATS.values())
    from noisebench.suites import bundled_names, load_suite

    return [load_suite(name).manifest for name in bundled_names()]
