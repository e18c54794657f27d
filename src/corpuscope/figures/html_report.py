"""Rendering the HTML report from its template, which escapes all that it is given."""

from functools import cache
from typing import Any

from corpuscope.utils.bidi import direction_of, isolated
from corpuscope.utils.checks import count, shortened

_NAME_LENGTH = 44  # Characters that fit beside the picture.


def render_report(**content: Any) -> bytes:
    """Return the page, which needs no script, no other file and no network."""
    return str(_template().render(**content)).encode(errors="backslashreplace")


@cache
def _template() -> Any:
    import jinja2  # Slow to import.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("corpuscope.figures"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"whole": "{:,}".format, "percent": _percent, "cut": _cut}
    environment.filters |= {"isolated": isolated, "direction": direction_of}
    environment.globals["count"] = count
    return environment.get_template("report.html")


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def _cut(name: str) -> str:
    return shortened(name, _NAME_LENGTH)
