"""Look inside a labelled text collection.

Only the names here, with those of `datasets` and `figures`, are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corpuscope import datasets
from corpuscope.category.classifier import PlaneClassifier
from corpuscope.category.presence import term_weights
from corpuscope.category.scores import evaluate
from corpuscope.corpus.corpus import Corpus
from corpuscope.corpus.embedding import embed
from corpuscope.corpus.preprocess import Preprocessor
from corpuscope.corpus.reading import read
from corpuscope.findings.audit import audit
from corpuscope.profiles.classifiers import CommitteeClassifier, ProfileClassifier
from corpuscope.review.decisions import Decisions
from corpuscope.review.review import Review
from corpuscope.search.forward import forward_search, random_starts
from corpuscope.search.groups import describe_groups, find_groups
from corpuscope.search.outliers import envelopes, find_outliers

if TYPE_CHECKING:
    from corpuscope import figures
    from corpuscope.explorers.category import CategorySpaceExplorer
    from corpuscope.explorers.game import Game
    from corpuscope.explorers.search import ForwardSearchExplorer
    from corpuscope.explorers.workbench import Workbench, explore
    from corpuscope.state.selection import Selection

__version__ = "0.1.0"
__all__ = [
    "CategorySpaceExplorer",
    "CommitteeClassifier",
    "Corpus",
    "Decisions",
    "ForwardSearchExplorer",
    "Game",
    "PlaneClassifier",
    "Preprocessor",
    "ProfileClassifier",
    "Review",
    "Selection",
    "Workbench",
    "audit",
    "datasets",
    "describe_groups",
    "embed",
    "envelopes",
    "evaluate",
    "explore",
    "figures",
    "find_groups",
    "find_outliers",
    "forward_search",
    "random_starts",
    "read",
    "term_weights",
]

# Widgets and matplotlib are slow to import, so they wait for their first use.
_LAZY = {
    "CategorySpaceExplorer": "explorers.category",
    "ForwardSearchExplorer": "explorers.search",
    "Game": "explorers.game",
    "Selection": "state.selection",
    "Workbench": "explorers.workbench",
    "explore": "explorers.workbench",
}


def __getattr__(name: str) -> Any:
    if name == "figures":
        return import_module("corpuscope.figures")
    if name in _LAZY:
        return getattr(import_module(f"corpuscope.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'corpuscope' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
