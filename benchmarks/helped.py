"""Whether the interval of `refit` holds the gain on the true test labels."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import corpuscope as cs
from benchmarks import labelled
from benchmarks.quality import met
from benchmarks.reviewer import decide, read

COLUMNS = (
    *("Review", "Set", "Disputed", "True gain", "Error"),
    *("Covers", "Width", "Macro covers", "Macro width", "Met"),
)
SEEDS = range(25)
N_READ = 200
N_CHECKED = 50
MODEL = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10))
#: Each way to review, with its split, its order and whether proposals are applied.
REVIEWS = {
    "Training only": ("train", "errors", False),
    "Both splits": (None, "errors", False),
    "Finished": ("train", "informative", True),
}


def true_gains(review, rows, is_test):
    """Train both models here, and score them on the true labels: micro and macro."""
    corrected = np.ravel(review.decisions.corrected().labels)
    scores = []
    for labels in (rows.given, corrected):
        MODEL.fit(rows.text[~is_test], labels[~is_test])
        answers = rows.true[is_test], MODEL.predict(rows.text[is_test])
        scores.append([f1_score(*answers, average=how) for how in ("micro", "macro")])
    return np.diff(scores, axis=0)[0]


def one_split(rows, seed):
    """Return the figures of each of `REVIEWS`."""
    is_test = np.random.default_rng(seed).permutation(len(rows)) < len(rows) // 4
    corpus = cs.Corpus(rows.text, rows.given, split=np.where(is_test, "test", "train"))
    report = cs.audit(corpus, random_state=seed)
    found = []
    for split, order, applies in REVIEWS.values():
        review = cs.Review(corpus, report, None, None, seed, order=order, split=split)
        read(review, rows, N_READ)
        if applies:
            review.apply_proposals()
        decide(review, review.check_refit(N_CHECKED, MODEL).id, rows)
        table = review.refit(MODEL)
        truth = true_gains(review, rows, is_test)
        before, after, low, high = table.loc[["micro", "macro"]].to_numpy().T
        covers = (low - 1e-9 <= truth) & (truth <= high + 1e-9)
        error = after[0] - before[0] - truth[0]
        found.append((table.attrs["disputed"], truth[0], error, *covers, *(high - low)))
    return found


def rows():
    for name, load in labelled.REAL.items():
        own = load()
        means = np.mean([one_split(own, seed) for seed in SEEDS], axis=0)
        for review, figures in zip(REVIEWS, means, strict=True):
            disputed, gain, error, covers, macro_covers, width, macro_width = figures
            yield (
                *(review, name, f"{disputed:.0f}", f"{gain:+.3f}", f"{error:+.3f}"),
                *(f"{covers:.0%}", f"{width:.3f}"),
                *(f"{macro_covers:.0%}", f"{macro_width:.3f}", met(covers >= 0.92)),
            )
