import re
import threading
import time

import pytest

import corpuscope as cs
from corpuscope.state.status import Status
from corpuscope.utils import progress
from tests.browser.driver import until


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress, "INTERVAL", 0.005)


def test_one_slow_step_shows_and_the_line_is_erased(hasty, capsys):
    written = []

    def wait_for(pattern):
        def seen():
            written.append(capsys.readouterr().err)
            return re.search(pattern, "".join(written))

        until(seen, 10)

    with progress.busy("Writing"):
        wait_for(r"Writing\.\.\. 00:0")
        for item in progress.track(range(4), "Counting", 4):
            wait_for(rf"Counting: +{25 * item}% \[={{{5 * item}}} +\]")
    assert re.search(r"\r +\r$", capsys.readouterr().err)


def test_quick_work_shows_nothing(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 3600)
    with progress.busy("Reading"):
        assert list(progress.track("ab", "Counting", 2)) == ["a", "b"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_failure_in_a_loop_stops_the_timer(hasty, error):
    @progress.busy("Reading")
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
def test_a_call_runs_under_one_timer(topics, tmp_path, monkeypatch, call):
    topics.write(path := tmp_path / "a.csv")
    timers, report_to = [], progress.report_to
    monkeypatch.setattr(
        progress, "report_to", lambda *given: timers.append(given) or report_to(*given)
    )
    call(topics, path)
    assert len(timers) == 1
