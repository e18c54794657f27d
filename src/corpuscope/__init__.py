"""Look inside a labelled text collection.

Only the names in `__init__.pyi`, with those of `datasets` and `figures`, are public.
"""

import lazy_loader

__version__ = "0.1.0"

# Each name is imported at its first use. scikit-learn and the widgets take seconds to
# load, and a command that only starts a server needs neither.
_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# The manual names result types by their paths, such as corpuscope.search.results.
_LAYERS_WITH_RESULTS = ("category", "findings", "review", "search")


def __getattr__(name: str) -> object:
    if name not in _LAYERS_WITH_RESULTS:
        return _import(name)
    for public in __all__:
        _import(public)
    return globals()[name]
