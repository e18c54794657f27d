"""Print the tables of docs/benchmarks.md: ``python -m benchmarks [TABLE ...]``."""

import argparse
import importlib
import os

TABLES = (
    "errors",
    "quality",
    "embeddings",
    "cleaning",
    "arrivals",
    "speed",
    "interaction",
    "review",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help=f"of {', '.join(TABLES)} (default: all)"
    )
    names = parser.parse_args().tables or TABLES
    if unknown := set(names) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()!r}")
    # Before NumPy loads, so that every timing is on one thread.
    os.environ.update(
        OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1"
    )
    for name in names:
        table = importlib.import_module(f"benchmarks.{name}")
        print(
            f"\n{name}\n\n| {' | '.join(table.COLUMNS)} "
            f"|\n{'|---' * len(table.COLUMNS)}|"
        )
        for row in table.rows():
            print(f"| {' | '.join(row)} |", flush=True)
