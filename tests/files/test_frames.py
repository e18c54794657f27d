import io

import pandas as pd
import pytest

import corpuscope as cs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROWS = "007,The printer is jammed,hardware\n,,\n008,Reset my password,account\n, ,\n"


@pytest.fixture(params=["frame", "parquet", "jsonl"])
def by_way_of_pandas(request, tmp_path):
    def read(content, **names):
        frame = pd.read_csv(io.StringIO(content), dtype=str)
        path = tmp_path / f"a.{request.param}"
        if request.param == "frame":
            return cs.Corpus.from_frame(frame, **names)
        if request.param == "parquet":
            frame.to_parquet(path)
        else:
            frame.to_json(path, orient="records", lines=True)
        return cs.read(path, **names)

    return read


@pytest.mark.parametrize(
    ("header", "names"), [("id", {}), ("ticket_id", {}), ("key", {"id": "key"})]
)
def test_empty_rows_among_ids_are_passed_over(
    by_way_of_pandas, tmp_path, header, names
):
    corpus = by_way_of_pandas(f"{header},text,label\n{ROWS}", **names)
    assert corpus.ids == ("007", "008")
    assert "Passed over 2 empty rows." in corpus.notes
    decisions = cs.Decisions(corpus)
    decisions.relabel("008", "hardware")
    decisions.corrected().write(tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "007,The printer is jammed,hardware",
        "008,Reset my password,hardware",
    ]


def test_without_ids_an_empty_row_keeps_its_position(by_way_of_pandas):
    corpus = by_way_of_pandas("text,label\nPrinter jam,a\n,\nNew password,b\n")
    assert (corpus.ids, corpus.empty) == ((0, 1, 2), (1,))


def test_a_header_below_a_title_is_no_document(by_way_of_pandas):
    content = f"Tickets of March,,\n,,\nid,text,label\n{ROWS}"
    with pytest.raises(ValueError, match="its header in row 2: 'id', 'text', 'label'"):
        by_way_of_pandas(content)
    assert len(by_way_of_pandas(content, text="Unnamed: 1", labels="Unnamed: 2")) == 6
