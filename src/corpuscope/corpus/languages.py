"""Languages, with their stop words and stemmers."""

import tomllib
from functools import cache
from importlib.resources import files

import Stemmer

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
UNSPACED = {"chinese": ("zh", 2), "japanese": ("ja", 2), "thai": ("th", 3)}
NAMES = {code: name for name, code in CODES.items()} | {
    code: name for name, (code, _) in UNSPACED.items()
}


@cache
def stop_words_of(language: str) -> frozenset[str]:
    """Return the function words of a language; none if it has no list."""
    lists = files("corpuscope.corpus").joinpath("stop_words.toml").read_text("utf-8")
    return frozenset(tomllib.loads(lists).get(language, "").split())


def stems_of(words: list[str], language: str) -> list[str]:
    """Stem words: by Porter in English, as the papers do, and else by Snowball."""
    algorithm = "porter" if language == "english" else language
    if algorithm not in Stemmer.algorithms():
        return words
    stems = Stemmer.Stemmer(algorithm, 0).stemWords(words)
    return [stem or word for stem, word in zip(stems, words, strict=True)]
