"""The built-in noises. Importing a module adds its noises to the catalogue."""

from importlib import import_module

from noisebench.noise.registry import registered_names

for _module in ("slips", "mistyping", "substitution", "omission", "insertion", "appending"):
    import_module(f"{__name__}.{_module}")

NAMES = registered_names()
