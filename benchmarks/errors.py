"""Label errors that people, rules and a language model really made."""

import numpy as np
from sklearn.metrics import average_precision_score

import corpuscope as cs
from benchmarks import labelled, peers, problems
from benchmarks.quality import mean, met
from benchmarks.reviewer import decide, read

COLUMNS = ("Problem", "Set", "corpuscope", "Against", "Target", "Met")
# The methods were chosen on these four sets, and on near misses of seeds from 100 up.
SEEDS = range(3)
N_READ = 300
N_DRAWS = 200


def peer_reading(vectors, rows, seed):
    """Return the documents that cleanlab has had read, and the labels afterwards."""
    labels = rows.given.to_numpy().copy()
    seen = []
    while len(seen) < N_READ:
        doubt = peers.cleanlab(vectors, labels, seed)
        doubt[seen] = -1
        seen += np.argsort(-doubt, kind="stable")[:50].tolist()
        labels[seen] = rows.true[seen]
    return seen, labels


def on_words(rows, seed):
    """Return pairs of figures, ours first: ranking, reading, suggestions, own model."""
    corpus = problems.corpus_of(rows.text, rows.given)
    wrong = (rows.given != rows.true).to_numpy()
    report = cs.audit(corpus, random_state=seed)
    chances = peers.probabilities(peers.ngrams(rows.text), rows.given, seed)
    joined = cs.audit(corpus, probabilities=chances, random_state=seed)
    peer = average_precision_score(wrong, peers.self_confidence(rows.given, chances))

    seen = read(cs.Review(corpus, report), rows, N_READ)
    peer_seen, _ = peer_reading(peers.unigrams(rows.text), rows, seed)
    errors = [suspect for suspect in seen if wrong[suspect.id]]
    guesses = np.array(corpus.categories)[report.audit.evidence.rival]
    return (
        (average_precision_score(wrong, report.scores), peer),
        (len(errors) / len(seen), wrong[peer_seen].mean()),
        (
            np.mean([each.suggested == rows.true[each.id] for each in errors]),
            np.mean([guesses[each.id] == rows.true[each.id] for each in errors]),
        ),
        (average_precision_score(wrong, joined.scores), peer),
    )


def on_vectors(rows, seed):
    """Return the same for ranking, with the words beside the vectors and without."""
    corpus = cs.embed(problems.corpus_of(rows.text, rows.given))
    alone = cs.Corpus.from_matrix(corpus.vectors(), rows.given)
    wrong = rows.given != rows.true
    doubt = peers.cleanlab(corpus.vectors(), rows.given, seed)
    peer = average_precision_score(wrong, doubt)
    reports = (cs.audit(own, random_state=seed) for own in (corpus, alone))
    return [(average_precision_score(wrong, own.scores), peer) for own in reports]


def near_misses(rng, rows):
    texts, given, truth = problems.near_misses(rows, rng)
    ours = cs.audit(problems.corpus_of(texts, given), random_state=0).scores
    peer = peers.cleanlab(peers.ngrams(texts), given)
    return [average_precision_score(given != truth, own) for own in (ours, peer)]


def coverage(rows):
    """Return how often the interval holds the truth, after a hundred were reviewed."""
    corpus = problems.corpus_of(rows.text, rows.given)
    report = cs.audit(corpus, random_state=0)
    reviewed = [each.id for each in read(cs.Review(corpus, report), rows, 100)]
    wrong = rows.given != rows.true
    covers = []
    widths = []
    for seed in range(N_DRAWS):
        review = cs.Review(corpus, report, random_state=seed)
        decide(review, reviewed, rows)
        drawn = review.spot_check(100).id
        decide(review, drawn, rows)
        found = review.estimate
        covers.append(found.low <= wrong.drop([*reviewed, *drawn]).sum() <= found.high)
        widths.append((found.high - found.low) / found.unread)
    return np.mean(covers), np.mean(widths)


def compared(problem, figures, peer, target="", is_met=None):
    """Yield a row for each set, and one for their mean."""
    for name, (ours, theirs) in figures.items():
        yield problem, name, f"{ours:.3f}", f"{peer} {theirs:.3f}", "", ""
    ours, theirs = np.transpose(list(figures.values()))
    verdict = met(is_met(ours, theirs)) if is_met else ""
    means = f"{ours.mean():.3f}", f"{peer} {theirs.mean():.3f}"
    yield problem, "**mean**", *means, target, verdict


def by_problem(trial, sets):
    """Return for each of a trial's problems the mean figures of each set."""
    means = [np.mean([trial(own, s) for s in SEEDS], axis=0) for own in sets.values()]
    return [dict(zip(sets, own, strict=True)) for own in np.swapaxes(means, 0, 1)]


def rows():
    sets = {name: load() for name, load in labelled.REAL.items()}
    ranking, reading, suggesting, joining = by_problem(on_words, sets)
    yield from compared(
        "Ranking",
        ranking,
        "cleanlab",
        "+0.02; no set -0.03",
        lambda a, b: (a - b).mean() >= 0.02 and (a - b).min() > -0.03,
    )
    yield from compared(
        "Reading",
        reading,
        "cleanlab",
        "0.85, and +0.10",
        lambda a, b: a.mean() >= 0.85 and (a - b).mean() >= 0.1,
    )
    yield from compared("Right suggestions", suggesting, "not learning")
    yield from compared("With the peer's probabilities", joining, "cleanlab")
    english = {name: sets[name] for name in labelled.ENGLISH}
    beside, alone = by_problem(on_vectors, english)
    yield from compared(
        "Ranking with MiniLM",
        beside,
        "cleanlab",
        "+0.05",
        lambda a, b: (a - b).mean() >= 0.05,
    )
    yield from compared("The same, with no texts", alone, "cleanlab")
    ours, peer = mean(near_misses, labelled.banking77("train"), seeds=range(10))
    figures = f"{ours:.3f}", f"cleanlab {peer:.3f}"
    yield "Near misses", "Banking77", *figures, "ahead", met(ours > peer)
    for name, own in sets.items():
        covered, width = coverage(own)
        figures = f"covers {covered:.1%}", f"{width:.0%} of the unread wide"
        yield "The estimate's interval", name, *figures, "92%", met(covered >= 0.92)
