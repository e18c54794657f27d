"""What the HTML report says: the worst of each kind, with texts to show it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.strata import Strata, strata_of
from corpuscope.figures.html_report import render_report
from corpuscope.files.names import names_a_person
from corpuscope.findings import finding as kinds
from corpuscope.findings import wording
from corpuscope.findings.category_searches import MIN_SIZE
from corpuscope.findings.error_rates import chances_of, standing_out
from corpuscope.findings.maps.printed_map import printed_map
from corpuscope.findings.summary import Summary
from corpuscope.utils.typing import FilePath, Id, Ints, Labels

_MOST_POINTS = 200  # Of the curve of errors found.
#: Rows of a table, and cases with examples. The page should print on a few sheets.
_MOST_ROWS = 8
_MOST_ORDERED = 24  # Two years of months.
_EXAMPLES = 2
_MOST_LACKING = 4  # A label left off matters less than a wrong one.
_EXCERPT = 220  # Characters.
_MOST_MOVES = 12  # Rows of the table of changes. Rarer ones share a row.
_MOST_TWINS = 3  # The most similar pair, the least, and one between.
_MOST_DOUBTFUL = 4  # Texts with their votes.
_MOST_COLUMNS = 4
_MOST_TRIED = 30  # Columns, each of which must be grouped to be judged.
_SMALLEST_GROUPS = 10  # Documents on average. Below it a column is ids or free text.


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
    prominent: list[Any]
    #: The chance that some group of the column would stand out as far as one does.
    chance: float


class Move(NamedTuple):
    """The documents that lost and gained the same labels, by who changed them."""

    lost: Labels
    #: None if they were dropped.
    gained: Labels | None
    by_people: int
    by_model: int
    #: By a program, or by a person who did not read them.
    unread: int

    @property
    def total(self) -> int:
        """The number of documents."""
        return self.by_people + self.by_model + self.unread


class Bought(NamedTuple):
    """What a refit has shown."""

    summary: str
    sentences: list[str]
    #: As from `Review.refit`; None if no reading supports it yet.
    table: pd.DataFrame | None


class Progress(NamedTuple):
    """What a review has changed, what that bought, and what is left."""

    #: The number of documents that people have read, and of the wrong among them.
    n_read: int
    n_wrong: int
    #: The number of wrong labels after each suspect that was read, spot checks aside.
    found: Ints
    #: The largest first, and sentences on any other changes.
    moves: list[Move]
    changes: list[str]
    #: Each time that proposals were applied: how many, and what their check had shown.
    applied: list[tuple[int, str]]
    #: What a check has shown of proposals that are not applied.
    check: str
    bought: Bought | None
    #: The number of documents with a finding that nobody has looked at, and sentences
    #: on anything else that is left.
    n_waiting: int
    left: list[str]


def is_page(path: FilePath) -> bool:
    """Tell whether a path asks for the page, and not for a table."""
    return Path(path).suffix.lower() in (".html", ".htm")


def render(
    summary: Summary,
    features: str,
    count_by: Callable[[Strata], pd.DataFrame],
    by: str | Sequence[str] | None,
    progress: Progress | None = None,
) -> bytes:
    """Return the report as one HTML page. `count_by` counts errors by a column."""
    audited = summary.audit.corpus
    found = summary.audit.unlabelled.suggestions
    corpus = summary.corpus
    is_new = summary.is_unlabelled[summary.audit.unlabelled.rows]
    if by is None:
        sources = _sources(audited, count_by)
    else:
        named = [
            strata_of(audited, name) for name in ([by] if isinstance(by, str) else by)
        ]
        sources = [_source(strata, count_by(strata)) for strata in named]
    moves = progress.moves if progress else []
    n_lacking, lacking = _lacking(summary)
    return render_report(
        name=_name_of(audited),
        today=date.today(),
        features=features,
        min_size=MIN_SIZE,
        most_rows=_MOST_ROWS,
        n_documents=np.count_nonzero(~summary.is_dropped),
        n_labelled=np.count_nonzero(corpus.is_labelled),
        n_labels=corpus.indicator.nnz,
        n_categories=len(corpus.categories),
        is_reviewed=summary.is_decided.any() or corpus is not audited,
        resized=_resized(summary),
        n_suspects=np.count_nonzero(summary.is_suspect),
        kinds=_by_kind(summary),
        map=printed_map(summary),
        square=summary.confusions.matrix,
        cells=np.argwhere(summary.confusions.matrix.counts).tolist(),
        pairs=list(_worst_pairs(summary)),
        categories=list(_worst_categories(summary)),
        n_lacking=n_lacking,
        lacking=lacking,
        proposals=summary.proposals,
        sources=sources,
        other_columns=audited.meta.columns.difference(
            [s.column for s in sources], False
        ),
        n_new=np.count_nonzero(summary.is_unlabelled),
        n_fitting=np.count_nonzero(is_new & found.fits),
        topics=list(_topics(summary)),
        leaks=wording.leaks(summary.leaks) if len(summary.leaks.rows) else "",
        twins=list(_twins(summary)),
        votes=_votes(summary) if audited.consensus else None,
        progress=progress,
        moves=moves[:_MOST_MOVES],
        other_moves=_summed(moves[_MOST_MOVES:]),
        all_moves=_summed(moves),
        confirmed=_confirmed(moves),
        scores=list(_scores(progress and progress.bought)),
        curve=progress and _curve(progress.found),
        unjudged=_unjudged(summary),
    )


def _name_of(corpus: IndexedCorpus) -> str | None:
    """Return the source's name, without the folders of its owner's machine."""
    source = corpus.origin.source
    return (
        None if source is None or source.table.path is None else source.table.path.name
    )


def _curve(found: Ints) -> list[tuple[float, float]]:
    """Return points from 0 to 1: documents read, and errors found."""
    found = np.append(0, found)
    read = np.unique(np.linspace(0, len(found) - 1, _MOST_POINTS).round().astype(int))
    x = read / max(read[-1], 1)
    y = found[read] / max(found[-1], 1)
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _example(corpus: IndexedCorpus, row: int, suggested: str | None = None) -> Example:
    return Example(corpus.ids[row], corpus.excerpt(row, _EXCERPT), suggested)


def _by_kind(summary: Summary) -> list[tuple[str, int, str]]:
    """Return each kind of finding with its number and its meaning."""
    found = Counter(finding.kind for finding in summary.findings)
    return [
        (kind, found[kind], words)
        for kind, words in kinds.MEANINGS.items()
        if found[kind]
    ]


def _worst_pairs(summary: Summary) -> Iterator[dict[str, Any]]:
    """Yield the pairs that clash most, each with its clearest undecided cases."""
    confusions = summary.confusions
    corpus = summary.corpus
    for label, other, n, share in confusions.pairs.head(_MOST_ROWS).itertuples(False):
        rows = confusions.rows(label, other)
        rows = rows[~summary.is_decided[rows]][:_EXAMPLES]
        yield {
            "label": corpus.categories[label],
            "other": corpus.categories[other],
            "count": n,
            "share": share,
            "examples": [_example(corpus, row) for row in rows],
        }


def _worst_categories(summary: Summary) -> Iterator[dict[str, Any]]:
    """Yield the categories with the most suspects, each with its worst."""
    corpus = summary.corpus
    suspects_of = defaultdict(list)
    for finding in summary.findings:
        if finding.kind in kinds.MISLABELLED:
            suspects_of[finding.label].append(finding)
    sizes = _sizes(corpus)
    worst = sorted(suspects_of.items(), key=lambda each: -len(each[1]))
    for label, own in worst[:_MOST_ROWS]:
        yield {
            "label": label,
            "count": len(own),
            "size": sizes[label or ""],
            "examples": [_example(corpus, f.row, f.suggested) for f in own[:_EXAMPLES]],
        }


def _resized(summary: Summary) -> list[Resized]:
    """Return the categories whose sizes have changed: new ones, then by how much."""
    before = _sizes(summary.audit.corpus)
    now = _sizes(summary.corpus)
    found = [Resized(name, before[name], now[name]) for name in before | now]
    changed = (own for own in found if own.before != own.now)
    return sorted(changed, key=lambda own: (own.before > 0, -abs(own.now - own.before)))


def _lacking(summary: Summary) -> tuple[int, list[dict[str, Any]]]:
    """Count the documents that need a further label, and show the commonest labels."""
    audited = summary.audit.corpus
    rows_of = defaultdict(list)
    for finding in summary.findings:
        if finding.kind == kinds.MISSING and audited.labels[finding.row]:
            rows_of[finding.suggested].append(finding.row)
    worst = sorted(rows_of.items(), key=lambda each: -len(each[1]))
    cases = [
        {
            "label": label,
            "count": len(rows),
            "examples": [_example(audited, row) for row in rows[:_EXAMPLES]],
        }
        for label, rows in worst[:_MOST_LACKING]
    ]
    return len(set().union(*rows_of.values())), cases


def _sources(
    corpus: IndexedCorpus, count_by: Callable[[Strata], pd.DataFrame]
) -> list[Source]:
    """Return the columns that say who labelled, and then those with uneven shares."""
    found = []
    columns = sorted(corpus.meta.columns, key=lambda name: not names_a_person(name))
    for column in columns[:_MOST_TRIED]:
        with suppress(ValueError):  # Ambiguous dates. The page lists what it left out.
            strata = strata_of(corpus, column)
            if 1 < len(strata.values) <= len(corpus) / _SMALLEST_GROUPS:
                found.append(_source(strata, count_by(strata)))
    found = [source for source in found if source.table.suspects.any()]
    found.sort(key=lambda own: (not names_a_person(own.column), own.chance))
    return found[:_MOST_COLUMNS]


def _twins(summary: Summary) -> Iterator[dict[str, Any]]:
    """Yield some leaks, from the most similar pair to the least."""
    leaks = summary.leaks
    spread = np.linspace(0, len(leaks.rows) - 1, min(len(leaks.rows), _MOST_TWINS))
    for *rows, cosine in zip(*leaks.take(spread.astype(int)), strict=True):
        examples = [_example(summary.corpus, row) for row in rows]
        yield {"similarity": cosine, "examples": examples}


def _votes(summary: Summary) -> dict[str, Any]:
    """Return the agreement, the weakest annotators and the least sure open texts."""
    voting = summary.voting
    votes = voting.consensus.votes
    confidence = voting.consensus.confidence(voting.labels)
    rows = np.flatnonzero(~summary.is_decided & (votes.sizes > 0))
    doubtful = rows[np.argsort(confidence[rows], kind="stable")[:_MOST_DOUBTFUL]]
    cases = [
        {
            "reason": wording.consensus(
                voting.labels[row][0], confidence[row], votes.voters(row)
            ),
            "examples": [_example(summary.corpus, row)],
        }
        for row in doubtful.tolist()
        if voting.labels[row]
    ]
    return {
        "sentences": voting.describe(),
        "annotators": voting.annotators,
        "categories": voting.agreement.by_category.dropna(),
        "pairs": voting.agreement.by_pair.dropna(),
        "cases": cases,
    }


def _summed(moves: list[Move]) -> Move:
    counts = ((own.by_people, own.by_model, own.unread) for own in moves)
    return Move((), (), *map(sum, zip((0, 0, 0), *counts, strict=True)))


def _confirmed(moves: list[Move]) -> Move | None:
    """Return the exchange of labels that readers have made most often."""
    exchanges = (own for own in moves if own.lost and own.gained and own.by_people)
    return max(exchanges, key=lambda own: own.by_people, default=None)


def _scores(bought: Bought | None) -> Iterator[tuple[Any, ...]]:
    """Yield the rows of a refit: the categories that moved most, and the averages."""
    if bought is None or (table := bought.table) is None:
        return
    moved = (table["after"] - table["before"])[:-2].abs().to_numpy()
    largest = np.argsort(-moved, kind="stable")[: min(_MOST_ROWS, (moved > 0).sum())]
    yield from table.iloc[[*largest, -2, -1]].itertuples()


def _topics(summary: Summary) -> Iterator[dict[str, Any]]:
    """Yield the largest of the possible new topics that still have no label."""
    corpus = summary.audit.corpus
    for topic in summary.audit.unlabelled.topics[:_MOST_ROWS]:
        if rows := [row for row in topic.rows if summary.is_unlabelled[row]]:
            yield {
                "size": len(rows),
                "words": corpus.words(topic.terms),
                "examples": [_example(corpus, row) for row in rows[:_EXAMPLES]],
            }


def _unjudged(summary: Summary) -> dict[str, Any]:
    """Count the undecided documents that the audit could not judge."""
    audit = summary.audit
    sizes = _sizes(summary.corpus)
    small = set(summary.current_names) - summary.judged
    names = [name for name, _ in sizes.most_common() if name in small]
    is_open = summary.corpus.is_labelled & ~summary.is_decided
    return {
        "why": audit.why_unjudged,
        "categories": names,
        "n_labels": sum(sizes[name] for name in names),
        "n_documents": np.count_nonzero(is_open & (audit.evidence.most_doubted < 0)),
    }


def _sizes(corpus: IndexedCorpus) -> Counter[str]:
    return Counter(dict(zip(corpus.categories, corpus.sizes.tolist(), strict=True)))


def _source(strata: Strata, table: pd.DataFrame) -> Source:
    chances = chances_of(table)
    prominent = standing_out(chances)
    table = table.assign(
        value=[strata.values[code] for code in table.index],
        stands_out=table.index.isin(prominent),
    )
    if strata.n_ordered and len(table) <= _MOST_ORDERED:
        shown = table
    else:
        shown = table.sort_values("low", ascending=False, kind="stable").head(
            _MOST_ROWS
        )
    values = table.value[prominent].tolist()
    return Source(strata.column, shown, len(table), values, min([*chances, np.inf]))
