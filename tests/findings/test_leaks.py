import numpy as np
import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.findings.copies import find_twins
from corpuscope.findings.features import choose_features
from tests.conftest import texts_on
from tests.findings.test_page import read_page

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_hashing_finds_the_pairs_that_comparing_all_does(banking77):
    corpus = indexed(banking77.take(banking77.ids[::3]))
    words = choose_features(corpus).wordings[0]
    twins = find_twins(words, corpus.is_test)
    cosines = (words[corpus.is_test] @ words[~corpus.is_test].T).data
    assert len(twins.rows) > 50
    assert twins.cosines == pytest.approx(
        np.sort(cosines[cosines >= 0.9])[::-1], abs=1e-5
    )


def test_reordered_words_leak_and_copies_on_one_side_do_not(tmp_path):
    texts = texts_on("ant", 20) + texts_on("bee", 20)
    texts += [" ".join(sorted(texts[0].split())), texts[1], texts[30]]
    split = ["test"] * 2 + ["train"] * 39 + ["test", "train"]
    labels = ["ant"] * 20 + ["bee"] * 20 + ["ant", "ant", "bee"]
    report = cs.audit(cs.Corpus(texts, labels, split=split), random_state=0)
    assert report.leaks.to_dict("records") == [
        {"test id": 0, "training id": 40, "similarity": 1}
    ]
    report.write(tmp_path / "a.html")
    for said in (repr(report), read_page(tmp_path / "a.html")[1]):
        assert "1 test document has a twin in training" in said


def test_a_text_that_recurs_very_often_gives_few_pairs_and_misses_no_copy():
    corpus = indexed(
        cs.Corpus(["thank you kindly"] * 2000, split=["train", "test"] * 1000)
    )
    twins = find_twins(corpus.units, corpus.is_test)
    assert len({*twins.rows, *twins.others}) == 2000
    assert len(twins.rows) < 20_000


def test_vectors_leak_too_and_no_split_has_no_leaks(embedded, shop_report):
    vectors = np.vstack([embedded.vectors(), embedded.vectors()[7] * 1.01])
    split = ["train"] * 120 + ["test"]
    corpus = cs.Corpus.from_matrix(vectors, [*embedded.labels, "ant"], split=split)
    assert cs.audit(corpus).leaks.iloc[:, :2].to_numpy().tolist() == [[120, 7]]
    assert shop_report.leaks.empty
