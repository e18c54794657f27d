"""Languages, with their stop words and stemmers."""

import Stemmer
import stopwordsiso

#: ISO 639-1 code of each language that is split into words.
CODES = {
    "arabic": "ar", "armenian": "hy", "basque": "eu", "bulgarian": "bg",
    "catalan": "ca", "croatian": "hr", "czech": "cs", "danish": "da", "dutch": "nl",
    "english": "en", "esperanto": "eo", "estonian": "et", "finnish": "fi",
    "french": "fr", "german": "de", "greek": "el", "hindi": "hi", "hungarian": "hu",
    "indonesian": "id", "irish": "ga", "italian": "it", "latvian": "lv",
    "lithuanian": "lt", "maltese": "mt", "nepali": "ne", "norwegian": "no",
    "persian": "fa", "polish": "pl", "portuguese": "pt", "romanian": "ro",
    "russian": "ru", "serbian": "sr", "sesotho": "st", "slovak": "sk",
    "slovenian": "sl", "spanish": "es", "swedish": "sv", "tamil": "ta",
    "turkish": "tr", "yiddish": "yi",
}  # fmt: skip
#: Languages written without spaces: their code and the length of their n-grams.
UNSPACED = {"chinese": ("zh", 2), "japanese": ("ja", 2), "thai": ("th", 3)}
NAMES = {code: name for name, code in CODES.items()} | {
    code: name for name, (code, _) in UNSPACED.items()
}

# Function words only. The usual long lists drop topics too, such as "interest".
_ENGLISH = """
a an the this that these those some any each every either neither both all few more
most other another such no nor not only own same so than too very
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him
his himself she her hers herself it its itself they them their theirs themselves
what which who whom whose when where why how whether
am is are was were be been being have has had having do does did doing
will would shall should can cannot could may might must ought
and but if or because as until while although though unless since yet also however
of at by for with within without about against between among into onto through during
before after above below to from up down in out on off over under upon via per
again further then once here there thus just
s t d m ll re ve aren isn wasn weren hasn haven hadn doesn don didn wouldn shan
shouldn couldn mustn
"""


def stop_words_of(language: str) -> frozenset[str]:
    """Return the stop words of a language; none if there is no public list."""
    if language == "english":
        return frozenset(_ENGLISH.split())
    return frozenset(stopwordsiso.stopwords(CODES.get(language, "")))


def stems_of(words: list[str], language: str) -> list[str]:
    """Stem words: by Porter in English, as the papers do, and else by Snowball."""
    algorithm = "porter" if language == "english" else language
    if algorithm not in Stemmer.algorithms():
        return words
    stems = Stemmer.Stemmer(algorithm, 0).stemWords(words)
    return [stem or word for stem, word in zip(stems, words, strict=True)]
