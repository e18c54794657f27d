import sys
from types import SimpleNamespace

import pytest
from sklearn.feature_extraction.text import HashingVectorizer

import corpuscope as cs
from corpuscope.cli.main import main
from corpuscope.corpus.corpus import indexed
from corpuscope.explorers.python_code import source_of

pytestmark = pytest.mark.filterwarnings("ignore:Took")


class Model:
    """Stands for a sentence-transformers model, and notes what it was given."""

    def __init__(self, name="", asked=None):
        if name == "nobody/nothing":
            raise OSError("Not found.\nLong advice.")
        self.asked = [] if asked is None else asked

    def encode(self, texts):
        self.asked += texts
        return HashingVectorizer(n_features=32).transform(texts).toarray()


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """The texts that models which were loaded by name have encoded."""
    texts = []
    library = SimpleNamespace(SentenceTransformer=lambda name: Model(name, texts))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.setenv("CORPUSCOPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return texts


def test_reasons_name_words_and_the_corrected_copy_is_whole(topics, tmp_path):
    topics.to_frame().explode("labels").assign(who="ann").to_csv(tmp_path / "in.csv")
    corpus = cs.embed(cs.read(tmp_path / "in.csv"), model=Model())
    assert (corpus.vectors() == Model().encode(list(topics.texts))).all()
    assert set(corpus.meta.who) == {"ann"}
    review = cs.Review(corpus)
    assert review.next().reason[0].startswith("Reads like 'ant', not 'cod': ant")
    review.decisions.relabel("a0", "ant")
    review.decisions.corrected().write(tmp_path / "out.csv")
    before = (tmp_path / "in.csv").read_text()
    assert (tmp_path / "out.csv").read_text() == before.replace(",cod,", ",ant,", 1)
    groups = cs.describe_groups(corpus, cs.find_groups(corpus, random_state=0))
    assert all(groups.terms)


@pytest.mark.filterwarnings("ignore:1 document is empty")
def test_a_text_is_encoded_once_for_each_model(asked, tmp_path):
    first = cs.embed(cs.Corpus(["oil", " ", "corn", "oil"]), "some/model")
    assert not first.vectors()[1].any()
    again = cs.embed(cs.Corpus(["wheat", "corn"]), "some/model")
    assert asked == ["oil", "corn", "wheat"]
    assert (again.vectors()[1] == first.vectors()[2]).all()
    (tmp_path / "mine").mkdir()
    for weights in ("1", None, "22"):
        if weights:
            (tmp_path / "mine/weights").write_text(weights)
        cs.embed(cs.Corpus(["oil"]), model="mine")
    assert asked[3:] == ["oil", "oil"]


def test_a_damaged_cache_only_costs_time(asked, topics, tmp_path):
    vectors = cs.embed(topics, "some/model").vectors()
    next(tmp_path.glob("cache/vectors/*/cache.db")).write_text("not a database, " * 100)
    with pytest.warns(UserWarning, match="could not be cached"):
        assert (cs.embed(topics, "some/model").vectors() == vectors).all()


def test_the_command_and_a_notebook_name_the_model(asked, topics, capsys):
    topics.write("in.csv")
    assert main(["audit", "in.csv", "--embed", "some/model"]) == 0
    assert "Judged by the vectors beside" in capsys.readouterr().out
    assert main(["audit", "--embed", "in.csv"]) == 1
    assert "needs a FILE before it" in capsys.readouterr().err
    corpus = cs.embed(cs.read("in.csv"), model="some/model").train
    names = {}
    exec(code := source_of(indexed(corpus)), names)
    assert "cs.embed(corpus, model='some/model')" in code
    assert (names["corpus"].vectors() == corpus.vectors()).all()


def test_what_cannot_embed_says_why(asked, topics, embedded, tmp_path, monkeypatch):
    short = SimpleNamespace(encode=lambda texts: [[1.0]])
    for corpus, model, error, words in (
        (embedded, Model(), ValueError, "no texts"),
        (topics, 3, TypeError, "encode method"),
        (topics, short, ValueError, "1 vectors for 120 texts"),
        (topics, tmp_path / "absent", FileNotFoundError, "no model folder"),
        (topics, "nobody/nothing", OSError, r"\(Not found.\)"),
    ):
        with pytest.raises(error, match=words):
            cs.embed(corpus, model=model)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match="extra 'embed'"):
        cs.embed(topics, "some/model")
