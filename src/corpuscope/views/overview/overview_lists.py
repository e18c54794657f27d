"""The overview's lists: categories, kinds of finding, pairs, merges and splits."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.findings import wording
from corpuscope.findings.finding import KINDS, MISLABELLED
from corpuscope.state import navigation
from corpuscope.state.overview_state import OverviewState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import ListView

_SHARE = "may be wrong"
_F1_MEANING = "F1 is the audit's, on held-out documents."

_COLUMNS = {"label": "label", "taken for": "other", "count": "count", "share": "share"}


class CategoriesView(ListView):
    """Every category with its size, its F1 in the audit, and its open suspects."""

    name = "categories"
    _sort = ("size", True)
    _page_size = 15

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace)
        self._follow_lazily(workspace, "category")

    def _keys(self) -> Ints:
        wanted = self._query.strip().casefold()
        return np.flatnonzero([wanted in name.casefold() for name in self._names])

    def _describe(self) -> Scene:
        self._names = self._workspace.categories()
        audit = self._overview.summary.audit
        f1 = "F1 before" if self._workspace.shown.steps else "F1"
        columns = {"category": "main", "size": "short"}
        if not audit.why_unjudged:
            columns |= {f1: "short", "suspects": "short", _SHARE: "short"}
        meaning = audit.why_unjudged or _F1_MEANING
        guide = "No category has that in its name."
        return self._listing(
            columns,
            title="",
            hint="Find a category",
            guide=guide if self._names else audit.why_unjudged,
            note=f"Click one to look inside. {meaning}" if self._names else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        names = [self._names[key] for key in keys]
        if column == "category":
            return names
        if column == "size":
            return list(map(self._workspace.shown.size, names))
        if column.startswith("F1"):
            return self._f1().reindex(names).tolist()
        findings = self._overview.summary.findings
        found = Counter(own.label for own in findings if own.kind in MISLABELLED)
        if column == "suspects":
            return [found[name] for name in names]
        shown = self._workspace.shown
        return [found[name] / shown.size(name) for name in names]

    def _cells(self, column: str, keys: Ints) -> list[Any]:
        if column in ("suspects", _SHARE):
            spelled = "{:.1%}" if column == _SHARE else "{}"
            # A zero would suggest that a category was judged and found clean.
            judged = self._overview.summary.judged
            return [
                spelled.format(value) if self._names[key] in judged else ""
                for key, value in zip(keys, self._values(column, keys), strict=True)
            ]
        return super()._cells(column, keys)

    def _f1(self) -> pd.Series:
        """Return the audit's F1 by the present names. Merged categories have none."""
        summary = self._overview.summary
        f1 = pd.Series(summary.audit.evidence.f1, list(summary.current_names))
        return f1[~f1.index.duplicated(keep=False)]

    def _classes_of(self, key: int) -> dict[str, object]:
        return {"cs-open": self._names[key] == self._workspace.category}

    def _on_open(self, key: int, **_: object) -> None:
        navigation.open_category(self._workspace, self._names[key])


class KindsView(ListView):
    """How many suspects of each kind were found, and how many are left."""

    name = "kinds"

    def _keys(self) -> Ints:
        return np.flatnonzero([self._found[kind] for kind in KINDS])

    def _describe(self) -> Scene:
        audit = self._workspace.review.report.audit
        self._found = Counter(finding.kind for finding in audit.findings)
        return self._listing(
            {"kind": "main", "before review": "short", "to review": "short"},
            title="",
            hint="",
            guide=audit.why_unjudged or "The audit found nothing.",
            note="Click a kind to review it." if len(self._keys()) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        if column == "kind":
            return [KINDS[key] for key in keys]
        if column == "before review":
            return [self._found[KINDS[key]] for key in keys]
        queue = self._workspace.review.queue
        listed = (queue.within_split(queue.listed(KINDS[key])) for key in keys)
        return [int(queue.waiting(own).sum()) for own in listed]

    def _on_open(self, key: int, **_: object) -> None:
        navigation.review_list(self._workspace, KINDS[key])


class PairsView(ListView):
    """`Review.confusions` as a list."""

    name = "pairs"

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace)

    def _keys(self) -> Ints:
        if not (wanted := self._query.strip().casefold()):
            return np.arange(len(self._pairs))
        names = zip(self._pairs.label, self._pairs.other, strict=True)
        return np.flatnonzero([wanted in f"{a}\n{b}".casefold() for a, b in names])

    def _describe(self) -> Scene:
        summary = self._overview.summary
        self._pairs = summary.confusions.to_frame()
        note = "Click a pair to see one against the other."
        alike = (own for own in summary.proposals if not own.is_misspelt)
        if merges := [own.labels for own in alike if own.action == "merge"]:
            note += " Those in bold cannot be told apart."
        self._indistinct = {frozenset(labels) for labels in merges}
        no_pairs = summary.audit.why_unjudged or wording.NO_CONFUSION
        return self._listing(
            {"label": "half", "taken for": "half", "count": "short", "share": "short"},
            title="",
            hint="Find a category",
            guide="No pair has that name." if self._query else no_pairs,
            note=note if len(self._pairs) else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        return self._pairs[_COLUMNS[column]].iloc[keys].tolist()

    def _cells(self, column: str, keys: Ints) -> list[Any]:
        if column == "share":
            return [f"{share:.1%}" for share in self._values(column, keys)]
        return super()._cells(column, keys)

    def _classes_of(self, key: int) -> dict[str, object]:
        return {"cs-strong": frozenset(self._named(key)) in self._indistinct}

    def _on_open(self, key: int, **_: object) -> None:
        navigation.open_pair(self._workspace, *self._named(key))

    def _named(self, key: int) -> tuple[str, str]:
        return self._pairs.label[key], self._pairs.other[key]


class ProposalsView(ListView):
    """`Review.regroupings` as a list."""

    name = "proposals"
    _is_sortable = False

    def __init__(self, workspace: Workspace) -> None:
        self._overview = workspace.state(OverviewState)
        super().__init__(workspace)

    def _keys(self) -> Ints:
        return np.arange(len(self._proposals))

    def _describe(self) -> Scene:
        summary = self._overview.summary
        self._proposals = summary.proposals
        return self._listing(
            {"suggestion": "short", "why": "long"},
            title="",
            hint="",
            guide=summary.audit.why_unjudged
            or "Every pair can be told apart, and no group stands well apart.",
            note="Click one to look before you decide." if self._proposals else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        proposals = [self._proposals[key] for key in keys]
        return [own.reason if column == "why" else own.action for own in proposals]

    def _on_open(self, key: int, **_: object) -> None:
        navigation.open_proposal(self._workspace, self._proposals[key])
