"""The line above the tabs: the file, the decisions, undoing and exporting."""

from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Button, Checkbox

from corpuscope.review import export
from corpuscope.review.ledger import Standing
from corpuscope.state import navigation
from corpuscope.utils.checks import count
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.toolbar import Toolbar
from corpuscope.views.core.view import LOCAL

_CHANGED_BY = "changed_by"


class HeaderControls(Toolbar):
    """The controls that apply to every tab."""

    name = "header"
    _script = "header"

    def _describe(self) -> Scene:
        path = self._workspace.review.decisions.path
        default = export.decisions_name(self._workspace.corpus)
        return {
            "decisions": default if path is None else path.name,
            "report": export.report_name(self._workspace.corpus),
        }

    def _build(self) -> list[Any]:
        workspace = self._workspace
        what = export.copy_words(workspace.corpus)
        exporting = [
            self._draft("copy", "write", value=export.proposed_name(workspace.corpus)),
            self._control(
                Checkbox,
                "changer",
                description="say who changed",
                tooltip=f"Add the column {_CHANGED_BY}: a person, or the model",
            ),
            self._button("write", self._write, f"Write {what}"),
            self._control(Button, "download", LOCAL, description="Download it"),
            self._control(
                Button, "journal", LOCAL, description="Download the decisions"
            ),
            self._control(
                Button,
                "report",
                LOCAL,
                description="Download the report",
                tooltip="One page to hand on: the audit, and the review so far",
            ),
            self._button(
                "refit",
                self._refit,
                "Refit",
                tooltip="Did it help? Train before and after",
            ),
        ]
        switch, folded = self._fold(exporting, "Take the result away", "Export")
        show_original = partial(setattr, workspace, "original_labels")
        controls = [
            self._note("file"),
            self._note("saved"),
            self._draft("path", "save", value=export.decisions_name(workspace.corpus)),
            self._button("save", self._save, "Save decisions"),
            self._button(
                "conflicts", partial(navigation.review_list, workspace, "conflicts"), ""
            ),
            self._input(Checkbox, "original", show_original, "original labels"),
            self._button("undo", self._undo, "Undo"),
            switch,
        ]
        problems = self._row([self._note("problems")], "cs-row", "cs-optional")
        return [self._row(controls, "cs-row"), folded, problems]

    def _show(self) -> None:
        workspace = self._workspace
        source = export.source_path(workspace.corpus)
        size = count(len(workspace.corpus), "document")
        if n_dropped := np.count_nonzero(workspace.ledger.dropped):
            size += f" less {n_dropped:,} dropped"
        words = size if source is None else f"{source.name}, {size}"
        self._say("file", words, "strong", str(source or ""))
        self._show_decisions()
        n_conflicts = len(workspace.ledger.rows_that_are(Standing.CONFLICT))
        self.controls[
            "conflicts"
        ].description = f"Settle {count(n_conflicts, 'conflict')}"
        self._reveal(["conflicts"], n_conflicts)
        self._set({"original": workspace.original_labels})
        self._show_undo()
        self._say("problems", " ".join(workspace.store.problems()), "error")

    def _show_decisions(self) -> None:
        ledger = self._workspace.ledger
        decisions = self._workspace.review.decisions
        words = f"{len(ledger.outcomes):,} decided"
        if n_unread := np.count_nonzero(ledger.decided_unread()):
            words += f" ({n_unread:,} unread)"
        if n_unsure := len(ledger.rows_that_are(Standing.UNSURE)):
            words += f", {n_unsure:,} unsure"
        if n_regroupings := len(ledger.regroupings):
            words += f", {count(n_regroupings, 'change')} of categories"
        name = f" Reviewer: {decisions.reviewer}." if decisions.reviewer else ""
        self._reveal(["path", "save"], decisions.path is None)
        if decisions.path is None:
            tone = "error" if ledger.steps else "faint"
            self._say("saved", f"{words}, unsaved.{name}", tone)
        else:
            words = f"{words}, saved in {decisions.path.name}.{name}"
            self._say("saved", words, hint=str(decisions.path))

    @property
    def _column(self) -> str | None:
        return _CHANGED_BY if self.controls["changer"].value else None

    def _save(self) -> None:
        workspace = self._workspace
        workspace.store.save(
            export.beside_source(workspace.corpus, self._typed("path"))
        )

    def _write(self) -> None:
        path = export.beside_source(self._workspace.corpus, self._typed("copy"))
        notes = export.write_copy(self._workspace.review.decisions, path, self._column)
        self._status.news = " ".join([f"Wrote {path.name} in {path.parent}.", *notes])

    def _refit(self) -> None:
        navigation.review_refit(self._workspace)
        self.controls["more"].value = False  # The desk needs the room.

    def _on_download(self, name: str) -> bytes:
        content, notes = export.copy_content(
            self._workspace.review.decisions, name, self._column
        )
        self._status.news = " ".join([f"Sent {name} to your browser.", *notes])
        return content

    def _on_report(self) -> bytes:
        page = self._workspace.review.page()
        self._status.news = f"Sent {self.scene['report']} to your browser."
        return page

    def _on_journal(self) -> bytes:
        return self._workspace.store.content()
