"""A page as one file: its template filled in, with its styles and scripts inside."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from noisebench import __version__
from noisebench.console import printable

_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def document(template: str, styles: Sequence[str], scripts: Sequence[str], **values: object) -> str:
    """The page's policy lets it run these styles and scripts alone, and load nothing."""
    style, script = _joined(styles), _joined(scripts)
    policy = (
        f"default-src 'none'; style-src {_hashed(style)}; script-src {_hashed(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = _TEMPLATES.get_template(f"{template}.html").render(
        policy=policy, style=style, script=script, version=__version__, **values
    )
    return printable(page)


def _joined(names: Sequence[str]) -> str:
    return "\n".join((_HERE / "static" / name).read_text("utf-8") for name in names)


def _hashed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
