import threading
import time

import pytest

from corpuscope.utils.background import Task
from corpuscope.utils.progress import track


def counting(seen):
    for number in track(range(10**6), "Counting", 10**6):
        seen.append(number)
        time.sleep(0.001)
    yield len(seen)


def test_work_begins_when_asked_rests_when_not_and_can_be_cancelled():
    before, seen = set(threading.enumerate()), []
    task = Task(counting(seen))
    assert set(threading.enumerate()) == before
    assert task.poll() is None
    [thread] = set(threading.enumerate()) - before
    time.sleep(0.6)
    rested = len(seen)
    time.sleep(0.1)
    assert 0 < rested == len(seen)
    assert task.stage.description == "Counting"
    task.cancel()
    thread.join(10)
    assert not thread.is_alive()


def test_the_last_result_comes_before_a_failure():
    def failing():
        yield "half"
        raise ValueError("no more")

    task = Task(failing())
    assert (task.wait(), task.is_done) == ("half", False)
    with pytest.raises(ValueError, match="no more"):
        task.wait()
    assert task.is_done
