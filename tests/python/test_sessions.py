import pickle

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pytest

import ostend

CODES = {
    "code": ["red", "green", "red", "green", "amber", "blue", "amber"],
    "kind": ["stop", "go", "stop", "go", None, None, None],
}
PEOPLE = {
    "name": ["Ada Lovelace", "Alan Turing", "Bo Li", "Emmy Noether"],
    "first": ["Ada", "Alan", "Bo", None],
    "last": ["Lovelace", "Turing", "Li", None],
}


def test_a_session_asks_and_takes_answers():
    session = ostend.Session(pl.DataFrame(CODES))
    question = session.questions()[0]
    assert (question.position, question.cells) == (4, {"code": "amber"})
    session.answer(question, "wait")
    session.answer(5, None)
    assert session.questions() == []
    assert session.frame()["kind"].to_list()[4:] == ["wait", None, "wait"]
    with pytest.raises(ostend.Error, match="no row"):
        session.answer(99, "x")


def test_fill_takes_answers_and_a_review_file(tmp_path):
    review = tmp_path / "r.csv"
    ostend.fill(pd.DataFrame(CODES), answers={4: "wait"}, review=review)
    assert ostend.fill(pd.DataFrame(CODES), review=review)["kind"][6] == "wait"


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_file_is_filled_in_place_and_its_rules_run_again(tmp_path, kind):
    path = tmp_path / f"t.{kind}"
    getattr(pl.DataFrame(PEOPLE), f"write_{kind}")(path)
    reports = ostend.fill(path, ["first", "last"], output=path)
    assert [report.complete for report in reports] == [True, True]
    assert getattr(pl, f"read_{kind}")(path).row(3) == ("Emmy Noether", "Emmy", "Noether")

    ostend.Rules([report.rule for report in reports]).save(tmp_path / "rules.json")
    filled = ostend.load(tmp_path / "rules.json").fill(pl.DataFrame({"name": ["Kurt Zuse"]}))
    assert filled.select("first", "last").row(0) == ("Kurt", "Zuse")


def test_a_reference_table_is_a_frame_or_a_file(tmp_path):
    owners = pl.DataFrame({"key": ["k1", "k2", "k3", "k4"], "owner": ["Wu", "Ng", "Oz", "Ek"]})
    rule = ostend.learn([("k1", "Wu"), ("k2", "Ng"), ("k3", "Oz")], lookup={"owners": owners})
    assert (rule("k4"), rule("k5")) == ("Ek", None)
    assert pickle.loads(pickle.dumps(rule))("k4") == "Ek"

    rule.save(tmp_path / "rule.json")
    owners.write_csv(tmp_path / "owners.csv")
    saved = ostend.load(tmp_path / "rule.json")
    with pytest.raises(ostend.Error, match="owners"):
        saved("k4")
    frame = dd.from_pandas(pd.DataFrame({"input": ["k4", "k1"]}), npartitions=2)
    filled = saved.fill(frame, lookup=tmp_path / "owners.csv").compute()
    assert filled["output"].tolist() == ["Ek", "Wu"]


def test_a_rule_on_earlier_rows_needs_the_whole_table():
    frame = pd.DataFrame({"paid": [17, 240, 31, 58, 12], "sum": [17, 257, 288, 346, None]})
    rule = ostend.learn(frame, "sum")
    assert rule.fill(frame, guess=True)["sum"].tolist()[-1] == 358
    for call in (lambda: rule(12), lambda: rule.fill(dd.from_pandas(frame, npartitions=2))):
        with pytest.raises(ostend.Error, match="whole table"):
            call()


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ("a;b,c\n1;2,3\n4;5,6\n", "both fit; give delimiter=$"),
        ("a,b\n1,2\n3,4\n", "give it as missing=$"),
    ],
)
def test_advice_names_keywords(tmp_path, table, advice):
    (tmp_path / "table.csv").write_text(table)
    with pytest.raises(ostend.Error, match=advice):
        ostend.fill(tmp_path / "table.csv")
    with pytest.raises(ostend.Error, match="is missing; give hypers="):
        ostend.solve("n = Hyper()\nx = Param(n)\n")
