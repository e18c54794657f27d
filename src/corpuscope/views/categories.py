"""The list of categories."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from corpuscope.findings.finding import MISLABELLED
from corpuscope.state.overview import OverviewState
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView

_SHARE = "may be wrong"
_F1_MEANING = "F1 is the audit's, on held-out documents."


class CategoriesView(TableView):
    """Every category with its size, its F1 in the audit, and its open suspects."""

    _sort = ("size", True)
    _page_size = 15

    def __init__(
        self,
        overview: OverviewState,
        status: Status,
        open_category: Callable[[str], None],
    ) -> None:
        self._overview = overview
        self._workspace = overview.workspace
        self._open = open_category
        super().__init__("categories", status, workspace=self._workspace)
        self._put_off(self._workspace, "category")

    def _keys(self) -> Ints:
        wanted = self._query.strip().casefold()
        return np.flatnonzero([wanted in name.casefold() for name in self._names])

    def _describe(self) -> Scene:
        self._names = self._workspace.categories()
        basis = self._overview.survey.basis
        f1 = "F1 before" if self._workspace.shown.steps else "F1"
        columns = {"category": "main", "size": "short"}
        if not basis.why_unjudged:
            columns |= {f1: "short", "suspects": "short", _SHARE: "short"}
        meaning = basis.why_unjudged or _F1_MEANING
        guide = "No category has that in its name."
        return self._listing(
            columns,
            title="",
            hint="Find a category",
            guide=guide if self._names else basis.why_unjudged,
            note=f"Click one to look inside. {meaning}" if self._names else "",
        )

    def _values(self, column: str, keys: Ints) -> Any:
        names = [self._names[key] for key in keys]
        if column == "category":
            return names
        if column == "size":
            return [self._workspace.shown.size(name) for name in names]
        if column.startswith("F1"):
            return self._f1().reindex(names).tolist()
        findings = self._overview.survey.findings
        found = Counter(own.label for own in findings if own.kind in MISLABELLED)
        if column == "suspects":
            return [found[name] for name in names]
        return [found[name] / self._workspace.shown.size(name) for name in names]

    def _cells(self, column: str, keys: Ints) -> list[Any]:
        if column in ("suspects", _SHARE):
            spelled = "{:.1%}" if column == _SHARE else "{}"
            # No suspects in a category that nobody judged is no good news.
            judged = self._overview.survey.judged
            return [
                spelled.format(value) if self._names[key] in judged else ""
                for key, value in zip(keys, self._values(column, keys), strict=True)
            ]
        return super()._cells(column, keys)

    def _f1(self) -> pd.Series:
        """Return the audit's figures by today's names. Merged categories have none."""
        survey = self._overview.survey
        f1 = pd.Series(survey.basis.evidence.f1, list(survey.heirs))
        return f1[~f1.index.duplicated(keep=False)]

    def _classes_of(self, key: int) -> dict[str, object]:
        return {"cs-open": self._names[key] == self._workspace.category}

    def _on_open(self, key: int, **_: object) -> None:
        self._open(self._names[key])
