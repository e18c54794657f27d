"""Corpora to try things on: one offline, two to fetch, and a synthetic one."""

from corpuscope.datasets.eurlex import fetch_eurlex
from corpuscope.datasets.reuters import fetch_reuters
from corpuscope.datasets.scipy_docs import load_scipy_docs
from corpuscope.datasets.zipf import make_zipf

__all__ = ["fetch_eurlex", "fetch_reuters", "load_scipy_docs", "make_zipf"]
