"""Look inside a labelled text collection.

Only the names in `__init__.pyi`, with those of `datasets` and `figures`, are public.
"""

from importlib import import_module

import lazy_loader

__version__ = "0.1.0"

# Names are imported at their first use. scikit-learn and the widgets take seconds to
# load, and a command that only starts a server needs neither.
_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# These import every computing layer, so that the first widget opens without that wait.
_METHODS = ("corpuscope.review.review", "corpuscope.category.labeller")


def __getattr__(name: str) -> object:
    if name in __all__:
        for module in _METHODS:
            import_module(module)
    return globals()[name] if name in globals() else _import(name)
