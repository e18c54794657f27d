import io
import re
import sys
import threading
import time

import nbformat
import pytest

import corpuscope as cs
from corpuscope.state.status import Status
from corpuscope.utils import progress
from tests.browser.driver import until
from tests.notebooks import execute


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 1e-9)
    monkeypatch.setattr(progress, "INTERVAL", 0.005)


def written_to(screen, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen)
    with progress.busy("Writing"):
        for _ in progress.track(range(4), "Counting", 4):
            time.sleep(0.01)
        time.sleep(0.01)
        with progress.busy("Saving"):
            pass
    return screen.getvalue()


def test_a_terminal_shows_each_stage_and_the_line_is_erased(hasty, monkeypatch):
    written = written_to(Terminal(), monkeypatch)
    bars = re.findall(r"Counting: +(\d+)% \[(=*) *\]", written)
    assert bars == [(str(25 * done), "=" * 5 * done) for done in (1, 2, 3, 4)]
    assert re.search(r"Saving\.\.\. 00:0\d *\r +\r$", written)


def test_a_log_gets_nothing(hasty, monkeypatch):
    assert written_to(io.StringIO(), monkeypatch) == ""


def test_tqdms_switch_turns_it_off(hasty, monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")
    assert written_to(Terminal(), monkeypatch) == ""


def test_quick_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 3600)
    assert written_to(Terminal(), monkeypatch) == ""


def test_a_notebook_that_nobody_watches_gets_no_outputs(tmp_path):
    code = (
        "from corpuscope.utils import progress\n"
        "progress.DELAY = progress.INTERVAL = 0\n"
        "with progress.busy('Reading'):\n"
        "    print(*progress.track('ab', 'Counting', 2))"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    execute(notebook, tmp_path)
    assert [output.text for output in notebook.cells[0].outputs] == ["a b\n"]


def test_a_corpus_needs_no_thread(hasty, monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.delattr(threading.Thread, "start")
    assert cs.Corpus(["oil"]).vocabulary == ("oil",)


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_failure_in_a_loop_stops_a_widgets_timer(hasty, error):
    @Status().working()
    def work():
        for _ in progress.track(range(3), "Counting", 3):
            timers.update(set(threading.enumerate()) - before)
            raise error

    timers, before = set(), set(threading.enumerate())
    with pytest.raises(error):
        work()
    assert [timer.is_alive() for timer in timers] == [False]


def test_a_status_shows_the_innermost_stage_that_is_not_quiet(hasty, capsys):
    status, seen = Status(), []
    status.observe(lambda change: seen.append(change.new), "progress")
    with status.working():
        until(lambda: status.progress == ("Working", None), 10)
        with status.working(), progress.busy("Fitting"):
            until(lambda: status.progress == ("Fitting", None), 10)
            with progress.quietly(), progress.busy("Hidden"):
                time.sleep(0.05)
        until(lambda: status.progress == ("Working", None), 10)
    assert [s and s[0] for s in seen] == ["Working", "Fitting", "Working", None]
    assert capsys.readouterr().err == ""


@pytest.mark.filterwarnings("ignore:Took id")
@pytest.mark.parametrize(
    "call",
    [
        lambda c, path: cs.Corpus(c.texts),
        lambda c, path: cs.Corpus.from_frame(c.to_frame(), text="text", labels=[]),
        lambda c, path: cs.Preprocessor().fit(c.texts),
        lambda c, path: cs.read(path),
        lambda c, path: c.write(path),
        lambda c, path: cs.random_starts(c, 5),
        lambda c, path: cs.forward_search(c),
        lambda c, path: cs.find_outliers(c),
        lambda c, path: cs.find_groups(c),
        lambda c, path: cs.envelopes(c, n_simulations=2),
        lambda c, path: cs.audit(c),
        lambda c, path: cs.PlaneClassifier().fit(c.counts, c.indicator),
        lambda c, path: cs.ProfileClassifier().fit(c.counts, c.indicator),
        lambda c, path: cs.explore(c).close(),
    ],
)
def test_a_call_has_one_line(topics, tmp_path, monkeypatch, call):
    topics.write(path := tmp_path / "a.csv")
    lines, meter = [], progress.Meter
    monkeypatch.setattr(
        progress, "Meter", lambda *given: lines.append(given) or meter(*given)
    )
    call(topics, path)
    assert len(lines) == 1
