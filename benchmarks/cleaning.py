"""What the first paper proposes: training without outliers, and a committee."""

import numpy as np
from sklearn.metrics import label_ranking_average_precision_score

import corpuscope as cs

COLUMNS = (
    "Corpus",
    "Planted errors",
    "Profiles",
    "Without outliers",
    "Committee",
    "Both",
)


def spoiled(target, share, rng):
    """Swap the label sets of a random share of the documents among themselves."""
    rows, target = np.flatnonzero(rng.random(len(target)) < share), target.copy()
    target[rows] = target[rng.permutation(rows)]
    return target


def rows():
    for name, corpus in (
        ("Reuters", cs.datasets.fetch_reuters()),
        ("EUR-Lex", cs.datasets.fetch_eurlex()),
    ):
        target, held = corpus.indicator.toarray(), np.array(corpus.split) == "test"
        target = target[:, target.sum(axis=0) >= 25]
        tested = held & target.any(axis=1)
        for share in (0, 0.2):
            scores = []
            for seed in range(5):
                given = spoiled(target[~held], share, np.random.default_rng(seed))
                models = (
                    kind(drop_outliers=drop, random_state=seed)
                    for kind in (cs.ProfileClassifier, cs.CommitteeClassifier)
                    for drop in (False, True)
                )
                rankings = (
                    m.fit(corpus.counts[~held], given).decision_function(
                        corpus.counts[tested]
                    )
                    for m in models
                )
                scores.append(
                    [
                        label_ranking_average_precision_score(target[tested], r)
                        for r in rankings
                    ]
                )
            yield (
                name,
                f"{share:.0%}",
                *(f"{np.mean(s):.3f} ± {np.std(s):.3f}" for s in np.transpose(scores)),
            )
