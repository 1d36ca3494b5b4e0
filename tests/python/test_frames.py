import dask.dataframe as dd
import narwhals as nw
import pandas as pd
import polars as pl
import pytest

import ostend

NAMES = ["Ada Lovelace", "Alan Turing", "Bo Li", "Kurt Gödel", "Hypatia", None]
SHORT = ["A. Lovelace", "A. Turing", "B. Li", None, None, None]
DAY_FIRST = [("25/12/2023", "2023-12-25"), ("01/02/2024", "2024-02-01")]

both = pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])


def cells(frame, column):
    return nw.from_native(frame)[column].to_arrow().to_pylist()


@both
def test_fill_returns_the_same_kind_of_frame_with_the_doubts_as_data(library):
    frame = library.DataFrame({"id": range(6), "name": NAMES, "short": SHORT})
    filled = ostend.fill(frame, "short")
    assert type(filled) is type(frame)
    assert cells(filled, "short") == [*SHORT[:3], "K. Gödel", None, None]
    assert [doubt is not None for doubt in cells(filled, "short_doubt")] == [0, 0, 0, 0, 1, 0]
    assert cells(filled, "id") == list(range(6))
    assert cells(frame, "short") == SHORT
    assert list(ostend.fill(filled, "short").columns) == list(filled.columns)


@both
def test_a_slice_and_a_frame_of_no_rows_work(library):
    rule = ostend.learn(library.DataFrame({"name": NAMES, "short": SHORT}), "short")
    frame = library.DataFrame({"name": NAMES})
    assert cells(rule.fill(frame[2:4]), "short") == ["B. Li", "K. Gödel"]
    assert cells(rule.fill(frame[:0]), "short") == []
    with pytest.raises(ostend.Error, match="there is no column 'name'; the header has 'x'"):
        rule.fill(library.DataFrame({"x": NAMES}))


@both
def test_numbers_stay_numbers(library):
    days = ["born 1815", "born 1912", "born 1906"]
    frame = library.DataFrame({"text": days, "year": [1815, 1912, None]})
    filled = ostend.fill(frame, "year")
    assert cells(filled, "year") == [1815, 1912, 1906]
    assert filled["year"].dtype == frame["year"].dtype


def test_pandas_keeps_its_index_and_takes_mixed_objects():
    codes = pd.Series([12, "7", 345, 6], dtype=object, index=list("wxyz"))
    frame = pd.DataFrame({"code": codes, "padded": ["00012", "00007", "00345", ""]})
    assert ostend.fill(frame)["padded"].to_dict()["z"] == "00006"


def test_a_mistyped_cell_is_marked_and_left():
    names = [*NAMES[:4], "Emmy Noether", "John Backus"]
    short = [*SHORT[:3], "K. Gödel", "E. Noehter", None]
    row = ostend.fill(pl.DataFrame({"name": names, "short": short})).row(4)
    assert row == ("Emmy Noether", "E. Noehter", "E. Noether", "mismatch")


def test_no_fit_is_an_exception_with_the_row():
    with pytest.raises(ostend.NoFitError, match="row 2"):
        ostend.fill(pl.DataFrame({"a": ["x", "x", "y"], "b": ["1", "2", None]}))


def test_a_rule_applies_to_a_dask_frame_and_sees_all_its_partitions():
    rule = ostend.learn(DAY_FIRST)

    def first_result(last_day):
        frame = pd.DataFrame({"input": ["04/05/2025"] * 9 + [last_day]})
        filled = rule.fill(dd.from_pandas(frame, npartitions=3))
        assert isinstance(filled, dd.DataFrame)
        return cells(filled.compute(), "output")[0]

    assert first_result("30/05/2025") == "2025-05-04"
    assert first_result("05/30/2025") is None


def test_long_integers_beside_a_doubt_keep_every_digit():
    codes = [1234567890123456789, 2234567890123456781, 3234567890123456783]
    frame = pd.DataFrame(
        {
            "text": [*(f"id {code}" for code in codes), "none"],
            "code": pd.array([*codes[:2], None, None], dtype="Int64"),
        }
    )
    filled = ostend.fill(frame)["code"]
    assert filled.dtype == "Int64" and filled.tolist() == [*codes, pd.NA]


def test_dates_stay_dates_and_other_columns_may_be_of_any_type():
    days = pd.to_datetime(["2024-03-14", "2021-11-25", "2019-07-30"])
    frame = pd.DataFrame(
        {
            "text": days.strftime("%d %B %Y"),
            "band": pd.cut([1, 5, 9], 2),
            "month": days.to_period("Y"),
            "day": days.where([True, True, False]),
        }
    )
    assert ostend.fill(frame, "day")["day"].tolist() == days.tolist()


def test_whole_floats_are_read_without_an_exponent():
    frame = pd.DataFrame({"phone": [14155550134, 12125550177, None], "out": [None] * 3})
    filled = ostend.Rule.parse("phone.right(4)").fill(frame, "out")
    assert filled["out"].tolist()[:2] == ["0134", "0177"]


def test_what_is_no_frame_or_no_cell_is_a_type_error():
    rule = ostend.Rule.parse("x.upper()")
    for call in (
        lambda: ostend.fill(pl.LazyFrame({"x": ["a"]})),
        lambda: rule.fill(pd.Series(["a"])),
        lambda: rule(["a", "b"]),
        lambda: rule(pd.Series(["a"])),
    ):
        with pytest.raises(TypeError, match="frame"):
            call()
