"""What the page says: the worst of each kind, with texts to show it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.strata import Strata, strata_of
from corpuscope.findings import finding as kinds
from corpuscope.findings.sources import standing_out
from corpuscope.findings.survey import Survey
from corpuscope.utils.typing import Id

#: Rows of a table, and cases with examples. The page should print on a few sheets.
MOST_ROWS = 8
_MOST_ORDERED = 24  # Two years of months.
_EXAMPLES = 2
_MOST_LACKING = 4  # A label left off matters less than a wrong one.
_EXCERPT = 220  # Characters.
_MOST_COLUMNS = 4
_MOST_TRIED = 30  # Columns, each of which must be grouped to be judged.
_SMALLEST_GROUPS = 10  # Documents on average. Below it a column is ids or free text.
_MEANINGS = {
    kinds.WRONG: "The text does not read like the others with its label.",
    kinds.MISSING: "It has no label, or seems to lack one.",
    kinds.BATCH: "It and several similar texts seem to share a wrong label.",
    kinds.MISSPELT: "Its label is spelled almost like a more common one.",
    kinds.OUTLIER: "It is unusual in its category, though the label may be right.",
    kinds.SUBGROUP: "A group of texts stands apart within one category.",
    kinds.DUPLICATE: "The same text occurs more than once.",
    kinds.NEAR_DUPLICATE: "Nearly the same text occurs more than once.",
    kinds.EMPTY: "It has no words to judge.",
}


class Example(NamedTuple):
    """The start of a document."""

    id: Id
    text: str
    #: The label that it reads like, if any.
    suggested: str | None = None


class Resized(NamedTuple):
    """A category's size before a review, and now."""

    label: str
    before: int
    now: int


class Source(NamedTuple):
    """The errors by one column."""

    column: str
    #: As from `Review.by`, with each group's `value` and whether it `stands_out`.
    table: pd.DataFrame
    n_groups: int
    blamed: list[Any]


def example(corpus: Corpus, row: int, suggested: str | None = None) -> Example:
    """Return a document's title and first words."""
    title = corpus.titles[row].strip()
    text = corpus.texts[row][: 4 * _EXCERPT].strip()
    if title and not text.startswith(title):
        text = f"{title}: {text}"
    text = " ".join(text.split())
    excerpt = text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
    return Example(corpus.ids[row], excerpt, suggested)


def by_kind(survey: Survey) -> list[tuple[str, int, str]]:
    """Return each kind of finding with its number and its meaning."""
    found = Counter(finding.kind for finding in survey.findings)
    return [
        (kind, found[kind], words) for kind, words in _MEANINGS.items() if found[kind]
    ]


def worst_pairs(survey: Survey) -> Iterator[dict[str, Any]]:
    """Yield the pairs that clash most, each with its clearest undecided cases."""
    confusions = survey.confusions
    corpus = survey.corpus
    for label, other, n, share in confusions.pairs.head(MOST_ROWS).itertuples(False):
        rows = confusions.rows(label, other)
        rows = rows[~survey.is_decided[rows]][:_EXAMPLES]
        yield {
            "label": corpus.categories[label],
            "other": corpus.categories[other],
            "count": n,
            "share": share,
            "examples": [example(corpus, row) for row in rows],
        }


def worst_categories(survey: Survey) -> Iterator[dict[str, Any]]:
    """Yield the categories with the most suspects, each with its worst."""
    corpus = survey.corpus
    suspects_of = defaultdict(list)
    for finding in survey.findings:
        if finding.kind in kinds.MISLABELLED:
            suspects_of[finding.label].append(finding)
    sizes = _sizes(corpus)
    worst = sorted(suspects_of.items(), key=lambda each: -len(each[1]))
    for label, own in worst[:MOST_ROWS]:
        yield {
            "label": label,
            "count": len(own),
            "size": sizes[label or ""],
            "examples": [example(corpus, f.row, f.suggested) for f in own[:_EXAMPLES]],
        }


def resized(survey: Survey) -> list[Resized]:
    """Return the categories whose sizes have changed: new ones, then by how much."""
    before = _sizes(survey.basis.corpus)
    now = _sizes(survey.corpus)
    found = [Resized(name, before[name], now[name]) for name in before | now]
    changed = (own for own in found if own.before != own.now)
    return sorted(changed, key=lambda own: (own.before > 0, -abs(own.now - own.before)))


def lacking(survey: Survey) -> tuple[int, list[dict[str, Any]]]:
    """Count the documents that need a further label, and show the commonest labels."""
    audited = survey.basis.corpus
    rows_of = defaultdict(list)
    for finding in survey.findings:
        if finding.kind == kinds.MISSING and audited.labels[finding.row]:
            rows_of[finding.suggested].append(finding.row)
    worst = sorted(rows_of.items(), key=lambda each: -len(each[1]))
    cases = [
        {
            "label": label,
            "count": len(rows),
            "examples": [example(audited, row) for row in rows[:_EXAMPLES]],
        }
        for label, rows in worst[:_MOST_LACKING]
    ]
    return len(set().union(*rows_of.values())), cases


def sources(corpus: Corpus, count_by: Callable[[Strata], pd.DataFrame]) -> list[Source]:
    """Return the columns that have groups, first those where a group stands out."""
    found = []
    for column in corpus.meta.columns[:_MOST_TRIED]:
        with suppress(ValueError):  # Ambiguous dates. The page lists what it left out.
            strata = strata_of(corpus, column)
            if 1 < len(strata.values) <= len(corpus) / _SMALLEST_GROUPS:
                found.append(_source(strata, count_by(strata)))
    found = [source for source in found if source.table.suspects.any()]
    return sorted(found, key=lambda source: not source.blamed)[:_MOST_COLUMNS]


def topics(survey: Survey) -> Iterator[dict[str, Any]]:
    """Yield the largest of the possible new topics that still have no label."""
    corpus = survey.basis.corpus
    for topic in survey.basis.arrivals.topics[:MOST_ROWS]:
        if rows := [row for row in topic.rows if survey.is_unlabelled[row]]:
            yield {
                "size": len(rows),
                "words": corpus.words(topic.terms),
                "examples": [example(corpus, row) for row in rows[:_EXAMPLES]],
            }


def unjudged(survey: Survey) -> dict[str, Any]:
    """Count what the audit had too little to go on for, and nobody has decided."""
    basis = survey.basis
    sizes = _sizes(survey.corpus)
    small = set(survey.heirs) - survey.judged
    names = [name for name, _ in sizes.most_common() if name in small]
    is_open = survey.corpus.is_labelled & ~survey.is_decided
    return {
        "why": basis.why_unjudged,
        "categories": names,
        "n_labels": sum(sizes[name] for name in names),
        "n_documents": np.count_nonzero(is_open & (basis.evidence.most_doubted < 0)),
    }


def _sizes(corpus: Corpus) -> Counter[str]:
    return Counter(dict(zip(corpus.categories, corpus.sizes.tolist(), strict=True)))


def _source(strata: Strata, table: pd.DataFrame) -> Source:
    blamed = standing_out(table)
    table = table.assign(
        value=[strata.values[code] for code in table.index],
        stands_out=table.index.isin(blamed),
    )
    if strata.is_ordered and len(table) <= _MOST_ORDERED:
        shown = table
    else:
        shown = table.sort_values("low", ascending=False, kind="stable").head(MOST_ROWS)
    return Source(strata.column, shown, len(table), table.value[blamed].tolist())
