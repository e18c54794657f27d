"""Print the tables of docs/benchmarks.md: ``python -m benchmarks [TABLE ...]``."""

import argparse
import os
import subprocess
import sys

# Those that are timed come last, and want an idle machine.
TABLES = (
    "errors",
    "finishing",
    "helped",
    "quality",
    "embeddings",
    "cleaning",
    "arrivals",
    "gate",
    "votes",
    "models",
    "maps",
    "speed",
    "interaction",
    "review",
    "startup",
)
ONE_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help=f"of {', '.join(TABLES)} (default: all)"
    )
    names = parser.parse_args().tables or TABLES
    if unknown := set(names) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()!r}")
    # A process each: no table holds memory for the next, or ends the run by failing.
    failed = []
    for name in names:
        command = [sys.executable, "-m", "benchmarks.table", name]
        if subprocess.run(command, env=os.environ | ONE_THREAD).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"These tables failed: {', '.join(failed)}")
