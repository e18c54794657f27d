"""Turning texts into term counts, with each language's stop words and stemmer."""

import re
import tomllib
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from functools import cache
from importlib.resources import files
from itertools import count, islice
from typing import Any, Self

import numpy as np
import regex
import Stemmer
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from corpuscope.corpus.values import clean_texts
from corpuscope.utils.checks import check_integer, check_option
from corpuscope.utils.progress import busy, track
from corpuscope.utils.typing import Matrix

#: ISO 639-1 code of each language that is split into words.
CODES = {
    "afrikaans": "af", "arabic": "ar", "armenian": "hy", "basque": "eu",
    "bengali": "bn", "bulgarian": "bg", "catalan": "ca", "croatian": "hr",
    "czech": "cs", "danish": "da", "dutch": "nl", "english": "en", "esperanto": "eo",
    "estonian": "et", "finnish": "fi", "french": "fr", "galician": "gl", "german": "de",
    "greek": "el", "gujarati": "gu", "hausa": "ha", "hebrew": "he", "hindi": "hi",
    "hungarian": "hu", "indonesian": "id", "irish": "ga", "italian": "it",
    "korean": "ko", "latin": "la", "latvian": "lv", "lithuanian": "lt", "malay": "ms",
    "maltese": "mt", "marathi": "mr", "nepali": "ne", "norwegian": "no",
    "persian": "fa", "polish": "pl", "portuguese": "pt", "romanian": "ro",
    "russian": "ru", "serbian": "sr", "sesotho": "st", "slovak": "sk",
    "slovenian": "sl", "somali": "so", "spanish": "es", "swahili": "sw",
    "swedish": "sv", "tagalog": "tl", "tamil": "ta", "turkish": "tr", "ukrainian": "uk",
    "urdu": "ur", "vietnamese": "vi", "yiddish": "yi", "yoruba": "yo", "zulu": "zu",
}  # fmt: skip
#: Languages written without spaces: their code and the length of their n-grams.
_UNSPACED = {"chinese": ("zh", 2), "japanese": ("ja", 2), "thai": ("th", 3)}
#: The English name of each language, by its code.
LANGUAGES = {code: name for name, code in CODES.items()} | {
    code: name for name, (code, _) in _UNSPACED.items()
}


@cache
def stop_words_of(language: str) -> frozenset[str]:
    """Return the function words of a language; none if it has no list."""
    lists = files("corpuscope.corpus").joinpath("stop_words.toml").read_text("utf-8")
    return frozenset(tomllib.loads(lists).get(language, "").split())


def _stems_of(words: list[str], language: str) -> list[str]:
    """Stem words: by Porter in English, as the papers do, and else by Snowball."""
    algorithm = "porter" if language == "english" else language
    if algorithm not in Stemmer.algorithms():
        return words
    stems = Stemmer.Stemmer(algorithm, 0).stemWords(words)
    return [stem or word for stem, word in zip(stems, words, strict=True)]


_CHARACTER = regex.compile(r"\X")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def _fold_turkish(text: str) -> str:
    return _fold(text.replace("I", "ı").replace("İ", "i"))


class Preprocessor(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn texts into term counts.

    A word is a run of letters with their accents and combining marks. Words are
    lower-cased, stop words are dropped, and the rest are stemmed. Negations, such as
    "not" and "can't", are no stop words. This is a scikit-learn transformer, so it can
    be the first step of a pipeline.

    Parameters
    ----------
    language : str, default="english"
        A language's English name or two-letter code. Chinese, Japanese and Thai
        are cut into character n-grams.
    stop_words : "auto", collection of str or None, default="auto"
        The words to drop: the language's own, your list, or none.
    stem : bool, default=True
        Whether to stem: Porter for English, Snowball for other languages.
    max_words : int, optional
        Read only the first so many words of each text, stop words included.
    tokenizer : callable, optional
        Your own function from a text to its words.
    ngrams : int, optional
        Cut words into character n-grams of this length, in any language.

    Attributes
    ----------
    vocabulary_ : tuple of str
        The term of each column, in alphabetical order.
    spellings_ : tuple of str
        The most frequent word behind each term.
    """

    # "can't" stays whole, since its two parts are stop words and the negation would go.
    _word = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’](?<=[nN].)[tT]\b)?")
    _ascii_word = re.compile(r"[a-z]+(?:'(?<=n')t\b)?")

    def __init__(
        self,
        language: str = "english",
        stop_words: str | Collection[str] | None = "auto",
        stem: bool = True,
        max_words: int | None = None,
        *,
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        ngrams: int | None = None,
    ) -> None:
        self.language = language
        self.stop_words = stop_words
        self.stem = stem
        self.max_words = max_words
        self.tokenizer = tokenizer
        self.ngrams = ngrams

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        self.fit_transform(X)
        return self

    @busy("Counting words")
    def fit_transform(self, X: Iterable[str], y: object = None) -> Matrix:
        """Learn the vocabulary of the texts `X`, and return their counts."""
        by_word, words = self._count_words(X)
        terms = self._terms(words)
        spelling = {}
        for i in np.argsort(np.asarray(by_word.sum(axis=0)).ravel(), kind="stable"):
            spelling[terms[i]] = words[i]
        self._set_terms({term: spelling[term] for term in sorted(spelling) if term})
        return self._merge(by_word, terms)

    @busy("Counting words")
    def transform(self, X: Iterable[str]) -> Matrix:
        """Count the known terms in the texts `X`."""
        check_is_fitted(self)
        by_word, words = self._count_words(X)
        return self._merge(by_word, self._terms(words))

    def get_feature_names_out(self, input_features: object = None) -> Any:
        """Return the vocabulary as an array, for scikit-learn."""
        check_is_fitted(self)
        return np.array(self.vocabulary_, dtype=object)

    def _extended(self, other: Self) -> Self:
        """Return a copy that knows another's terms too, after its own."""
        spelling = dict(zip(self.vocabulary_, self.spellings_, strict=True))
        for term, word in zip(other.vocabulary_, other.spellings_, strict=True):
            spelling.setdefault(term, word)
        both = copy(self)
        both._set_terms(spelling)
        return both

    def _set_terms(self, spelling: dict[str, str]) -> None:
        self.vocabulary_ = tuple(spelling)
        self.spellings_ = tuple(spelling.values())
        self._column = {term: i for i, term in enumerate(self.vocabulary_)}

    def _locate(self, text: str) -> list[tuple[int, int, int]]:
        """Return the start, end and column of each counted word of a text."""
        spans = list(islice(self._spans(text), self.max_words))
        spelled = list({text[start:end] for start, end in spans})
        terms = self._terms(list(map(self._folding(), spelled)))
        column = dict(zip(spelled, map(self._column.get, terms), strict=True))
        return [
            (start, end, found)
            for start, end in spans
            if (found := column[text[start:end]]) is not None
        ]

    def _language(self) -> str:
        name = str(self.language).strip().lower()
        name = LANGUAGES.get(name, name)
        check_option("language", name, sorted(LANGUAGES.values()))
        return name

    def _ngrams(self) -> int | None:
        if self.ngrams is not None:
            return check_integer("ngrams", self.ngrams, 1)
        return _UNSPACED.get(self._language(), (None, None))[1]

    def _folding(self) -> Callable[[str], str]:
        return _fold_turkish if self._language() == "turkish" else _fold

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self.tokenizer is not None:
            lower = text.lower()
            at = 0
            haystack = lower if len(lower) == len(text) else text
            for word in self.tokenizer(text):
                if (start := haystack.find(word.lower(), at)) >= 0:
                    at = start + len(word)
                    yield start, at
            return
        n = self._ngrams()
        for match in self._word.finditer(text):
            if n is None or (match[0].isascii() and self.ngrams is None):
                yield match.span()
                continue
            edges = [c.start() for c in _CHARACTER.finditer(text, *match.span())]
            edges.append(match.end())
            yield from zip(edges, edges[n:] or edges[-1:], strict=False)

    def _splitter(self) -> Callable[[str], Iterable[str]]:
        """Choose the quickest way to the folded words of a text."""
        fold = self._folding()
        if (tokenizer := self.tokenizer) is not None:
            return lambda text: map(fold, tokenizer(text))
        if self._ngrams() is not None:
            return lambda text: (fold(text[a:b]) for a, b in self._spans(text))

        def split(text: str) -> Iterable[str]:
            text = fold(text)
            pattern = self._ascii_word if text.isascii() else self._word
            if self.max_words is None:
                return list(pattern.findall(text))
            return (match[0] for match in pattern.finditer(text))

        return split

    def _count_words(self, texts: Iterable[str]) -> tuple[Matrix, list[str]]:
        """Count words before stemming, so that each is stemmed only once.

        A row stores a one for each word, in the text's order.
        """
        if self.max_words is not None:
            check_integer("max_words", self.max_words, 1)
        texts = clean_texts(texts)
        split = self._splitter()
        number: dict[str, int] = defaultdict(count().__next__)
        columns = array("i")
        ends = [0]
        for text in track(texts, "Counting words", len(texts)):
            columns.extend(map(number.__getitem__, islice(split(text), self.max_words)))
            ends.append(len(columns))
        ones = np.ones(len(columns), dtype=np.int32)
        shape = (len(texts), len(number))
        return sparse.csr_matrix((ones, columns, ends), shape), list(number)

    def _terms(self, words: list[str]) -> list[str]:
        """Return the term of each word, and "" for a stop word."""
        language = self._language()
        given = self.stop_words
        if isinstance(given, str):
            if given != "auto":
                raise ValueError(
                    f'stop_words must be "auto", None or a list, not {given!r}.'
                )
            given = () if self._ngrams() else stop_words_of(language)
        stop = set(map(self._folding(), given or ()))
        stemmed = self.stem and not self._ngrams()
        terms = _stems_of(words, language) if stemmed else words
        return ["" if w in stop else t for w, t in zip(words, terms, strict=True)]

    def _merge(self, by_word: Matrix, terms: list[str]) -> Matrix:
        """Add up the columns of words that share a term."""
        column = np.array([self._column.get(term, -1) for term in terms], dtype=int)
        known = np.flatnonzero(column >= 0)
        to_term = sparse.csr_matrix(
            (np.ones(len(known), dtype=np.int32), (known, column[known])),
            shape=(len(terms), len(self.vocabulary_)),
        )
        counts = by_word @ to_term
        counts.sort_indices()
        return counts
