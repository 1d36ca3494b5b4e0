import datetime
import decimal
import uuid
import warnings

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


VALUES = [
    [42.0, 7.800000000000001, 1e-7, None],
    [True, False, None],
    [datetime.datetime(2024, 3, 14), datetime.datetime(2024, 3, 14, 9, 30, 0, 250000), None],
    [datetime.datetime(2024, 3, 14, tzinfo=datetime.timezone.utc)],
    [datetime.date(2024, 3, 14), None],
    [datetime.time(9, 30), datetime.time(0, 0, 1, 500), None],
    [datetime.timedelta(hours=30), datetime.timedelta(milliseconds=-250), None],
    [decimal.Decimal("1.50"), None],
]


@both
@pytest.mark.parametrize("values", VALUES, ids=lambda values: type(values[0]).__name__)
def test_a_cell_is_spelled_alike_alone_and_among_any_neighbours(library, values):
    rule = ostend.Rule.parse('"<" + x + ">"')

    def results(some):
        return cells(rule.fill(library.DataFrame({"x": some})), "output")

    alone = [value if value is None else rule(value) for value in values]
    assert [None if each == "<>" else each for each in results(values)] == alone
    assert results(values[:1]) == alone[:1]


MOMENTS = [
    datetime.datetime(2024, 3, 14, 9, 30),
    datetime.datetime(2021, 11, 25, 17, 5, 12),
    datetime.datetime(2019, 7, 30, 0, 45, 3),
    datetime.datetime(2020, 1, 2, 13, 0),
    datetime.datetime(2022, 6, 17),
]


@pytest.mark.parametrize(
    "frame_of",
    [
        pd.DataFrame,
        pl.DataFrame,
        lambda columns: pd.DataFrame(columns, dtype=object),
        lambda columns: pd.DataFrame(columns).astype({"at": "category"}),
    ],
    ids=["pandas", "polars", "objects", "categories"],
)
def test_midnight_among_other_times_is_a_time(frame_of):
    times = [moment.strftime("%H:%M") for moment in MOMENTS]
    frame = frame_of({"at": MOMENTS, "time": [*times[:4], None]})
    assert cells(ostend.fill(frame), "time") == times

    rule = ostend.learn(frame, "time")
    assert rule(MOMENTS[-1]) == "00:00"
    assert cells(rule.fill(frame_of({"at": MOMENTS[-1:]})), "time") == ["00:00"]
    assert rule(MOMENTS[-1].date()) is None
    assert ostend.learn(zip(MOMENTS, times, strict=True))(datetime.datetime(2030, 1, 1)) == "00:00"


def test_a_rule_for_dates_still_reads_midnight_as_a_date_among_other_times():
    days = pd.to_datetime([moment.date() for moment in MOMENTS])
    rule = ostend.learn(
        pd.DataFrame({"at": days, "name": "day " + days.strftime("%Y-%m-%d")}), "name"
    )
    assert rule(MOMENTS[-1]) == "day 2022-06-17"
    assert cells(rule.fill(pd.DataFrame({"at": MOMENTS})), "name")[-1] == "day 2022-06-17"


def test_noise_in_floats_spoils_no_rule_and_is_left_in_their_cells():
    prices = [2.6, 1.1, 0.7, 4.3]
    frame = pd.DataFrame({"price": prices, "triple": [3 * x for x in prices[:3]] + [None]})
    assert ostend.fill(frame, guess=True)["triple"].tolist() == [*frame["triple"][:3], 12.9]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["is true", "is false", "so true", "so false"], [True, False, True, False]),
        (
            ["14 March 2024", "25 May 2021", "30 July 2019", "17 June 2020"],
            [
                datetime.date(*day)
                for day in [(2024, 3, 14), (2021, 5, 25), (2019, 7, 30), (2020, 6, 17)]
            ],
        ),
        (
            ["$1.50", "$22.05", "$3.10", "$4.20"],
            [decimal.Decimal(text) for text in ("1.50", "22.05", "3.10", "4.20")],
        ),
    ],
)
def test_objects_keep_their_type_beside_columns_of_any_other(texts, values):
    frame = pd.DataFrame(
        {
            "text": texts,
            "tags": [["a"], ["b", "c"], [], None],
            "id": [uuid.UUID(int=7**number) for number in range(40, 44)],
            "out": pd.Series([*values[:3], None], dtype=object),
        }
    )
    filled = ostend.fill(frame, "out", guess=True)["out"].tolist()
    assert filled == values
    assert type(filled[3]) is type(values[3])


@both
def test_columns_of_the_users_own_are_never_taken_for_doubts(library):
    own = {"short_guess": ["mine"] * 6, "short_doubt": ["none at all"] * 6}
    with pytest.raises(ostend.Error, match="of its own named short_guess"):
        ostend.fill(library.DataFrame({"name": NAMES, "short": SHORT, **own}), "short")


@pytest.mark.parametrize(
    "table",
    [
        "text,tag\nbuy #milk,milk\nsleep,\ncall #mum,mum\nrun far,\nget #tea,tea\nrest,\n",
        "text,tag\nbuy #milk,milk\ncall #mum,mum\nget #tea,tea\nsee #dad,\n",
    ],
)
def test_blank_outputs_count_alike_in_a_file_and_in_a_frame(tmp_path, table):
    path = tmp_path / "t.csv"
    path.write_text(table)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        rules = ostend.learn(path), ostend.learn(pd.read_csv(path), "tag")
    for rule in rules:
        assert rule("see #dad") == "dad"
        assert rule("nap") == ("" if "sleep" in table else None)
