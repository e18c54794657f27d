"""The suspects as a list to work through."""

from typing import Any

import numpy as np

from corpuscope.corpus.strata import spelled_cell
from corpuscope.review.wording import verdict
from corpuscope.state.desk import DeskState, Seat
from corpuscope.state.status import Status
from corpuscope.utils.typing import Ints
from corpuscope.views.channel import Scene
from corpuscope.views.table import TableView, header_of


class QueueView(TableView):
    """The suspects that pass the filter, in the order in which the keys go."""

    _module = "queue.js"
    _is_sortable = False

    def __init__(self, desk: DeskState, status: Status) -> None:
        self._desk = desk
        self._followed_seat: Seat | None = None
        self._is_pointed_at = False
        super().__init__("queue", status, workspace=desk.workspace)
        self._put_off(desk, "seat listing query column group")

    def _keys(self) -> Ints:
        return self._desk.listed()

    def _describe(self) -> Scene:
        desk = self._desk
        if desk.seat and desk.seat != self._followed_seat:
            self._sought = desk.seat.position
        self._followed_seat = desk.seat
        if desk.query.strip() != self._query.strip():
            self._query = desk.query
        columns = {"text": "main", "label": "name"}
        if desk.column and desk.group is None:
            columns[header_of(desk.column)] = "name"
        scene = self._listing(
            columns | {"decision": "name"},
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
        self._desk.lineup.pinned = np.array([row["key"] for row in rows], dtype=int)

    def _values(self, column: str, keys: Ints) -> Any:
        workspace = self._desk.workspace
        corpus = workspace.corpus
        rows = self._desk.queue.rows[keys].tolist()
        if column == "text":
            return [corpus.heading(row) or f"({corpus.ids[row]})" for row in rows]
        if column == "label":
            return [", ".join(workspace.ledger.given(row)) for row in rows]
        if column == header_of(self._desk.column):
            return list(map(spelled_cell, corpus.meta[self._desk.column].iloc[rows]))
        verdicts = (verdict(workspace.ledger, row) for row in rows)
        # A set of copies may be open though its first suspect is decided.
        are_open = self._desk.queue.waiting(keys)
        return [
            own and ("copies differ" if is_open else own)
            for own, is_open in zip(verdicts, are_open, strict=True)
        ]

    def _classes_of(self, key: int) -> dict[str, object]:
        desk = self._desk
        return {
            "cs-open": desk.seat and desk.seat.position == key,
            "cs-done": not desk.queue.waiting(np.array([key]))[0],
        }

    def _on_open(self, key: int, **_: object) -> None:
        self._desk.open(Seat(key))

    def _on_point(self, inside: bool) -> None:
        self._is_pointed_at = inside
        self._pin(self.scene)

    def _on_search(self, query: str) -> None:
        self._desk.narrow(self._desk.listing, query)
        super()._on_search(query)
