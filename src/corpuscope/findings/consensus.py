"""The consensus on each text, from its votes and from the audit's models of texts."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import sparse

from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.votes import Consensus, Votes
from corpuscope.findings.agreement import dissent_on
from corpuscope.findings.cross_validation import margins_of, nearest_rivals
from corpuscope.findings.features import choose_features
from corpuscope.findings.parallel import workers
from corpuscope.findings.probabilities import averaged
from corpuscope.findings.vote_model import VoteModel
from corpuscope.utils.matrices import highest_columns, highest_entries, with_data
from corpuscope.utils.progress import busy
from corpuscope.utils.typing import Bools, Floats, Labels, Matrix

# Stored decisions and exports rest on the consensus, so it takes no seed from a user.
_SEED = 0
_ROUNDS = 2  # The text models learn from the majority, and then from the consensus.
# These bound the work for a vote. A text is tried in its voted categories and in the
# nearest others, and only the best of either kind are candidates for its true label.
_TRIED_RIVALS = 8
_MOST_VOTED, _KEPT_RIVALS = 5, 2
# How the temperature rises with `_shared_mistakes`. It was chosen on half the texts of
# two sets of real votes, and on simulated ones.
_HEAT = 5.5
# What is assumed of that measure where few texts have several votes, and how firmly.
_USUALLY_SHARED, _SHARED_SPREAD = 0.2, 0.2


def with_consensus(corpus: IndexedCorpus) -> IndexedCorpus:
    """Return a corpus of votes with the consensus for labels; any other as it is."""
    if corpus.votes is None or corpus.consensus is not None:
        return corpus
    return corpus.by_consensus or weigh_votes(corpus, choose_features(corpus).units)


@busy("Weighing the votes")
def weigh_votes(
    corpus: IndexedCorpus,
    units: Matrix,
    probabilities: Floats | None = None,
    n_jobs: int | None = None,
) -> IndexedCorpus:
    """Do the work of `with_consensus`, with the audit's features and options."""
    if (votes := corpus.votes) is None or corpus.consensus is not None:
        return corpus
    if probabilities is None and corpus.by_consensus:
        return corpus.by_consensus
    tried = _tried(votes, units)
    chances = tried
    with workers(units, n_jobs) as run:
        for _ in range(_ROUNDS):
            margins = margins_of(units, tried, highest_columns(chances), _SEED, run)
            if probabilities is not None:
                theirs = corpus.columns_named(probabilities, votes.labels)
                margins = averaged(margins, theirs, tried)
            kept = _candidates(tried, margins)
            chances = VoteModel(votes, tried, kept).fit(margins)

    temperature = 1 + _HEAT * _shared_mistakes(votes, with_data(tried, margins))
    consensus = Consensus(votes, chances).tempered(temperature)
    weighed = labelled_by(corpus, votes.named(highest_columns(chances)), consensus)
    if probabilities is None:
        corpus.by_consensus = weighed
    return weighed


def labelled_by(
    corpus: IndexedCorpus, labels: Iterable[Labels], consensus: Consensus
) -> IndexedCorpus:
    """Return a corpus of votes with a consensus, and with the labels that it chose."""
    weighed = corpus.relabelled(dict(enumerate(labels)))
    weighed.consensus = consensus
    weighed.notes = corpus.notes
    weighed.origin = replace(corpus.origin, by_majority=corpus)
    return weighed


def _tried(votes: Votes, units: Matrix) -> Matrix:
    """Return the tally, with a stored zero for each of a text's nearest rivals."""
    tally = votes.tally.tocoo()
    rows, labels = nearest_rivals(units, votes.tally, _TRIED_RIVALS)
    cells = np.append(tally.row, rows), np.append(tally.col, labels)
    weights = np.append(tally.data, np.zeros(len(rows)))
    return sparse.csr_matrix((weights, cells), tally.shape)


def _candidates(tried: Matrix, margins: Floats) -> Bools:
    """Tell which entries may be a true label: the most voted, and the best rivals."""
    kept = np.zeros(tried.nnz, dtype=bool)
    is_voted = tried.data > 0
    for values, among, n in (
        (tried.data, is_voted, _MOST_VOTED),
        (margins, ~is_voted, _KEPT_RIVALS),
    ):
        for _ in range(n):
            best = highest_entries(tried, np.where(among & ~kept, values, -np.inf))
            kept[best] |= among[best]
    return kept


def _shared_mistakes(votes: Votes, margins: Matrix) -> float:
    """Return how much more annotators disagree on hard texts than on easy ones, 0 to 1.

    A text is hard if the text models have no clear favourite. Annotators who err
    independently do so on any text. Where they err on the same ones, they also agree
    on wrong labels, and their votes prove less than their agreement suggests.
    """
    n_ballots, dissent = dissent_on(votes)
    first = highest_entries(margins, margins.data)
    others = margins.data.copy()
    others[first] = others.min(initial=0)
    leads = margins.data[first] - others[highest_entries(margins, others)]
    has_several = n_ballots > 1
    leads = leads[has_several[votes.sizes > 0]]
    shares = dissent[has_several] / n_ballots[has_several]
    is_hard = leads < np.median(leads) if len(leads) else leads > 0
    if not (is_hard.any() and shares.std()):
        return _USUALLY_SHARED
    excess = (shares[is_hard].mean() - shares[~is_hard].mean()) / (2 * shares.mean())
    variance = shares.var() / len(shares) / shares.mean() ** 2
    trust = _SHARED_SPREAD**2 / (_SHARED_SPREAD**2 + variance)
    return float(np.clip(trust * excess + (1 - trust) * _USUALLY_SHARED, 0, 1))
