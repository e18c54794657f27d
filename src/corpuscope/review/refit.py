"""Training a classifier before and after the corrections."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import clone

from corpuscope.category.one_vs_rest import OneVsRest
from corpuscope.category.presence import check_categories
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.findings.copies import Twins, find_leaks
from corpuscope.findings.evidence import are_several
from corpuscope.findings.features import choose_features
from corpuscope.review.comparison import Comparison
from corpuscope.review.ledger import Ledger
from corpuscope.utils.matrices import blocks, entry_rows, membership
from corpuscope.utils.progress import busy, track
from corpuscope.utils.typing import Bools, Ints, Matrix

#: Trains on some rows of a corpus with these labels, and returns those that it gives
#: to other rows. Both are 0/1 matrices with the same columns.
Predictor: TypeAlias = Callable[[Ints, Matrix, Ints], Matrix]

_LARGEST = 20  # The categories that are scored, where each needs a model of its own.
_TEST_SHARE = 0.25  # Of a corpus that has no split.


class Refit(NamedTuple):
    """The answers of some models on the test documents."""

    #: The user's, or None for the default.
    estimator: Any
    #: The models of the labels before and after the decisions.
    labels: Comparison
    #: The second of those with the training twins and without, if there are any.
    twins: Comparison | None
    #: What the models were made from.
    is_training: Bools
    revision: int
    settings: str

    @property
    def model(self) -> str:
        """The name of what was trained."""
        if self.estimator is None:
            return "a linear SVM"
        steps = getattr(self.estimator, "steps", [("", self.estimator)])
        return " + ".join(type(step).__name__ for _, step in steps)

    def is_of(self, estimator: Any) -> bool:
        """Tell whether this estimator was trained, with the parameters it has now."""
        return estimator is self.estimator and _settings(estimator) == self.settings

    def is_current(self, ledger: Ledger) -> bool:
        """Tell whether no training document has been decided on since."""
        return not (ledger.revised[self.is_training] > self.revision).any()


@busy("Refitting")
def refit(ledger: Ledger, estimator: Any, seed: int) -> Refit:
    """Train on the original and on the corrected labels, and ask both alike.

    Decisions have no part in choosing the test documents, or their random order.
    """
    revision = ledger.revision
    corpus = ledger.corpus
    given = corpus.relabelled(ledger.regrouped)
    check_categories(given.categories)
    is_training, tests = _split(corpus, seed)
    before = _renamed(given, _successors(given, ledger))
    after = ledger.relabelled()
    n_labels = (own.indicator.getnnz(axis=1)[is_training] for own in (before, after))
    several = any(map(are_several, n_labels))
    names = sorted({*before.categories, *after.categories})
    if several:
        names = sorted(_of_interest(before, after, is_training))
    predict, leaks = _predictor(corpus, estimator, several, seed)

    def answers(version: IndexedCorpus, among: Bools) -> Matrix:
        rows = np.flatnonzero(among & is_training & version.is_labelled)
        if not len(rows) or not len(tests):
            raise ValueError("Too few labelled documents are left to train and test.")
        return predict(rows, version.indicator_of(names)[rows], tests)

    is_twin = np.zeros(len(corpus), dtype=bool)
    is_twin[leaks.others[~ledger.dropped[leaks.rows]]] = True
    is_gone = is_twin & ledger.dropped
    compare = partial(Comparison, tests, names, several)
    # A twin that only the first model had seen would make the corrections look bad.
    labels = compare(answers(before, ~is_gone), answers(after, ~is_gone))
    twins = None
    if (is_twin & ~is_gone).any():
        twins = compare(labels.after, answers(after, ~is_twin))
    elif is_gone.any():
        had = {row: ledger.labels(row) for row in np.flatnonzero(is_gone).tolist()}
        twins = compare(answers(after.relabelled(had), is_training), labels.after)
    return Refit(estimator, labels, twins, is_training, revision, _settings(estimator))


def _split(corpus: IndexedCorpus, seed: int) -> tuple[Bools, Ints]:
    """Tell which documents are for training, and shuffle the others."""
    rng = np.random.default_rng(seed)
    is_held = corpus.is_test
    if not is_held.any():
        is_held = rng.random(len(corpus)) < _TEST_SHARE
    return ~is_held, rng.permutation(np.flatnonzero(is_held))


def _predictor(
    corpus: IndexedCorpus, estimator: Any, several: bool, seed: int
) -> tuple[Predictor, Twins]:
    """Return the way to train, and the leaks, which need the same features."""
    if estimator is None:
        features = choose_features(corpus)
        leaks = find_leaks(corpus, features)
        return partial(_by_svms, features.units, several, seed), leaks
    leaks = Twins.none()
    if corpus.is_test.any():
        leaks = find_leaks(corpus, choose_features(corpus))
    return partial(_by_estimator, corpus, _seeded(estimator, seed), several), leaks


def _settings(estimator: Any) -> str:
    return "" if estimator is None else repr(estimator.get_params())


def _seeded(estimator: Any, seed: int) -> Any:
    """Return a copy with no open seed, so that fits differ by their labels alone."""
    copy = clone(estimator)
    open_seeds = (
        name
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    )
    return copy.set_params(**dict.fromkeys(open_seeds, seed))


def _successors(corpus: IndexedCorpus, ledger: Ledger) -> dict[str, str]:
    """Return, for each category that is gone, the label that most of it was given."""
    labels = corpus.labels
    gone = {name for name in corpus.categories if not ledger.size(name)}
    given: dict[str, Counter[str]] = {name: Counter() for name in gone}
    for row, outcome in ledger.outcomes.items():
        gained = [label for label in outcome or () if label not in labels[row]]
        for name in gone.intersection(labels[row]):
            given[name].update(gained)
    return {name: own.most_common(1)[0][0] for name, own in given.items() if own}


def _renamed(corpus: IndexedCorpus, successors: dict[str, str]) -> IndexedCorpus:
    """Rename categories, so that the first model can predict the new names too."""
    renamed = {
        row: tuple(dict.fromkeys(successors.get(label, label) for label in own))
        for row, own in enumerate(corpus.labels)
        if not successors.keys().isdisjoint(own)
    }
    return corpus.relabelled(renamed)


def _of_interest(
    before: IndexedCorpus, after: IndexedCorpus, is_training: Bools
) -> set[str]:
    """Return the largest categories, and those whose training labels have changed."""
    largest = np.argsort(-before.sizes, kind="stable")[:_LARGEST]
    names = {before.categories[column] for column in largest}
    for row in np.flatnonzero(is_training).tolist():
        if before.labels[row] != after.labels[row]:
            names |= set(before.labels[row]) ^ set(after.labels[row])
    return names


def _by_svms(
    units: Matrix, several: bool, seed: int, rows: Ints, labels: Matrix, tests: Ints
) -> Matrix:
    model = OneVsRest(units[rows], labels.tocsc(), seed)
    is_learnt = labels.getnnz(axis=0) > 0
    found = []
    for part in blocks(len(tests), labels.shape[1]):
        margins = np.where(is_learnt, model.margins(units[tests[part]]), -np.inf)
        if several:
            found.append(sparse.csr_matrix(margins > 0, dtype=float))
        else:
            found.append(_one_each(margins.argmax(axis=1), labels.shape[1]))
    return sparse.vstack(found, format="csr")


def _by_estimator(
    corpus: IndexedCorpus,
    estimator: Any,
    several: bool,
    rows: Ints,
    labels: Matrix,
    tests: Ints,
) -> Matrix:
    test = corpus.cut(tests)
    if not several:
        # A rare document with several labels is an example of each. The classes are
        # numbers, since some classifiers take no others.
        train = corpus.cut(rows[entry_rows(labels)])
        classes = np.unique(labels.indices, return_inverse=True)
        predicted = _predict(estimator, train, classes[1], test)
        return _one_each(classes[0][predicted], labels.shape[1])
    train = corpus.cut(rows)
    accepted = []
    for column in track(labels.T.tocsr(), "Fitting categories", labels.shape[1]):
        target = column.toarray().ravel().astype(int)
        if target.min() == target.max():
            accepted.append(np.arange(len(test) * target[0]))
        else:
            accepted.append(np.flatnonzero(_predict(estimator, train, target, test)))
    return membership(accepted, len(test)).T.tocsr()


def _one_each(columns: Ints, width: int) -> Matrix:
    return sparse.eye(width, format="csr")[columns]


def _predict(
    estimator: Any, train: IndexedCorpus, target: Ints, test: IndexedCorpus
) -> Ints:
    """Fit on the texts, or on the vectors if that fails. No tag says which it takes."""
    if not any(train.texts):
        return _predict_by_vectors(estimator, train, target, test)
    try:
        model = clone(estimator).fit(list(train.texts), target)
    except (ValueError, TypeError) as error:
        try:
            return _predict_by_vectors(estimator, train, target, test)
        except (ValueError, TypeError, AttributeError) as other:
            raise ValueError(
                f"The estimator fits neither the texts ({error!s:.200}) nor the "
                f"vectors ({other!s:.200})."
            ) from error
    return np.asarray(model.predict(list(test.texts)))


def _predict_by_vectors(
    estimator: Any, train: IndexedCorpus, target: Ints, test: IndexedCorpus
) -> Ints:
    model = clone(estimator).fit(train.vectors(), target)
    return np.asarray(model.predict(test.vectors()))
