"""From margins, shapes and pairs to findings that a person can read."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from corpuscope.category.scores import Scores
from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.terms import distinctive_words, strongest
from corpuscope.review.duplicates import Pair
from corpuscope.review.margins import Margins
from corpuscope.utils.checks import some
from corpuscope.utils.matrices import blocks, products, row_sum
from corpuscope.utils.typing import Floats, Ints, Matrix

KINDS = (
    "wrong label", "missing label", "mislabelled batch", "outlier", "subgroup",
    "duplicate", "near duplicate", "empty document",
)  # fmt: skip
_REPORTED = 0.75
_MIN_BATCH = 4


class Finding(NamedTuple):
    """One row of the report. `others` are further rows that it is about."""

    row: int
    label: str | None
    kind: str
    score: float
    suggested: str | None
    reason: str
    others: tuple[int, ...] = ()


class Findings:
    """Turns measurements into scores and sentences."""

    def __init__(self, corpus: Corpus, units: Matrix, margins: Margins) -> None:
        self.corpus, self.units, self.margins = corpus, units, margins
        self.f1 = np.full(len(corpus.categories), np.nan)
        for category, part in margins.by_category():
            self.f1[category] = Scores._of(
                margins.own[part], margins.plain[part] > 0
            ).f1
        # A model that often fails on its category must be surer before it accuses.
        caution = 4 * np.maximum(0.7 - self.f1[margins.category], 0)
        against = margins.deficit(margins.trusting) + 2 * np.maximum(
            margins.deficit(margins.plain), 0
        )
        # One label among many need describe only a part of its document.
        against -= np.log(np.maximum(margins.n_labels[margins.row], 1))
        self._doubt = np.where(margins.own, special.expit(against - caution), 0)
        self._support = special.expit(margins.plain + margins.trusting - caution / 4)
        #: For each document, the doubt about its most doubtful label.
        self.scores = np.zeros(len(corpus))
        np.maximum.at(self.scores, margins.row, self._doubt)
        self._centroid = lru_cache(maxsize=32)(self._mean_of_core)

    def all(self, pairs: list[Pair]) -> list[Finding]:
        """Return the findings of every kind, worst first."""
        wrong = self._wrong_labels()
        found = [
            *wrong,
            *self._missing_labels(wrong),
            *self._shapes(wrong),
            *self._copies(pairs),
        ]
        for row in self.corpus._positions(self.corpus.empty).tolist():
            reason = "No words are left to judge it by."
            found.append(
                Finding(row, self._label(row), "empty document", 0.5, None, reason)
            )
        return sorted(found, key=lambda finding: (-finding.score, finding.row))

    def _wrong_labels(self) -> list[Finding]:
        margins, names = self.margins, self.corpus.categories
        fit, rival = margins.best_rival(margins.plain + 2 * margins.trusting)
        suspects = defaultdict(list)
        for entry in np.flatnonzero(self._doubt > _REPORTED).tolist():
            row = margins.row[entry]
            suspects[
                int(margins.category[entry]),
                int(rival[row]) if fit[row] > 0 and margins.n_labels[row] == 1 else -1,
            ].append(entry)
        found = []
        for (own, other), entries in sorted(suspects.items()):
            rows, label = margins.row[entries], names[own]
            batches = self._batches(rows, own) if other >= 0 else {}
            for entry, row in zip(entries, rows.tolist(), strict=True):
                if other >= 0:
                    reason = (
                        f"Reads like {names[other]!r}, not "
                        f"{label!r}{self._because(row, other, own)}."
                    )
                else:
                    reason = (
                        f"Does not read like {label!r}{self._because(row, None, own)}."
                    )
                if batch := batches.get(row, ()):
                    reason = (
                        f"One of {len(batch)} similar documents with this label. "
                        f"{reason}"
                    )
                kind = "mislabelled batch" if batch else "wrong label"
                shape = margins.shapes[own]
                if (
                    other < 0
                    and margins.n_labels[row] == 1
                    and row in shape.rows[shape.outlier]
                ):
                    kind = "outlier"  # It belongs nowhere else either.
                suggested = names[other] if other >= 0 else None
                found.append(
                    Finding(
                        row, label, kind, self._doubt[entry], suggested, reason, batch
                    )
                )
        return found

    def _batches(self, suspects: Ints, category: int) -> dict[int, tuple[int, ...]]:
        """Group suspects that are among each other's nearest in their category."""
        if len(suspects) < _MIN_BATCH:
            return {}
        everyone, links = self.margins.shapes[category].rows, []
        vectors, at = self.units[everyone], np.searchsorted(everyone, suspects)
        for part in blocks(len(suspects), len(everyone)):
            cosines = products(vectors[at[part]], vectors)
            fourth = np.partition(cosines, -4, axis=1)[:, [-4]]
            # Scattered slips from one rival are neighbours too, for want of better.
            close = 0.7 * np.median(self.margins.shapes[category].similarity)
            links.append(sparse.csr_matrix(cosines[:, at] >= np.maximum(close, fourth)))
        _, component = connected_components(sparse.vstack(links), directed=False)
        sets = (
            tuple(suspects[component == c].tolist())
            for c in np.flatnonzero(np.bincount(component) >= _MIN_BATCH)
        )
        return {row: batch for batch in sets for row in batch}

    def _missing_labels(self, wrong: list[Finding]) -> Iterator[Finding]:
        margins, names = self.margins, self.corpus.categories
        several = np.count_nonzero(margins.n_labels > 1) > 0.02 * np.count_nonzero(
            margins.n_labels
        )
        proposed = {(finding.row, finding.suggested) for finding in wrong}
        labelled = margins.n_labels[margins.row] > 0
        for entry in np.flatnonzero(
            ~margins.own & labelled & (self._support > 0.6) & several
        ):
            row, category = int(margins.row[entry]), int(margins.category[entry])
            if (row, name := names[category]) not in proposed:
                reason = (
                    f"Also reads like {name!r}{self._because(row, category, None)}."
                )
                yield Finding(
                    row,
                    self._label(row),
                    "missing label",
                    self._support[entry],
                    name,
                    reason,
                )
        support, rival = margins.best_rival(self._support)
        empty = set(self.corpus.empty)
        for row in np.flatnonzero(margins.n_labels == 0).tolist() if names else ():
            if support[row] > 0.5:
                name = names[rival[row]]
                reason = (
                    "Has no label, and reads like "
                    f"{name!r}{self._because(row, rival[row], None)}."
                )
                yield Finding(row, None, "missing label", support[row], name, reason)
            elif self.corpus.ids[row] not in empty:
                yield Finding(
                    row,
                    None,
                    "missing label",
                    0.1,
                    None,
                    "Has no label, and none fits.",
                )

    def _shapes(self, wrong: list[Finding]) -> Iterator[Finding]:
        accused = {(finding.row, finding.label) for finding in wrong}
        for category, shape in self.margins.shapes.items():
            label = self.corpus.categories[category]
            # A group made of outliers is one finding, and not one for each member.
            apart = (
                np.bincount(shape.groups, shape.outlier) > np.bincount(shape.groups) / 2
            )
            apart[0] = False
            for at in np.flatnonzero(shape.outlier & ~apart[shape.groups]):
                if ((row := int(shape.rows[at])), label) not in accused:
                    reason = (
                        "Far from the core of "
                        f"{label!r}{self._because(row, None, category)}."
                    )
                    yield Finding(
                        row, label, "outlier", 0.5 * shape.oddness[at], None, reason
                    )
            vectors = self.units[shape.rows] if shape.groups.any() else None
            for group in range(1, shape.groups.max() + 1):
                inside = np.flatnonzero(shape.groups == group)
                part = self.units[rows := shape.rows[inside]]
                words = _listed(distinctive_words(self.corpus, vectors, inside, 5))
                reason = (
                    f"Typical of {len(rows):,} of the {len(shape.rows):,} documents, "
                    "which form a "
                    f"group{' far from the core' * apart[group].item()}{words}."
                )
                score = (0.55 if apart[group] else 0.2) + 0.2 * len(rows) / len(
                    shape.rows
                )
                typical = int(rows[np.argmax(part @ row_sum(part))])
                yield Finding(
                    typical,
                    label,
                    "subgroup",
                    score,
                    None,
                    reason,
                    tuple(rows.tolist()),
                )

    def _copies(self, pairs: list[Pair]) -> Iterator[Finding]:
        corpus, worst = self.corpus, dict[int, Finding]()
        doubt = np.where(self.scores > 0, self.scores, 0.5)  # Unjudged is not innocent.
        for other, row, cosine, exact in pairs:
            mine, theirs = set(corpus.labels[row]), set(corpus.labels[other])
            score, suggested, remarks = 0.3 * cosine, None, []
            if corpus.split[row] != corpus.split[other]:
                score = 0.58 * cosine
                remarks.append("is on the other side of the split")
            if mine != theirs:
                # Name the copy whose labels are the fewer, or else the more doubtful.
                if theirs < mine or (not mine < theirs and doubt[other] > doubt[row]):
                    row, other, mine, theirs = other, row, theirs, mine
                conflict = 1 - len(mine & theirs) / len(mine | theirs)
                score = max(
                    score,
                    (0.9 + 0.09 * conflict)
                    if exact
                    else (0.55 + 0.35 * conflict) * cosine,
                )
                suggested = min(theirs - mine, default=None)
                remarks.insert(0, f"is labelled {some(sorted(theirs))}")
            likeness = (
                "The same as" if exact else f"Nearly the same (cosine {cosine:.2f}) as"
            )
            which = f", which {' and '.join(remarks)}" if remarks else ""
            reason = f"{likeness} document {corpus.ids[other]}{which}."
            kind = "duplicate" if exact else "near duplicate"
            if row not in worst or score > worst[row].score:
                label = min(mine - theirs, default=self._label(row))
                worst[row] = Finding(
                    row, label, kind, score, suggested, reason, (row, other)
                )
        yield from worst.values()

    def _label(self, row: int) -> str | None:
        return next(iter(self.corpus.labels[row]), None)

    def _mean_of_core(self, category: int) -> Floats:
        core = self.margins.shapes[category].core
        return row_sum(self.units[core]) / len(core)

    def _because(self, row: int, toward: int | None, away: int | None) -> str:
        """List a document's words that are usual in one category and not in another."""
        if not self.corpus._counted:
            return ""
        cells = slice(*self.units.indptr[row : row + 2])
        terms, weights = self.units.indices[cells], self.units.data[cells]
        pull = weights if toward is None else self._centroid(toward)[terms]
        push = 0 if away is None else self._centroid(away)[terms]
        return _listed(self.corpus._words(terms[strongest(weights * (pull - push), 5)]))


def _listed(words: tuple[str, ...]) -> str:
    return f": {', '.join(words)}" if words else ""
