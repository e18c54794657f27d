"""Public sets of short texts. Four have a given label and a true one.

They are read from ``labels/`` in the folder that CORPUSCOPE_DATA names, and are
otherwise downloaded. docs/data.md has their credit and terms.
"""

import os
import zipfile
from pathlib import Path

import pandas as pd
import pooch

import corpuscope as cs
from corpuscope.utils.disk import cache_folder

_FOLDERS = {
    "noisy-ag-news": (
        "hhf-hd/NoisyAG-News/94f5e5b24d49a64c0128caf90247869f991bd7c0/dataset"
    ),
    "bugbang": "dksanyal/BugBang/a05e43f1b24618fd0bd72b8697688f5f6265e6c4",
    "hausa": (
        "uds-lsv/transfer-distant-transformer-african/"
        "a46ec8e90334c0fb8ee16a690af1aabf927be902/data/hausa_newsclass"
    ),
    "semeval-mixtral": (
        "liqinye/SiDyP/1a14b31afb779b5572c15fcba944a4f886a47c3c/"
        "datasets/llm/fewshot/mixtral822"
    ),
}


def _path(folder, name):
    path = Path(os.environ.get("CORPUSCOPE_DATA", ""), "labels", folder, name)
    if path.is_file():
        return path
    # The commit in the address pins the content.
    url = f"https://raw.githubusercontent.com/{_FOLDERS[folder]}/{name}"
    return pooch.retrieve(url, None, name, cache_folder() / folder)


def _table(texts, given, true):
    columns = {"text": texts, "given": given, "true": true}
    return pd.DataFrame(columns).astype(str).reset_index(drop=True)


def ag_news():
    """Return news labelled by the majority of three annotators."""
    rows = pd.read_csv(_path("noisy-ag-news", "samples10000valMed.csv"))
    return _table(rows["text"], rows["label"], rows["gt"])


def jira():
    """Return summaries of issues, which their reporters called a bug or not."""
    with zipfile.ZipFile(_path("bugbang", "datasets.zip")) as archive:
        names = sorted(name for name in archive.namelist() if "exp2/bug" in name)
        parts = [pd.read_csv(archive.open(name), encoding="latin-1") for name in names]
    rows = pd.concat(parts, ignore_index=True).dropna(subset="SUMMARY")
    rows = rows[rows[["TYPE", "CLASSIFIED"]].isin(["BUG", "NUG"]).all(axis=1)]
    return _table(rows["SUMMARY"], rows["TYPE"], rows["CLASSIFIED"])


def hausa():
    """Return headlines labelled by keyword rules."""
    given, true = (
        pd.read_csv(_path("hausa", name), sep="\t")
        for name in ("train_clean_noisy_labels.tsv", "train_clean.tsv")
    )
    return _table(true["news_title"], given["label"], true["label"])


def semeval():
    """Return sentences whose relation a language model named."""
    parts = [
        pd.read_csv(_path("semeval-mixtral", f"semeval_{part}.csv"))
        for part in ("train", "valid", "test")
    ]
    rows = pd.concat(parts, ignore_index=True).query("noisy_label >= 0")
    return _table(rows["original_sent"], rows["noisy_label"], rows["true_label"])


def banking77(*parts):
    """Return questions to a bank, with one label each: "train", "test" or both."""
    rows = cs.datasets.fetch_banking77().to_frame()
    rows = rows[rows.split.isin(parts)]
    return _table(rows.text, rows.labels.str[0], rows.labels.str[0])


REAL = {"AG News": ag_news, "Jira": jira, "Hausa": hausa, "SemEval": semeval}
ENGLISH = ("AG News", "Jira", "SemEval")
