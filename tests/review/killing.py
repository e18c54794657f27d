"""Kill writers of one decisions file at random moments, and count what is lost.

It runs as a program of its own, since it forks: ``python killing.py FOLDER KILLS``.
"""

import gc
import itertools
import os
import random
import signal
import sys
import time
import warnings
from pathlib import Path

import corpuscope as cs

N_WRITERS = 2  # At once, so that one may die while the other waits for its lock.
KILLS_A_FILE = 40


def start_writer(corpus, path, name):
    """Return a writer's process, and the pipe on which it confirms each decision."""
    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, os.fdopen(reading)
    try:
        decisions = cs.Decisions(corpus, path, reviewer=name)
        for number in itertools.count():
            decisions.drop(random.choice(corpus.ids), note=f"{name} {number}")
            os.write(writing, f"{name} {number}\n".encode())
    finally:
        os._exit(1)


def kill_round(corpus, path, first, rng):
    writers = [start_writer(corpus, path, str(first + n)) for n in range(N_WRITERS)]
    confirmed = [pipe.readline() for _, pipe in writers]
    for process, pipe in writers:
        time.sleep(rng.uniform(0, 0.003))
        os.kill(process, signal.SIGKILL)
        assert os.waitpid(process, 0)[1] == signal.SIGKILL, (
            "the writer failed by itself"
        )
        with pipe:
            confirmed += pipe
    return {line.strip() for line in confirmed}


def main(folder, n_kills):
    warnings.simplefilter("ignore")
    corpus, rng = cs.Corpus([f"oil {i}" for i in range(500)]), random.Random(0)
    n_confirmed = n_lost = 0
    cs.Decisions(corpus, folder / "first.jsonl").drop(0)  # So that no writer imports.
    gc.freeze()  # A writer's collection would copy every page of its parent's.
    for start in range(0, n_kills, KILLS_A_FILE):
        path, confirmed = folder / f"{start}.jsonl", set()
        for first in range(start, start + KILLS_A_FILE, N_WRITERS):
            confirmed |= kill_round(corpus, path, first, rng)
        n_confirmed += len(confirmed)
        n_lost += len(confirmed - set(cs.Decisions(corpus, path).history.note))
    print(n_confirmed, n_lost)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
