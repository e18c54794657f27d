"""Toolbars of ipywidgets' own controls: their base, and two that any screen has."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets
from ipywidgets import FloatProgress

from corpuscope.state.status import Status
from corpuscope.utils.bidi import isolated
from corpuscope.views.core.channel import Scene
from corpuscope.views.core.view import View


class Toolbar(View):
    """A row of controls. Subclasses make them in `_build`, and set them in `_show`.

    The script only watches: it says when Python is slow or gone, and tells Python
    what was on screen when a button was pressed.
    """

    _script = "toolbar"
    _kind = "toolbar"
    _showing = False
    #: The scene and the fields' texts as the user saw them, for the next press.
    _seen: Mapping[str, str] = {}

    def _show(self) -> None:
        """Make the controls show the state."""
        raise NotImplementedError

    def _button(
        self, name: str, act: Callable[[], None], words: str, **traits: Any
    ) -> Any:
        button = self._control(ipywidgets.Button, name, description=words, **traits)

        def clicked(_: object) -> None:
            # The second half of a double click may come before the button is grey.
            if not button.disabled:
                self._act(act)

        button.on_click(clicked)
        return button

    def _input(
        self,
        kind: Any,
        name: str,
        act: Callable[[Any], None],
        words: str,
        **traits: Any,
    ) -> Any:
        """Make a menu, a check box or a field, which acts on each new value."""
        if kind is ipywidgets.Text:
            traits["continuous_update"] = False
        control = self._control(kind, name, description=words, **traits)

        def changed(change: Any) -> None:
            if not self._showing:
                self._act(partial(act, change.new))

        control.observe(changed, "value")
        return control

    def _draft(
        self, name: str, submit: str | None, kind: Any = ipywidgets.Text, **traits: Any
    ) -> Any:
        """Make a field for buttons to read. Enter presses the one named `submit`."""

        def submitted(_: object, message: dict[str, Any], buffers: object) -> None:
            if submit is not None and message.get("event") == "submit":
                self.controls[submit].click()

        field = self._control(kind, name, "cs-draft", continuous_update=False, **traits)
        field.on_msg(submitted)
        return field

    def _note(self, name: str, *classes: str) -> Any:
        return self._control(ipywidgets.HTML, name, "cs-note", *classes)

    def _captioned_menu(
        self, name: str, act: Callable[[Any], None], options: Any = ()
    ) -> list[Any]:
        """Make a menu with a caption beside it. A `description` would load MathJax."""
        words = name.capitalize()
        note = f"{name}_caption"
        menu = self._input(
            ipywidgets.Dropdown, name, act, "", options=options, tooltip=words
        )
        caption = self._note(note, "cs-faint")
        self._say(note, words)
        return [caption, menu]

    def _fold(
        self, controls: list[Any], contents: str, words: str = "More"
    ) -> tuple[Any, Any]:
        """Make a switch, and a row that holds `controls` while the switch is on."""
        row = self._row([], "cs-row", "cs-folded")
        more = self._control(
            ipywidgets.ToggleButton, "more", description=words, tooltip=contents
        )

        def unfold(change: Any) -> None:
            row.children = controls if change.new else []

        more.observe(unfold, "value")
        return more, row

    def _say(self, name: str, text: str, tone: str = "plain", hint: str = "") -> None:
        """Put text, never markup, into a note."""
        opening = f'<span class="cs-{tone}" role="status" title="{html.escape(hint)}">'
        shown = html.escape(isolated(text))
        self.controls[name].value = text and f"{opening}{shown}</span>"

    def _set(self, values: Mapping[str, Any]) -> None:
        """Give values to those of the named controls that this toolbar has."""
        for name in values.keys() & self.controls.keys():
            self.controls[name].value = values[name]

    def _offer(self, name: str, options: Mapping[Any, str], value: Any) -> None:
        """Set a menu's values, each with the words for it, and the chosen one."""
        menu = self.controls[name]
        pairs = choices(options)
        with menu.hold_sync():
            if tuple(menu.options) != pairs:
                menu.options = pairs
            menu.value = value

    def _reveal(self, names: Iterable[str], shown: object) -> None:
        for name in names:
            control = self.controls[name]
            (control.remove_class if shown else control.add_class)("cs-hidden")

    def _typed(self, name: str) -> str:
        """Return a field's text as it was on screen. Its value may not have arrived."""
        return self._seen.get(name, self.controls[name].value)

    def _check_seen(self, subject: str) -> None:
        """Refuse a click if what it applies to has changed since it was on screen."""
        if self._seen.get("subject") not in (None, subject):
            raise ValueError(
                "The view had changed before the click arrived, so nothing was decided."
            )

    def _show_undo(self) -> None:
        """Make the button named "undo" tell what it would take back."""
        step = self._workspace.store.last_own()
        said = step and f"Take back: {self._workspace.ledger.describe(step)}"
        self.controls["undo"].disabled = step is None
        self.controls["undo"].tooltip = said or ""

    def _undo(self) -> None:
        self._status.news = self._workspace.undo()

    def _refresh(self) -> None:
        self._showing = True
        try:
            self._show()
        finally:
            self._showing = False

    def _act(self, act: Callable[[], None]) -> None:
        try:
            with self._answering():
                self._changed()  # Redrawing resets a control if its value is refused.
                self.catch_up()
                act()
                self.catch_up()
        finally:
            self._seen = {}

    def _on_seen(self, **seen: str) -> None:
        self._seen = seen


class StatusBar(Toolbar):
    """Progress, the last error, what was last done, or else a hint."""

    _script = "status"

    def __init__(self, status: Status, name: str = "status") -> None:
        self.name = name
        super().__init__(status, (status, "progress error news hint"))

    def _changed(self, change: object = None) -> None:
        self._redraw()  # Progress cannot wait for the end of the work.

    def _describe(self) -> Scene:
        # Other panels speak of a lost kernel only when they are used.
        return {"announces": True, "error": self._status.error}

    def _build(self) -> list[Any]:
        bar = self._control(FloatProgress, "progress", "cs-hidden", max=1)
        return [self._row([bar, self._note("message")], "cs-row")]

    def _show(self) -> None:
        stage, fraction = self._status.progress or (None, None)
        self._reveal(["progress"], fraction is not None)
        self.controls["progress"].value = fraction or 0
        if stage is not None:
            self._say("message", f"{stage}…", "work")
        elif self._status.error:
            self._say("message", self._status.error, "error")
        elif self._status.news:
            self._say("message", self._status.news, "news")
        else:
            self._say("message", self._status.hint, "faint")


class Starter(Toolbar):
    """A placeholder, whose script asks for some slow work once the page is up."""

    def __init__(
        self,
        status: Status,
        words: str,
        work: Callable[[], None],
        name: str = "starter",
    ) -> None:
        self.name = name
        self._words = words
        self._work = work
        super().__init__(status)
        self._fall_behind(None)

    def _build(self) -> list[Any]:
        return [self._row([self._note("words")], "cs-row")]

    def _show(self) -> None:
        self._say("words", self._words, "plain")

    def _on_catch_up(self) -> None:
        super()._on_catch_up()
        self._work()


def choices(options: Mapping[Any, str]) -> tuple[tuple[str, Any], ...]:
    """Turn values with their words into a menu's options."""
    return tuple((isolated(words), value) for value, words in options.items())


def suggestions(labels: list[str]) -> tuple[str, ...]:
    """Return a combo box's options, which ipywidgets 7 pastes into the page as HTML."""
    pasted = ipywidgets.__version__.startswith("7.")
    return tuple(html.escape(label) if pasted else label for label in labels)
