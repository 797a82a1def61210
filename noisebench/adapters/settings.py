"""The `NAME,key=value,…` form in which `hf:` and `openai:` take settings."""

from noisebench.errors import InputError


def split_settings(target: str) -> tuple[str, dict[str, str]]:
    name, *pairs = target.split(",")
    if not name or not all("=" in pair for pair in pairs):
        raise InputError("Write a model's settings as NAME,key=value,key=value.")
    return name, dict(pair.split("=", 1) for pair in pairs)
