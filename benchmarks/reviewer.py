"""A simulated reviewer, who knows the true labels."""


def decide(review, ids, rows):
    """Keep or relabel by the truth, as a reviewer would who is never wrong."""
    for id_ in ids:
        if rows.given[id_] == rows.true[id_]:
            review.decisions.keep(id_)
        else:
            review.decisions.relabel(id_, rows.true[id_])


def read(review, rows, n):
    """Return the suspects that came up, ten at a time."""
    seen = []
    while len(seen) < n:
        suspects = review.next(10)
        decide(review, suspects.id, rows)
        seen += suspects.itertuples()
    return seen
