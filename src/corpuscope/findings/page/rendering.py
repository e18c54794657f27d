"""From a survey to HTML. The template escapes all that it is given."""

from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.strata import Strata
from corpuscope.findings.margins import MIN_SIZE
from corpuscope.findings.page import sections
from corpuscope.findings.survey import Survey
from corpuscope.utils.bidi import direction_of, isolated
from corpuscope.utils.checks import count
from corpuscope.utils.typing import FilePath, Ints

_MOST_POINTS = 200  # Of the curve of errors found.
_NAME_LENGTH = 44  # Characters that fit beside the picture.


class Progress(NamedTuple):
    """How far a review has come."""

    #: The number of documents that people have read, and of the wrong among them.
    n_read: int
    n_wrong: int
    #: The number of wrong labels after each suspect that was read, spot checks aside.
    found: Ints
    #: The number of documents with a finding that nobody has looked at.
    n_waiting: int
    #: Sentences on anything else that was done.
    remarks: list[str]


def is_page(path: FilePath) -> bool:
    """Tell whether a path asks for the page, and not for a table."""
    return Path(path).suffix.lower() in (".html", ".htm")


def render(
    survey: Survey,
    features: str,
    count_by: Callable[[Strata], pd.DataFrame],
    progress: Progress | None = None,
) -> bytes:
    """Return the page, which needs no script, no other file and no network."""
    audited = survey.basis.corpus
    found = survey.basis.arrivals.suggestions
    corpus = survey.corpus
    is_new = survey.is_unlabelled[survey.basis.arrivals.rows]
    sources = sections.sources(audited, count_by)
    n_lacking, lacking = sections.lacking(survey)
    page = _template().render(
        name=_name_of(audited),
        today=date.today(),
        features=features,
        min_size=MIN_SIZE,
        most_rows=sections.MOST_ROWS,
        n_documents=np.count_nonzero(~survey.is_dropped),
        n_labelled=np.count_nonzero(corpus.is_labelled),
        n_labels=corpus.indicator.nnz,
        n_categories=len(corpus.categories),
        is_reviewed=survey.is_decided.any() or corpus is not audited,
        resized=sections.resized(survey),
        n_suspects=np.count_nonzero(survey.is_suspect),
        kinds=sections.by_kind(survey),
        square=survey.square,
        cells=np.argwhere(survey.square.counts).tolist(),
        pairs=list(sections.worst_pairs(survey)),
        categories=list(sections.worst_categories(survey)),
        n_lacking=n_lacking,
        lacking=lacking,
        proposals=survey.proposals,
        sources=sources,
        other_columns=audited.meta.columns.difference(
            [s.column for s in sources], False
        ),
        n_new=np.count_nonzero(survey.is_unlabelled),
        n_fitting=np.count_nonzero(is_new & found.fits),
        topics=list(sections.topics(survey)),
        progress=progress,
        curve=progress and _curve(progress.found),
        unjudged=sections.unjudged(survey),
    )
    return str(page).encode(errors="backslashreplace")


@cache
def _template() -> Any:
    import jinja2  # Slow to import.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"whole": "{:,}".format, "percent": _percent, "cut": _cut}
    environment.filters |= {"isolated": isolated, "direction": direction_of}
    environment.globals["count"] = count
    return environment.get_template("report.html")


def _name_of(corpus: Corpus) -> str | None:
    """Return the source's name, without the folders of its owner's machine."""
    source = corpus.origin.source
    return (
        None if source is None or source.table.path is None else source.table.path.name
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def _cut(name: str) -> str:
    return name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 1]}…"


def _curve(found: Ints) -> list[tuple[float, float]]:
    """Return points from 0 to 1: documents read, and errors found."""
    found = np.append(0, found)
    read = np.unique(np.linspace(0, len(found) - 1, _MOST_POINTS).round().astype(int))
    x = read / max(read[-1], 1)
    y = found[read] / max(found[-1], 1)
    return list(zip(x.tolist(), y.tolist(), strict=True))
