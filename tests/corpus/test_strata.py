import pandas as pd
import pytest

import corpuscope as cs
from corpuscope.corpus.corpus import indexed
from corpuscope.corpus.strata import columns_of, strata_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
DAYS = pd.to_datetime(["2024-12-31", "2025-01-02", "2025-01-13", "2025-02-01"])
MONTHS = ["2024-12", "2025-01", "2025-01", "2025-02"]


def corpus_with(cells):
    frame = pd.DataFrame({"c": cells}).assign(text="oil", label="crude")
    return cs.Corpus.from_frame(frame, text="text", labels="label")


def grouped(corpus):
    strata = strata_of(indexed(corpus), "c")
    return [strata.values[code] for code in strata.codes]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%Y/%m/%d",
        "%d %b %Y",
        "%B %d, %Y",
        "%d/%m/%Y %H:%M",
        "%d/%m/%y",
        "%m/%d/%y %H:%M",
        "%d-%b-%y",
        "%b %Y",
    ],
)
def test_dates_give_months_however_a_file_spells_them(tmp_path, spelling):
    texts = ["oil", "gas", "tea", "tin"]
    frame = pd.DataFrame({"text": texts, "label": "raw", "c": DAYS.strftime(spelling)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert grouped(cs.read(tmp_path / "a.csv")) == MONTHS


@pytest.mark.parametrize(
    "cells", [DAYS, DAYS.date, DAYS.tz_localize("Asia/Tokyo"), DAYS.to_period("D")]
)
def test_typed_dates_give_months(cells):
    assert grouped(corpus_with(cells)) == MONTHS


def test_dates_that_read_two_ways_are_refused():
    with pytest.raises(ValueError, match="day or the month first"):
        grouped(corpus_with(["01/02/2025", "03/04/2025"]))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["Ann", "ann ", "Ann", None, " "],
            ["Ann", "Ann", "Ann", "(blank)", "(blank)"],
        ),
        ([10, 2, 10], [10, 2, 10]),
        ([True, False], [True, False]),
        ([["a", "b"], ["a"], "a"], ["a;b", "a", "a"]),
        (pd.Categorical(["b", "a", None]), ["b", "a", "(blank)"]),
        ([None, None], ["(blank)", "(blank)"]),
        (["2024", "2025"], ["2024", "2025"]),
        (["May", "June"], ["May", "June"]),
        (["1.2.3", "1.10.2"], ["1.2.3", "1.10.2"]),
        (pd.Categorical(list(range(30)) * 3), list(map(str, range(30))) * 3),
    ],
)
def test_other_values_stand_for_themselves(cells, expected):
    assert grouped(corpus_with(cells)) == expected


@pytest.mark.parametrize(
    ("header", "n_groups"),
    [
        *((measure, 5) for measure in ("age", "user_age", "paid", "Words", "VALID")),
        *((name, 30) for name in ("Annotator", "worker id", "WorkerId", "customerID")),
    ],
)
def test_whole_numbers_that_repeat_are_a_measure_unless_named_as_ids(header, n_groups):
    frame = pd.DataFrame({header: list(range(30)) * 3}).assign(
        text="oil", label="crude"
    )
    corpus = cs.Corpus.from_frame(frame, text="text", labels="label")
    assert len(strata_of(indexed(corpus), header).values) == n_groups


@pytest.mark.parametrize("spell", [float, str, lambda n: str(n).replace(".", ",")])
def test_a_measure_is_cut_into_fifths(spell):
    found = grouped(corpus_with([spell(n / 2) for n in range(20)]))
    assert found[::4] == ["0 to 1.5", "2 to 3.5", "4 to 5.5", "6 to 7.5", "8 to 9.5"]


@pytest.mark.parametrize(
    ("start", "step", "first"),
    [(0, 1 / 7, "0 to 0.429"), (1e9, 1, "1000000000 to 1000000003")],
)
def test_a_ranges_name_has_the_digits_that_it_needs(start, step, first):
    assert grouped(corpus_with([start + n * step for n in range(20)]))[0] == first


@pytest.mark.parametrize(
    "cells",
    [DAYS.to_pydatetime(), DAYS.strftime("%d/%m/%Y"), [n / 2 for n in range(20)]],
)
def test_a_stray_word_is_a_group_beside_the_months_or_ranges(cells):
    expected = ["n/a", "(blank)", *grouped(corpus_with(list(cells)))]
    assert grouped(corpus_with(["n/a", None, *cells])) == expected


def test_a_documents_columns_are_listed(shop):
    assert columns_of(indexed(shop), 3) == "annotator: cy; day: 2025-01-02"
