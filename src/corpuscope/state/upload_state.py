"""The upload that is open, with its review."""

import math
import os
import tempfile
import warnings
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any

import traitlets

from corpuscope.corpus.corpus import Corpus, as_corpus, indexed
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.read import read
from corpuscope.corpus.vote_columns import VoteOption
from corpuscope.datasets.scipy_docs import load_scipy_docs
from corpuscope.files.reading import read_table
from corpuscope.files.table import Reading
from corpuscope.findings.kept_results import kept_audit
from corpuscope.review.decisions import Decisions
from corpuscope.review.journal import Journal
from corpuscope.review.review import Review
from corpuscope.state import uploads
from corpuscope.state.uploads import Upload
from corpuscope.utils.checks import AmbiguityError, check_option
from corpuscope.utils.disk import is_journal

#: Those of `read`, and the language of its preprocessor.
OPTIONS = (
    "text", "labels", "id", "annotator", "votes", "header", "language", "sheet",
    "encoding", "label_separator",
)  # fmt: skip
_EXCLUDED = {
    "votes": ("labels", "annotator"),
    "labels": ("votes",),
    "annotator": ("votes",),
}


class UploadState(traitlets.HasTraits):
    """The open upload and its review, which ends before another upload opens."""

    upload = traitlets.Instance(Upload, allow_none=True)
    #: None while the upload cannot be read with its options.
    review = traitlets.Instance(Review, allow_none=True)
    #: Why the upload cannot be read.
    problem = traitlets.Unicode("")
    #: The headers of its table, as far as they are known.
    columns = traitlets.Tuple()

    def __init__(self, root: Path, reviewer: str | None) -> None:
        super().__init__()
        self.root = root
        #: The folder of the browser that was last heard from.
        self.browser: Path | None = None
        #: The option that would read the upload as votes, if it seems to hold some.
        self.vote_option: VoteOption = {}
        self._reviewer = reviewer

    @property
    def corpus(self) -> Corpus | None:
        """The documents under review, if there is one."""
        return (
            None if self.review is None else as_corpus(self.review.report.audit.corpus)
        )

    @property
    def owner(self) -> Path | None:
        """The folder of the browser that made the open upload, if a browser did."""
        if self.upload is None or self.upload.folder.parent == self.root:
            return None
        return self.upload.folder.parent

    @property
    def _is_ours(self) -> bool:
        """Whether an upload is open, and no other browser made it."""
        return self.upload is not None and self.owner in (None, self.browser)

    def resume(self, *places: Path | None) -> None:
        """Open the latest upload in some places, unless one of ours is open."""
        if not self._is_ours and (folders := uploads.folders_in(*places)):
            self.reopen(folders[0])

    def reopen(self, folder: Path) -> None:
        """Open an earlier upload."""
        self._open(Upload.load(folder))

    def receive(
        self, paths: list[Path], options: dict[str, Any], browser: Path | None
    ) -> None:
        """Keep and open some files. Any decisions among them join the review's."""
        journals = list(filter(is_journal, paths))
        if documents := [path for path in paths if path not in journals]:
            upload = uploads.store(documents, self.root, browser)
            self._open(_with_options(upload, options), journals)
            return
        self.resume(browser or self.root)
        if self.upload is None or not self._is_ours:
            raise ValueError(
                "These are decisions. Upload them together with the file that they "
                "are about."
            )
        self._open(self.upload, journals)

    def receive_example(self) -> None:
        """Open SciPy's docstrings, with one label spoiled."""
        spoiled = Decisions(load_scipy_docs())
        spoiled.relabel("linalg.eigvals", "ndimage")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "example.csv"
            spoiled.corrected().write(path)
            self.receive([path], {}, self.browser)

    def configure(self, **options: Any) -> None:
        """Read the open upload again, with some options changed. None unsets one.

        So does setting an option that does not go with it.
        """
        if self.upload is not None:
            for name in [name for name in _EXCLUDED if options.get(name)]:
                options = dict.fromkeys(_EXCLUDED[name]) | options
            self._open(_with_options(self.upload, options))

    def _open(self, upload: Upload, journals: list[Path] | None = None) -> None:
        upload = _migrated(upload)
        upload.save()
        for journal in journals or ():
            _append(journal, upload.decisions)
        self.vote_option = {}
        with self.hold_trait_notifications():
            self.review = None
            self.upload = upload
            self.problem = ""
        try:
            # The widgets show the notes on the file and on its decisions.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                corpus = _read(upload)
                decisions = Decisions(corpus, upload.decisions, reviewer=self._reviewer)
        except (ValueError, TypeError, OSError) as error:
            if isinstance(error, AmbiguityError):
                self.vote_option = error.vote_option
            self.columns = _columns_of(upload)
            self.problem = str(error).replace(f"{upload.folder}{os.sep}", "")
            return
        if (source := indexed(corpus).origin.source) is not None:
            self.vote_option = source.vote_option
        self.columns = _columns_of(upload, corpus)
        report = kept_audit(decisions.store.corpus, 0, upload.decisions)
        self.review = Review(corpus, report, decisions)


def _with_options(upload: Upload, changes: dict[str, Any]) -> Upload:
    for name in changes:
        check_option("option", name, OPTIONS)
    options = (upload.options | changes).items()
    return replace(upload, options={k: v for k, v in options if v is not None})


def _migrated(upload: Upload) -> Upload:
    """Give a record of version 1 the options under which its decisions were made.

    Version 1 implied an encoding or a column where `read` asks for one.
    """
    if upload.version > 1:
        return upload
    if upload.decisions.exists() and upload.decisions.stat().st_size:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            _, upload = _best_answered(upload)
    return replace(upload, version=uploads.VERSIONS[-1])


def _best_answered(upload: Upload) -> tuple[float, Upload]:
    """Choose the options that leave fewest decisions stale, and count those."""
    answers: list[dict[str, str]] = []
    try:
        return len(Decisions(_read(upload), upload.decisions).stale), upload
    except AmbiguityError as error:
        answers = [
            own for own in error.answers if own.keys().isdisjoint(upload.options)
        ]
    except (ValueError, TypeError, OSError):
        pass  # Opening the upload says what is wrong.
    tried = (_best_answered(_with_options(upload, answer)) for answer in answers)
    return min([(math.inf, upload), *tried], key=itemgetter(0))


def _read(upload: Upload) -> Corpus:
    options = dict(upload.options)
    preprocessor = Preprocessor(options.pop("language", "english"))
    return read(upload.paths, **options, preprocessor=preprocessor)


def _columns_of(upload: Upload, corpus: Corpus | None = None) -> tuple[str, ...]:
    """Return the headers, also of a table whose texts or labels are in doubt."""
    if corpus is not None and (source := indexed(corpus).origin.source) is not None:
        return tuple(map(str, source.table.frame.columns))
    given = upload.options.get
    reading = Reading(
        header=given("header"), encoding=given("encoding"), sheet=given("sheet")
    )
    with suppress(ValueError, OSError):
        table = read_table(upload.paths, reading)
        return tuple(map(str, table.frame.columns))
    return ()


def _append(journal: Path, kept: Path) -> None:
    """Add to one decisions file the records of another that it lacks."""
    target = Journal(kept)
    target.read_new()
    records = Journal(journal).read_new()
    if lacking := [own for own in records if own["batch"] not in target.batches]:
        target.append(lacking)
