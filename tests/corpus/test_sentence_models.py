"""The real models. The frozen vectors are sentence-transformers' for the same texts."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from sklearn.preprocessing import normalize

import corpuscope as cs
from corpuscope.corpus import DEFAULT_MODEL, MULTILINGUAL, sentence_models
from corpuscope.corpus.embedding import MOST_CHARACTERS
from tests.conftest import unavailable

ENGLISH = [
    "I would like my money back.",
    "The harvest of wheat was poor this year.",
    "My train is late again.",
    "How do I get a refund?",
    "Farmers brought in little grain, since the summer was dry. " * 12,
]
TRANSLATED = [
    "Ich hätte gern mein Geld zurück.",
    "Урожай пшеницы в этом году был плохим.",
    "我的火车又晚点了。",
]
FROZEN = Path(__file__).with_name("sentence_vectors.npz")


def fetched(name):
    try:
        return sentence_models._fetch(sentence_models.RELEASES[name])
    except OSError as error:
        unavailable(str(error))


@pytest.fixture(scope="module")
def english():
    return fetched(DEFAULT_MODEL)


@pytest.fixture(autouse=True)
def _no_cached_vectors(monkeypatch, tmp_path):
    monkeypatch.setenv("CORPUSCOPE_CACHE", str(tmp_path / "cache"))


def vectors(texts, model=DEFAULT_MODEL):
    return cs.embed(cs.Corpus(texts), model).vectors()


def cosines(ours, name):
    return (ours * normalize(np.load(FROZEN)[name].astype(float))).sum(axis=1)


def test_the_default_agrees_with_sentence_transformers_offline(english, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    ours = vectors(ENGLISH)
    assert cosines(ours, "english").min() > 0.98
    assert np.argsort(ours @ ours[0])[-2] == 3


def test_the_multilingual_model_agrees_and_finds_translations():
    fetched(MULTILINGUAL)
    ours = vectors(ENGLISH[:3] + TRANSLATED, MULTILINGUAL)
    assert cosines(ours, "multilingual").min() > 0.999
    assert (ours[3:] @ ours[:3].T).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_folder_gives_a_text_the_same_vector_in_any_company(english, tmp_path):
    folder = shutil.copytree(english, tmp_path / "mine")
    assert (vectors(ENGLISH[:1], folder) == vectors(ENGLISH)[:1]).all()
    (folder / "onnx/model_quantized.onnx").write_text("cut short")
    with pytest.raises(OSError, match="Could not load the model in"):
        vectors(ENGLISH, folder)


def test_a_long_text_is_the_mean_of_its_pieces(english):
    oil, wheat = "oil price " * 127, "wheat harvest " * 127  # A full window each.
    both, *pieces = vectors([oil + wheat, oil, wheat])
    mean = np.average(pieces, axis=0, weights=[len(oil), len(wheat.strip())])
    assert both == pytest.approx(mean / np.linalg.norm(mean), abs=1e-6)


def test_what_lies_past_the_limit_is_named(english):
    start = ("incomprehensibly" + " " * 34) * (MOST_CHARACTERS // 50)
    with pytest.warns(UserWarning, match="first 20,000 characters of 1 longer text: 1"):
        ours = vectors([start, start + "wheat " * 300, "broken \ud800 text"])
    assert ours[0] == pytest.approx(ours[1], abs=1e-2)


def test_another_language_is_pointed_to_its_model(english):
    german = cs.Corpus(TRANSLATED[:1], preprocessor=cs.Preprocessor(language="de"))
    with pytest.warns(UserWarning, match=r"English, not German.*'multilingual'"):
        cs.embed(german)


def test_no_network_names_the_remedy(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(
        OSError, match=r"network once.*models--Xenova--all-MiniLM-L6-v2"
    ):
        vectors(ENGLISH)
