"""The line above the tabs: the file, the decisions, undoing and exporting."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import Button, Checkbox

from corpuscope.review import copying
from corpuscope.review.account import page_of
from corpuscope.review.ledger import Standing
from corpuscope.review.review import Review
from corpuscope.review.wording import deed
from corpuscope.state.status import Status
from corpuscope.state.workspace import Workspace
from corpuscope.utils.checks import count
from corpuscope.views.base import LOCAL
from corpuscope.views.channel import Scene
from corpuscope.views.controls.base import Toolbar


class HeaderControls(Toolbar):
    """What holds for every tab."""

    _module = "header.js"

    def __init__(
        self,
        review: Review,
        workspace: Workspace,
        status: Status,
        refit: Callable[[], pd.DataFrame],
        open_list: Callable[[str], None],
    ) -> None:
        self._review = review
        self._workspace = workspace
        self._refit = refit
        self._open_list = open_list
        super().__init__("header", status, workspace=workspace)

    def _describe(self) -> Scene:
        path = self._workspace.decisions.path
        default = copying.decisions_name(self._workspace.corpus)
        return {
            "decisions": default if path is None else path.name,
            "report": copying.report_name(self._workspace.corpus),
        }

    def _build(self) -> list[Any]:
        workspace = self._workspace
        exporting = [
            self._draft("copy", "write", value=copying.proposed_name(workspace.corpus)),
            self._button("write", self._write, "Write corrected copy"),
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
                self._compare,
                "Refit",
                tooltip="Train before and after the decisions, and compare F1",
            ),
        ]
        export, folded = self._fold(exporting, "Take the result away", "Export")
        show_original = partial(setattr, workspace, "original_labels")
        controls = [
            self._note("file"),
            self._note("saved"),
            self._draft("path", "save", value=copying.decisions_name(workspace.corpus)),
            self._button("save", self._save, "Save decisions"),
            self._button("conflicts", partial(self._open_list, "conflicts"), ""),
            self._input(Checkbox, "original", show_original, "original labels"),
            self._button("undo", self._undo, "Undo"),
            export,
        ]
        problems = self._row([self._note("problems")], "cs-row", "cs-optional")
        return [self._row(controls, "cs-row"), folded, problems]

    def _show(self) -> None:
        workspace = self._workspace
        source = copying.source_path(workspace.corpus)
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
        step = workspace.log.last_own()
        self.controls["undo"].disabled = step is None
        self.controls["undo"].tooltip = (
            "" if step is None else f"Take back: {deed(workspace.ledger, step)}"
        )
        self._say("problems", " ".join(workspace.log.problems()), "error")

    def _show_decisions(self) -> None:
        ledger = self._workspace.ledger
        decisions = self._workspace.decisions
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

    def _undo(self) -> None:
        self._status.news = self._workspace.undo()

    def _save(self) -> None:
        workspace = self._workspace
        workspace.log.save(copying.beside_source(workspace.corpus, self._typed("path")))

    def _write(self) -> None:
        path = copying.beside_source(self._workspace.corpus, self._typed("copy"))
        notes = copying.write_copy(self._workspace.decisions, path)
        self._status.news = " ".join([f"Wrote {path.name} in {path.parent}.", *notes])

    def _compare(self) -> None:
        effect = self._refit()
        averages = ", ".join(
            f"{name} {before:.3f} → {after:.3f} (95%: {low:+.3f} to {high:+.3f})"
            for name, (before, after, low, high) in effect.tail(2).iterrows()
        )
        scope = (
            f"{count(effect.attrs['test_documents'], 'test document')} and "
            f"{count(len(effect) - 2, 'category', 'categories')}"
        )
        self._status.news = f"F1 before → after: {averages}, on {scope}."

    def _on_download(self, name: str) -> bytes:
        content, notes = copying.copy_content(self._workspace.decisions, name)
        self._status.news = " ".join([f"Sent {name} to your browser.", *notes])
        return content

    def _on_report(self) -> bytes:
        review = self._review
        page = page_of(review.queue, self._workspace.log.sync(), review.report.features)
        self._status.news = f"Sent {self.scene['report']} to your browser."
        return page

    def _on_journal(self) -> bytes:
        self._workspace.log.sync()
        return self._workspace.log.content()
