"""A simulated reviewer, who knows the true labels."""


def decide(review, ids, rows):
    """Keep or relabel by the truth, as a reviewer would who is never wrong."""
    for id_ in ids:
        first, *others = _labels(rows.true[id_])
        if rows.given[id_] == rows.true[id_]:
            review.decisions.keep(id_)
            continue
        review.decisions.relabel(id_, first)
        for label in others:
            review.decisions.add(id_, label)


def read(review, rows, n):
    """Return the suspects that came up, ten at a time."""
    seen = []
    while len(seen) < n:
        suspects = review.next(10)
        decide(review, suspects.id, rows)
        seen += suspects.itertuples()
    return seen


def n_wrong(review, rows):
    """Count the documents whose labels, as they now stand, are not the true ones."""
    pairs = zip(review.decisions.corrected().labels, rows.true, strict=True)
    return sum(set(labels) != set(_labels(true)) for labels, true in pairs)


def _labels(cell):
    return cell if isinstance(cell, tuple) else (cell,)
