from hypothesis import given
from hypothesis import strategies as st

import corpuscope as cs

ORIGINAL = [("a",), ("a", "b"), (), ("c",)]
LABELS = st.sampled_from("abcd")
IDS = st.lists(st.integers(0, 3), min_size=1, max_size=3, unique=True)
ACTIONS = st.sampled_from(["keep", "relabel", "add", "remove", "drop", "undo"])
STEPS = st.lists(st.tuples(ACTIONS, IDS, LABELS, st.none() | LABELS), max_size=12)


def replayed(steps):
    """Apply the steps that stand to sets of labels, from the start."""
    labels = [set(own) for own in ORIGINAL]
    for action, ids, label, old in steps:
        for id_ in ids:
            own = set(ORIGINAL[id_]) if labels[id_] is None else labels[id_]
            labels[id_] = {
                "keep": set(ORIGINAL[id_]),
                "relabel": (own - {old} if old else set()) | {label},
                "add": own | {label},
                "remove": own - {label},
                "drop": None,
            }[action]
    return labels


@given(STEPS)
def test_the_running_sum_equals_a_replay_from_the_start(steps):
    decisions = cs.Decisions(cs.Corpus(["oil", "corn", "ship", "bank"], ORIGINAL))
    standing = []
    for step in steps:
        action, ids, label, old = step
        if action != "undo":
            given = [] if action in ("keep", "drop") else [label]
            options = {"old": old} if action == "relabel" else {}
            getattr(decisions, action)(ids, *given, **options)
            standing.append(step)
        elif standing:
            decisions.undo()
            standing.pop()
        expected = replayed(standing)
        kept = [own for own in expected if own is not None]
        assert list(map(set, decisions.corrected().labels)) == kept
        assert len(decisions) == len({id_ for _, ids, _, _ in standing for id_ in ids})
        ledger = decisions.store.ledger
        for name in "abcd":
            rows = [row for row, own in enumerate(expected) if own and name in own]
            assert (ledger.members(name).tolist(), ledger.size(name)) == (
                rows,
                len(rows),
            )
