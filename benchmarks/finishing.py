"""Reading a few hundred documents, and then applying the model's proposals."""

import numpy as np

import corpuscope as cs
from benchmarks import labelled, peers, problems
from benchmarks.errors import N_DRAWS, N_READ, SEEDS, by_problem, compared, peer_reading
from benchmarks.quality import met
from benchmarks.reviewer import decide, n_wrong, read

COLUMNS = ("Problem", "Set", "corpuscope", "Against", "Target", "Met")
BUDGETS = (100, N_READ, 1000)


def share_gone(review, rows):
    return 1 - n_wrong(review, rows) / (rows.given != rows.true).sum()


def finished(corpus, report, rows, budgets):
    """Return the share of errors gone, were the proposals applied at each budget."""
    review = cs.Review(corpus, report, order="informative")
    shares = []
    for more in np.diff([0, *budgets]):
        read(review, rows, more)
        applied = review.apply_proposals()
        shares.append(share_gone(review, rows))
        if applied:
            review.decisions.undo()
    return shares


def read_alone(corpus, report, rows):
    review = cs.Review(corpus, report)
    shares = []
    for more in np.diff([0, *BUDGETS]):
        read(review, rows, more)
        shares.append(share_gone(review, rows))
    return shares


def peer(vectors, rows, seed):
    """Return the better of cleanlab's reading alone, and with its relabelling."""
    seen, labels = peer_reading(vectors, rows, seed)
    chances = peers.probabilities(vectors, labels, seed)
    relabelled = peers.relabelled(labels, chances, rows.index.isin(seen))
    left = min((own != rows.true).sum() for own in (labels, relabelled))
    return 1 - left / (rows.given != rows.true).sum()


def on_words(rows, seed):
    """Return pairs of figures, ours first: against cleanlab, then at each budget."""
    corpus = problems.corpus_of(rows.text, rows.given)
    report = cs.audit(corpus, random_state=seed)
    ours = finished(corpus, report, rows, BUDGETS)
    theirs = peer(peers.unigrams(rows.text), rows, seed)
    alone = read_alone(corpus, report, rows)
    return [(ours[BUDGETS.index(N_READ)], theirs), *zip(ours, alone, strict=True)]


def on_vectors(rows, seed):
    corpus = cs.embed(problems.corpus_of(rows.text, rows.given))
    [ours] = finished(corpus, cs.audit(corpus, random_state=seed), rows, [N_READ])
    return [(ours, peer(corpus.vectors(), rows, seed))]


def changed_when_clean(rows, seed):
    corpus = problems.corpus_of(rows.text, rows.true)
    review = cs.Review(corpus, random_state=seed, order="informative")
    read(review, rows.assign(given=rows.true), N_READ)
    return len(review.apply_proposals()) / len(rows)


def checks(rows):
    """Return how often a check of 40 covers the gain and allows applying, and more."""
    corpus = problems.corpus_of(rows.text, rows.given)
    review = cs.Review(corpus, random_state=0, order="informative")
    read(review, rows, N_READ)
    guess = review.queue.guess, n_wrong(review, rows)
    proposals = review.queue.proposals
    found = []
    for seed in range(N_DRAWS):
        # Each draw gets decisions of its own, and the proposals are made only once.
        fresh = cs.Review(corpus, review.report)
        fresh.decisions.store.note_check(proposals, 40, np.random.default_rng(seed))
        decide(fresh, fresh.check_proposals(40).id, rows)
        left = fresh.proposals
        true = rows.true[left.id].to_numpy()
        truth = (left.proposed == true).sum() - (left.label == true).sum()
        gain = fresh.gain
        found.append((gain.low <= truth <= gain.high, gain.pays))
    return *np.mean(found, axis=0), *guess


def rows():
    sets = {name: load() for name, load in labelled.REAL.items()}
    against, *budgets = by_problem(on_words, sets)
    yield from compared(
        f"Errors gone after {N_READ}",
        against,
        "cleanlab",
        "0.50, and +0.25",
        lambda a, b: a.mean() >= 0.5 and (a - b).mean() >= 0.25,
    )
    for n, figures in zip(BUDGETS, budgets, strict=True):
        is_ahead = (lambda a, b: (a >= b).all()) if n == N_READ else None
        target = "no set behind" if is_ahead else ""
        yield from compared(f"After {n:,}", figures, "reading alone", target, is_ahead)
    [embedded] = by_problem(on_vectors, sets)
    yield from compared("With MiniLM", embedded, "cleanlab")
    for name, own in sets.items():
        share = np.mean([changed_when_clean(own, seed) for seed in SEEDS])
        yield (
            "Clean labels changed",
            name,
            f"{share:.2%}",
            "",
            "0.5%",
            met(share < 0.005),
        )
    for name, own in sets.items():
        covers, pays, guess, left = checks(own)
        figures = f"covers {covers:.1%}", f"allows applying {pays:.0%}"
        yield "The gain's interval", name, *figures, "92%", met(covers >= 0.92)
        yield "The guess of errors left", name, f"{guess:,}", f"truly {left:,}", "", ""
