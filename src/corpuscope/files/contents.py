"""Which files of a folder are its documents, or the tables that hold them."""

import re
from pathlib import PurePosixPath

from corpuscope.files.folders import Folder
from corpuscope.files.formats import PLAIN_FILES, TABLE_FILES
from corpuscope.files.names import SPLITS, split_named_in
from corpuscope.files.raw import stem_of, suffix_of
from corpuscope.files.texts import is_text_file
from corpuscope.files.tools import fasttext, huggingface
from corpuscope.utils.checks import some

_PAPERWORK = re.compile(
    r"readme|licen[cs]e|copying|notice|citation|changelog|authors", re.IGNORECASE
)
#: What a review leaves beside its files, and what Hugging Face has cached.
_DERIVED = re.compile(r".*-(corrected|decisions|issues)\..*|cache-\w+\.arrow")
#: The most text files that are taken for notes on a table. Files named as splits are
#: surer to be the data, and often come in a repository with pages of its own.
_NOTES = 2
_NOTES_BESIDE_SPLITS = 20


def tables_among(folder: Folder) -> list[str]:
    """Return the tables to read, in order; none if the text files are the documents."""
    names = [name for name in folder.names if _may_hold_data(PurePosixPath(name).name)]
    tables = [name for name in names if suffix_of(name) in TABLE_FILES]
    texts = [name for name in names if is_text_file(name)]
    plain = [name for name in names if suffix_of(name) in PLAIN_FILES]
    if plain and _are_tables(folder, plain, texts):
        tables += plain
    elif _are_documents(texts, tables):
        return []
    if not any(PurePosixPath(name).name == "state.json" for name in folder.names):
        # Beside the splits lie other things, such as all their rows once more.
        tables = _splits(tables) or tables
    stems = [stem_of(name) for name in tables if name not in plain]
    if len(set(stems)) < len(stems):
        raise ValueError(
            f"{folder.path} seems to hold the same table in several formats: "
            f"{some(tables)}. Name the files to read."
        )
    order = {split: at for at, split in enumerate(SPLITS)}
    return sorted(tables, key=lambda name: order.get(split_named_in(name) or "", -1))


def _may_hold_data(name: str) -> bool:
    described = _PAPERWORK.match(name) or name in huggingface.SIDECARS
    return not (described or _DERIVED.fullmatch(name))


def _splits(names: list[str]) -> list[str]:
    return [name for name in names if split_named_in(name)]


def _are_documents(texts: list[str], tables: list[str]) -> bool:
    """Tell a corpus of text files from a few notes that lie beside its tables."""
    if len(_splits(tables)) > 1:
        return len(texts) > _NOTES_BESIDE_SPLITS
    return len(texts) > _NOTES or any("/" in name for name in texts)


def _are_tables(folder: Folder, plain: list[str], texts: list[str]) -> bool:
    """Tell plain files that hold many documents each from those that are one each."""
    if len({PurePosixPath(name).parent for name in plain + texts}) > 1:
        return False
    if len(plain) == 1 and folder.packed:  # Nobody zips a corpus of one document.
        return True
    # The words before the ending, and that ending, as in train.txt or cooking.valid.
    words = [re.split(r"[._-]", PurePosixPath(name).name.casefold()) for name in plain]
    if all(SPLITS.keys() & own[-3:] for own in words) and len(plain) <= len(SPLITS):
        return True
    return fasttext.is_fasttext(folder.read(plain[0]).decode("ascii", "replace"))
