"""The audit and the consensus, kept beside a decisions file for the next visit."""

from contextlib import suppress
from dataclasses import fields
from functools import cache
from importlib.metadata import version
from itertools import starmap
from pathlib import Path
from typing import Any

from corpuscope.category.suggester import Suggestions
from corpuscope.corpus.corpus import as_corpus
from corpuscope.corpus.indexed import IndexedCorpus
from corpuscope.corpus.votes import Consensus
from corpuscope.findings.audit import audit
from corpuscope.findings.audit_result import AuditResult, Topic, Unlabelled
from corpuscope.findings.category_searches import CategorySearch
from corpuscope.findings.consensus import labelled_by, with_consensus
from corpuscope.findings.copies import Copies, Twins
from corpuscope.findings.evidence import Evidence, Margins
from corpuscope.findings.features import choose_features
from corpuscope.findings.finding import Finding
from corpuscope.findings.report import Report, report_of
from corpuscope.findings.wording import ReasonTerms
from corpuscope.utils.array_files import digest_of, load_arrays, save_arrays
from corpuscope.utils.progress import busy

_FOLDER = ".corpuscope-cache"


def kept_audit(corpus: IndexedCorpus, seed: int, decisions: Path | None) -> Report:
    """Return the audit that lies beside some decisions, or else run and keep one."""
    if decisions is None:
        return audit(as_corpus(corpus), random_state=seed)
    with busy("Looking for an earlier audit"):
        chances = corpus.consensus and corpus.consensus.chances
        path, key = _place(decisions, "audit"), _key(corpus, seed, chances)
        if (content := load_arrays(path, key)) is not None:
            return _report_from(corpus, seed, *content)
        report = audit(as_corpus(corpus), random_state=seed)
        _keep(path, key, _content_of(report))
    return report


def kept_consensus(corpus: IndexedCorpus, decisions: Path | None) -> IndexedCorpus:
    """Return `with_consensus`, from beside some decisions if it was kept there."""
    votes = corpus.votes
    if decisions is None or votes is None or corpus.consensus or corpus.by_consensus:
        return with_consensus(corpus)
    path, key = _place(decisions, "consensus"), _key(corpus)
    if (content := load_arrays(path, key)) is not None:
        labels, chances = content
        corpus.by_consensus = labelled_by(corpus, labels, Consensus(votes, chances))
    elif consensus := (weighed := with_consensus(corpus)).consensus:
        _keep(path, key, (weighed.labels, consensus.chances))
    return with_consensus(corpus)


def _place(decisions: Path, what: str) -> Path:
    return decisions.parent / _FOLDER / f"{decisions.name}.{what}.npz"


def _keep(path: Path, key: str, content: tuple[Any, ...]) -> None:
    with suppress(OSError):  # A failure only costs time.
        # It holds words of the texts, so it is for this user alone and not for Git.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        (path.parent / ".gitignore").write_text("*\n")
        save_arrays(path, key, content)


def _key(corpus: IndexedCorpus, *settings: Any) -> str:
    """Return a digest of all that a result can depend on."""
    columns = corpus.ids, corpus.titles, corpus.texts, corpus.labels, corpus.split
    reader = corpus.preprocessor and corpus.preprocessor.get_params()
    terms = (corpus.counts, corpus.idf, corpus.vocabulary) if corpus.has_terms else ()
    vectors = None if corpus.counted else corpus.matrix
    votes = _values_of(corpus.votes) if corpus.votes else ()
    return digest_of([_program(), *columns, reader, *terms, vectors, *votes, *settings])


@cache
def _program() -> str:
    """Return a digest of the code, which can change while its version does not."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    libraries = tuple(map(version, ("numpy", "scipy", "scikit-learn")))
    return digest_of([libraries, *(path.read_bytes() for path in sources)])


def _values_of(instance: Any) -> list[Any]:
    return [getattr(instance, field.name) for field in fields(instance)]


def _content_of(report: Report) -> tuple[Any, ...]:
    found = report.audit
    evidence = found.evidence
    searches, *margins = _values_of(evidence.margins)
    return (
        # Vectors would fill the disk, and are soon joined with their words again.
        evidence.units if found.corpus.counted else None,
        (list(searches.items()), margins, evidence.f1, evidence.scores),
        (found.unlabelled, found.copies, found.leaks, found.findings),
        (report.scores.to_numpy(), report.features),
    )


def _report_from(
    corpus: IndexedCorpus, seed: int, units: Any, judged: Any, found: Any, summary: Any
) -> Report:
    """Undo `_content_of`."""
    by_category, margins, f1, scores = judged
    searches = {category: CategorySearch(*own) for category, own in by_category}
    units = choose_features(corpus).units if units is None else units
    evidence = Evidence(units, Margins(searches, *margins), f1)
    evidence.scores = scores
    (rows, suggestions, topics), copies, leaks, findings = found
    result = AuditResult(
        corpus,
        seed,
        evidence,
        ReasonTerms(corpus, {category: own.core for category, own in searches.items()}),
        Unlabelled(rows, Suggestions(*suggestions), tuple(starmap(Topic, topics))),
        list(starmap(Copies, copies)),
        Twins(*leaks),
        tuple(starmap(Finding, findings)),
    )
    return report_of(result, *summary)
