"""The suspects as a list to work through, and the filter above it."""

from typing import Any

import numpy as np
from ipywidgets import Dropdown

from corpuscope.corpus.strata import spelled_cell
from corpuscope.review.queue import DISPUTES, FINDINGS, LISTS, REFIT, REST, SAMPLES
from corpuscope.review.step import spelled
from corpuscope.state.desk_state import Cursor, DeskState
from corpuscope.state.workspace import Workspace
from corpuscope.utils.typing import Ints
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.list_view import ListView, header_of
from corpuscope.views.core.toolbar import Toolbar

_ANY = -1  # A menu whose value is None shows no words.
_DISPUTE = "some disputed texts"  # In the menu, beside the list of all of them.
_MOST_OFFERED = 500  # Values of a column, those with the most findings.


class QueueView(ListView):
    """The suspects that pass the filter, in the order in which the keys go."""

    name = "queue"
    _script = "queue"
    _is_sortable = False
    _steps_open = True

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        self._followed_cursor: Cursor | None = None
        self._is_pointed_at = False
        super().__init__(workspace)
        self._follow_lazily(self._desk, "cursor listing query column group version")

    def _keys(self) -> Ints:
        return self._desk.listed()

    def _describe(self) -> Scene:
        desk = self._desk
        if desk.cursor and desk.cursor != self._followed_cursor:
            self._sought = desk.cursor.position
        self._followed_cursor = desk.cursor
        if desk.query.strip() != self._query.strip():
            self._query = desk.query
        columns = {"text": "main", "label": "name"}
        if desk.column and desk.group is None:
            columns[header_of(desk.column)] = "name"
        scene = self._listing(
            columns | {"proposed" if desk.is_finishing else "decision": "name"},
            title="",
            hint="Label, kind or words",
            guide="No suspect passes the filter."
            if desk.is_filtered
            else "No findings.",
        )
        self._pin(scene)
        return scene

    def _pin(self, scene: Scene) -> None:
        """Keep the page's rows in their places while the pointer is on them."""
        rows = scene["rows"] if self._is_pointed_at else []
        self._desk.order.pinned = np.array([row["key"] for row in rows], dtype=int)

    def _values(self, column: str, keys: Ints) -> Any:
        workspace = self._desk.workspace
        corpus = workspace.corpus
        ledger = workspace.ledger
        rows = self._desk.queue.rows[keys].tolist()
        if column == "text":
            return [corpus.heading(row) or f"({corpus.ids[row]})" for row in rows]
        if column == "label":
            return [", ".join(ledger.given(row)) for row in rows]
        if column == header_of(self._desk.column):
            return list(map(spelled_cell, corpus.meta[self._desk.column].iloc[rows]))
        if column == "proposed":
            proposals = map(self._desk.queue.proposed, rows)
            return [
                ledger.verdict(row)
                or (f"proposed: {spelled(own.proposed)}" if own else "")
                for row, own in zip(rows, proposals, strict=True)
            ]
        if self._desk.listing == REFIT:  # A model's change would sway the reader.
            return [
                "" if ledger.is_left_to_model(r) else ledger.verdict(r) for r in rows
            ]
        verdicts = (ledger.verdict(row) for row in rows)
        # A set of copies may be open though its first suspect is decided.
        are_open = self._desk.queue.waiting(keys)
        return [
            own and ("copies differ" if is_open else own)
            for own, is_open in zip(verdicts, are_open, strict=True)
        ]

    def _opened(self) -> int | None:
        cursor = self._desk.cursor
        return cursor.position if cursor else None

    def _classes_of(self, key: int) -> dict[str, object]:
        desk = self._desk
        return {
            "cs-open": desk.cursor and desk.cursor.position == key,
            "cs-done": not desk.are_open(np.array([key]))[0],
        }

    def _on_open(self, key: int, **_: object) -> None:
        self._desk.open(Cursor(key))

    def _on_point(self, inside: bool) -> None:
        self._is_pointed_at = inside
        self._pin(self.scene)

    def _on_search(self, query: str) -> None:
        self._desk.narrow(self._desk.listing, query)
        super()._on_search(query)


class FilterControls(Toolbar):
    """A menu of the lists that hold something, and of the values of a column."""

    name = "filter"

    def __init__(self, workspace: Workspace) -> None:
        self._desk = workspace.state(DeskState)
        super().__init__(workspace)
        self._follow_lazily(self._desk, "listing column group version")

    def _build(self) -> list[Any]:
        spot = self._button(
            "spot",
            self._desk.spot_check,
            "Spot check",
            tooltip="Read documents drawn at random, to estimate the errors left",
        )
        rows = [[*self._captioned_menu("show", self._choose), spot]]
        if self._desk.workspace.columns():
            where = self._captioned_menu("where", self._choose_column)
            rows.append(
                [*where, self._input(Dropdown, "group", self._choose_group, "")]
            )
        return [self._row(controls, "cs-row") for controls in rows]

    def _show(self) -> None:
        desk = self._desk
        # With no counts in it, the menu is seldom sent, and stays open while in use.
        offered = {
            name: "the rest, most doubtful first" if name == REST else name
            for name in LISTS
            if name in (FINDINGS, desk.listing) or len(desk.queue.listed(name))
        }
        if desk.dispute:
            offered[_DISPUTE] = f"disputed {desk.dispute.words}"
        self._offer("show", offered, _DISPUTE if desk.dispute else desk.listing)
        if "where" in self.controls:
            self._show_groups()

    def _show_groups(self) -> None:
        desk = self._desk
        columns = {name: name for name in desk.workspace.columns()}
        self._offer("where", {"": "any column"} | columns, desk.column)
        groups = {_ANY: "is anything"}
        if desk.column:
            strata = desk.workspace.strata(desk.column)
            sizes = np.bincount(strata.codes[desk.queue.rows[: desk.queue.n_findings]])
            commonest = np.argsort(-sizes, kind="stable")[:_MOST_OFFERED].tolist()
            codes = sorted({*commonest, desk.group or 0})
            groups |= {code: f"is {strata.values[code]}" for code in codes}
        self._offer("group", groups, _ANY if desk.group is None else desk.group)
        self.controls["group"].disabled = not desk.column or desk.listing in SAMPLES

    def _choose_column(self, column: str) -> None:
        self._desk.confine(column, None)
        self._desk.narrow(self._desk.listing, self._desk.query)

    def _choose_group(self, group: int) -> None:
        self._desk.confine(self._desk.column, None if group == _ANY else group)
        self._desk.narrow(self._desk.listing, self._desk.query)

    def _choose(self, listing: str) -> None:
        if listing == DISPUTES:
            self._desk.show_dispute(None)
        elif listing != _DISPUTE:
            self._desk.narrow(listing, self._desk.query)
