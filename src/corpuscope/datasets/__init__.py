"""Corpora to try things on: one offline, three to fetch, and a synthetic one."""

from corpuscope.datasets.banking77 import fetch_banking77
from corpuscope.datasets.eurlex import fetch_eurlex
from corpuscope.datasets.reuters import fetch_reuters
from corpuscope.datasets.scipy_docs import load_scipy_docs
from corpuscope.datasets.zipf import make_zipf

__all__ = [
    "fetch_banking77",
    "fetch_eurlex",
    "fetch_reuters",
    "load_scipy_docs",
    "make_zipf",
]
