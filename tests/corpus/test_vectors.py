import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import corpuscope as cs
from corpuscope.category.labeller import Labeller
from corpuscope.corpus.corpus import indexed
from corpuscope.explorers.python_code import source_of
from tests.files.helpers import notes, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

VECTORS = [[0.5, -1e-5], [3.0, 2.0]]


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array])
def test_a_column_of_vectors_is_a_matrix(column):
    assert_allclose(cs.Corpus.from_matrix(column(VECTORS)).vectors(), VECTORS)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("cell", [list, np.array])
def test_a_files_column_of_vectors(tmp_path, suffix, cell):
    frame = pd.DataFrame(
        {"said": ["oil", "tea"], "label": "a", "v": map(cell, VECTORS)}
    )
    getattr(frame, f"to_{suffix}")(path := tmp_path / f"a.{suffix}", index=False)
    assert cs.read(path).texts == ("oil", "tea")
    corpus = cs.read(path, vectors="v")
    assert (corpus.kind, corpus.vocabulary) == ("vectors", ("oil", "tea"))
    assert_allclose(corpus.vectors(), VECTORS)
    write(corpus, {0: "b"}, tmp_path / f"b.{suffix}")
    assert cs.read(tmp_path / f"b.{suffix}").labels == (("b",), ("a",))


@pytest.mark.parametrize("second", [None, [1.0], "[1 ... 2]"])
def test_a_bad_vector_is_named(second):
    frame = pd.DataFrame({"v": [[1.0, 2.0], second]})
    with pytest.raises(ValueError, match="number 2 needs a vector of 2 numbers"):
        cs.Corpus.from_frame(frame, vectors="v")


def test_whole_numbers_are_a_guess_that_can_be_overruled():
    whole = [[1, 0], [0, 3]]
    guessed = cs.Corpus.from_matrix(whole)
    assert (guessed.kind, "Took the matrix for term counts" in notes(guessed)) == (
        "counts",
        True,
    )
    told = cs.Corpus.from_matrix(whole, kind="vectors")
    assert (told.kind, told.notes, told.vectors().tolist()) == ("vectors", (), whole)
    assert not cs.Corpus.from_matrix(whole, vocabulary="ab").notes
    assert "vocabulary unused" in notes(cs.Corpus.from_matrix(VECTORS, vocabulary="ab"))
    with pytest.raises(ValueError, match="whole numbers"):
        cs.Corpus.from_matrix(VECTORS, kind="counts")


@pytest.fixture(scope="module")
def quantised(embedded):
    return np.round(4 * (embedded.vectors() - embedded.vectors().min()))


def test_vectors_beside_texts_work_as_vectors_alone_do(topics, quantised):
    both = topics.with_vectors(quantised)
    alone = cs.Corpus.from_matrix(
        quantised, topics.labels, ids=topics.ids, kind="vectors"
    )
    assert (both.counts != topics.counts).nnz == 0
    assert (both.texts, both.kind, topics.kind) == (topics.texts, "vectors", "counts")
    outliers = (cs.find_outliers(own, random_state=0) for own in (both, alone))
    assert next(outliers).equals(next(outliers))
    with pytest.raises(ValueError, match="needs term counts"):
        cs.envelopes(both)
    with pytest.raises(ValueError, match="120 documents but 3 vectors"):
        topics.with_vectors(quantised[:3])


def test_a_labeller_does_not_take_whole_numbered_vectors_for_counts(topics, quantised):
    def places(vectors):
        labeller = Labeller(
            indexed(topics.with_vectors(vectors)), "evidence", {}, seed=0
        )
        assert len(labeller.predict(vectors)) == len(topics)
        return labeller.classifier.coordinates(vectors, 1)

    assert_allclose(places(quantised), places(quantised / 64))


def test_an_exported_notebook_makes_the_same_vectors(topics, quantised):
    frame = pd.DataFrame({"text": topics.texts, "v": list(quantised)})
    for corpus in (
        topics.train.with_vectors(quantised[:90]).category("bee"),
        cs.Corpus.from_matrix(quantised, kind="vectors"),
        cs.Corpus.from_frame(frame, vectors="v"),
    ):
        exec(source_of(indexed(corpus)), names := {})
        assert (names["corpus"].ids, names["corpus"].kind) == (corpus.ids, "vectors")
        assert_allclose(names["corpus"].vectors(), corpus.vectors())
