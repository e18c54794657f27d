"""Time beside a peer, and peak memory, at the usual size and at ten times it.

Each row runs in a fresh process. Its memory is read before the peer starts.
"""

import multiprocessing
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import Stemmer
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

import corpuscope as cs
from benchmarks import problems
from corpuscope.corpus.preprocess import stop_words_of
from corpuscope.utils.disk import cache_folder
from corpuscope.utils.matrices import products, used_columns
from tests.search.textbook import textbook_search

COLUMNS = ("Work", "Documents", "Time", "Peak memory", "Against", "Ratio", "Target")


def timed(work, repeats=1):
    """Return the least time of some repeats."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measured(work, repeats=1):
    seconds = timed(work, repeats)
    # Linux's high-water mark. That of getrusage would include the parent's.
    return seconds, int(
        re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    ) * 1024 / 1e9


def row(work, n, ours, against="", ratio="", target=""):
    return (
        work,
        f"{n:,}",
        f"{ours[0]:.3g} s",
        f"{ours[1]:.2f} GB",
        against,
        ratio,
        target,
    )


def enlarged(corpus, times):
    """Return copies of a corpus that each keep a random 70% of the words."""
    if times == 1:
        return corpus
    counts = sparse.vstack([corpus.counts] * times, format="csr")
    counts.data = np.random.default_rng(0).binomial(counts.data, 0.7)
    counts = counts[(filled := np.asarray(counts.sum(axis=1)).ravel() > 0)]
    return cs.Corpus.from_matrix(
        counts,
        [own for own, kept in zip(corpus.labels * times, filled, strict=True) if kept],
        kind="counts",
    )


def search(times, name):
    corpus = enlarged(cs.datasets.fetch_reuters().train.category(name), times)
    n, vectors = len(corpus), corpus.vectors()
    if n > 10_000:
        return row(
            f"500 starts on `{name}`, in batches",
            n,
            measured(lambda: cs.random_starts(corpus, random_state=0)),
        )
    ours = measured(lambda: cs.random_starts(corpus, random_state=0), 5)
    starts, used = (
        cs.random_starts(corpus, 3, random_state=0).starts,
        used_columns(vectors)[0],
    )
    loop = (
        timed(
            lambda: [
                np.delete(d, subset).min()
                for s in starts
                for subset, d in textbook_search(vectors, s)
            ]
        )
        * 500
        / 3
    )
    against = (
        f"textbook loop {loop:,.0f} s; Gram matrix alone "
        f"{timed(lambda: products(used, used), 3):.2g} s"
    )
    return row(
        f"500 exact starts on `{name}`",
        n,
        ours,
        against,
        f"{loop / ours[0]:,.0f}×",
        "1,000×",
    )


def far(times):
    corpus = enlarged(cs.datasets.fetch_reuters().train, times)
    counts, target = corpus.counts, corpus.indicator.toarray()
    ours = measured(
        lambda: cs.PlaneClassifier("energy", "far", 0).fit(counts, target), 5
    )
    from benchmarks import peers

    peer = timed(lambda: peers.svm().fit(counts, target), 5)
    return row(
        "FAR, ten categories",
        len(corpus),
        ours,
        f"LinearSVC {peer:.3g} s",
        f"{peer / ours[0]:.1f}×",
        "4×",
    )


def counting(times):
    texts = cs.datasets.fetch_reuters().texts * times
    ours = measured(lambda: cs.Preprocessor().fit_transform(texts), 2)
    stem, stop, words = (
        Stemmer.Stemmer("porter").stemWord,
        stop_words_of("english"),
        re.compile(r"[^\W\d_]+").findall,
    )
    vectorizer = CountVectorizer(
        analyzer=lambda text: [stem(w) for w in words(text.lower()) if w not in stop]
    )
    peer = timed(lambda: vectorizer.fit_transform(texts), 2)
    return row(
        "Text to counts",
        len(texts),
        ours,
        f"CountVectorizer {peer:.3g} s",
        f"{peer / ours[0]:.1f}×",
        "1×",
    )


def audit(times):
    reuters = cs.datasets.fetch_reuters()
    single = reuters.take(
        id_
        for id_, own in zip(reuters.ids, reuters.labels, strict=True)
        if len(own) == 1
    )
    corpus = enlarged(single, times)
    ours = measured(lambda: cs.audit(corpus, random_state=0), 5)
    from benchmarks import peers

    def recipe():
        labels = np.unique(corpus.labels, return_inverse=True)[1].ravel()
        vectors = TfidfTransformer(sublinear_tf=True).fit_transform(corpus.counts)
        return peers.cleanlab(vectors, labels)

    peer = timed(recipe, 5)
    return row(
        "`audit`, Reuters, one label a story",
        len(corpus),
        ours,
        f"cleanlab {peer:.3g} s",
        f"{peer / ours[0]:.1f}×",
        "2×",
    )


def generated_audit(times):
    corpus = problems.generated(10_000 * times, 680 * times)
    return measured(lambda: cs.audit(corpus, random_state=0))


def generated_lines():
    corpus = problems.generated(100_000, 6800)
    ours = measured(
        lambda: cs.PlaneClassifier("energy", "far", 0).fit(
            corpus.counts, corpus.indicator
        )
    )
    audit = timed(lambda: cs.audit(corpus, random_state=0))
    against = f"their `audit` {audit:.3g} s", f"{ours[0] / audit:.2f} of that", "1"
    return row("FAR, 6,800 generated categories", len(corpus), ours, *against)


def million():
    texts, labels = problems.generated_texts(1_000_000, 50)
    counting = timed(lambda: cs.Preprocessor().fit_transform(texts))
    corpus = cs.Corpus(texts, labels)
    ours = measured(lambda: cs.audit(corpus, random_state=0))
    against = (
        f"counting their words {counting:.3g} s",
        f"{ours[0] / counting:.1f} of that",
    )
    return row("`audit`, short texts", len(corpus), ours, *against, "4, 6 GB")


def large_category(times):
    corpus = problems.generated(10_000 * times, 5)
    ours = measured(lambda: cs.random_starts(corpus, 100, random_state=0))
    how, target = (
        ("Gram rows on demand", "") if times == 1 else ("in batches", "60 s, 4 GB")
    )
    return row(f"100 starts, generated, {how}", len(corpus), ours, target=target)


def batches():
    earn = cs.datasets.fetch_reuters().train.category("earn")
    ours = measured(lambda: cs.random_starts(earn, 100, growth=0.04, random_state=0))
    exact, batched = (
        cs.random_starts(earn, 100, growth=growth, random_state=0)
        for growth in (0, 0.04)
    )
    least = min(
        stats.spearmanr(
            exact.search(i).entry_step, batched.search(i).entry_step
        ).statistic
        for i in range(100)
    )
    m = batched.steps[np.searchsorted(batched.steps, len(earn) // 10)]
    sizes = [
        "+".join(str(len(bunch)) for bunch in bundle.bunches(m))
        for bundle in (batched, exact)
    ]
    shared = min(
        np.isin(
            *(b.search(b.bunches(m)[i][0]).subset(m) for b in (batched, exact))
        ).mean()
        for i in (0, 1)
    )
    against = (
        f"exact: bunches at m = {m} of {sizes[0]} and {sizes[1]} runs; the two "
        f"largest share {shared:.0%} of their subsets"
    )
    return row(
        "100 starts on `earn`, in batches",
        len(earn),
        ours,
        against,
        f"least rank correlation {least:.4f}",
        "0.99",
    )


def eurlex(what):
    corpus = cs.datasets.fetch_eurlex()
    work = {
        "`audit`": lambda: cs.audit(corpus, random_state=0),
        "Best lines": lambda: cs.PlaneClassifier().fit(corpus.counts, corpus.indicator),
    }
    return row(f"{what}, 2,285 EUR-Lex descriptors", len(corpus), measured(work[what]))


def importing():
    """Time the import of all that needs no widgets, against that of scikit-learn."""
    paths = Path(cs.__file__).parent.rglob("*.py")
    sources = "".join(path.read_text() for path in paths)
    modules = sorted(set(re.findall(r"from (sklearn[\w.]*) import", sources)))
    names = "CommitteeClassifier, PlaneClassifier, Review, audit, datasets, embed, read"
    codes = f"from corpuscope import {names}", f"import {', '.join(modules)}"

    def seconds(code):
        return timed(lambda: subprocess.run([sys.executable, "-c", code], check=True))

    # The least of five can still be off by a sixth.
    ours, peer = np.min([list(map(seconds, codes)) for _ in range(20)], axis=0)
    return (
        "Importing all but the widgets",
        "",
        f"{ours:.3g} s",
        "",
        f"its scikit-learn modules {peer:.3g} s",
        f"{ours / peer:.2f} of that",
        "1.3",
    )


def forget_maps():
    """Empty their cache, so that a map is timed as at its first showing."""
    shutil.rmtree(cache_folder() / "maps", ignore_errors=True)


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def rows():
    for function, *arguments in (
        (search, "crude"),
        (search, "earn"),
        (far,),
        (counting,),
        (audit,),
        (large_category,),
    ):
        yield from (apart(function, times, *arguments) for times in (1, 10))
    yield apart(batches)
    small, large = (apart(generated_audit, times) for times in (1, 10))
    growth = (
        f"{large[0] / small[0]:.1f}× the time, {large[1] / small[1]:.1f}× the memory"
    )
    yield row("`audit`, 680 generated categories", 10_000, small)
    yield row(
        "`audit`, 6,800 generated categories",
        100_000,
        large,
        "the row above",
        growth,
        "15×, 12×, 4 GB",
    )
    yield apart(million)
    yield apart(generated_lines)
    yield from (apart(eurlex, what) for what in ("`audit`", "Best lines"))
    yield importing()
