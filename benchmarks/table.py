"""Print one table as Markdown, a row at a time."""

import importlib
import sys
import time


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    name = sys.argv[1]
    began = time.perf_counter()
    table = importlib.import_module(f"benchmarks.{name}")
    print(f"\n{name}\n")
    print_row(table.COLUMNS)
    print_row(["---"] * len(table.COLUMNS))
    for row in table.rows():
        print_row(row)
    print(f"\nThat took {(time.perf_counter() - began) / 60:.1f} minutes.", flush=True)
