"""Several columns at once, reference tables, and rules that read earlier rows."""

import itertools

import pytest

SPLIT = (
    "name,first,middle,last\n"
    "Ada King Lovelace,Ada,King,Lovelace\nAlan Turing,Alan,,Turing\n"
    "Grace Murray Hopper,Grace,Murray,Hopper\nEmmy Noether,Emmy,,Noether\n"
    "John Warner Backus,John,Warner,Backus\n"
)
THREE = ["--column", "first", "--column", "middle", "--column", "last"]


def test_a_name_is_split_in_three_with_one_saved_file(ostend):
    table = SPLIT + "Edgar Frank Codd,,,\nKonrad Zuse\n"
    done = ostend("fill", *THREE, "--save", "rules.json", stdin=table, code=0)
    assert done.stdout == SPLIT + "Edgar Frank Codd,Edgar,Frank,Codd\nKonrad Zuse,Konrad,,Zuse\n"
    again = ostend("run", "rules.json", stdin="id,name\n7,Niklaus Emil Wirth\n", code=0)
    assert again.stdout == "id,name,first,middle,last\n7,Niklaus Emil Wirth,Niklaus,Emil,Wirth\n"

    answer = ostend.json("run", "rules.json", stdin="id,name\n7,Niklaus Emil Wirth\n")
    assert [column["column"] for column in answer["columns"]] == ["first", "middle", "last"]
    assert {row["column"]: row["value"] for row in answer["rows"]}["middle"] == "Emil"


def test_a_column_without_a_rule_does_not_hold_up_the_others(ostend):
    table = "town,up,code\nOslo,OSLO,QX\nLima,LIMA,RT\nBern,BERN,KK\nKyiv,{},\n"
    fill = ["fill", "--column", "up", "--column", "code", "--review", "r.csv", "--save", "r.json"]
    done = ostend(*fill, stdin=table.format(""), code=1)
    assert done.stdout == table.format("KYIV")
    assert "'code' got no guesses" in done.stderr
    assert [line["column to fill"] for line in ostend.lines_of("r.csv")] == ["code"]
    assert not (ostend.folder / "r.json").exists()


def test_a_rule_looks_values_up_and_holds_none_of_them(ostend):
    rows = "".join(f"K{number:05},owner{number * 7 % 1000}x\n" for number in range(20_000))
    ostend.write("owners.csv", "key,owner\n" + rows + "K00009,someone\n")
    table = "part,by\nK00001,owner7x\nK00200,owner400x\nK00031,owner217x\n"
    fill = ["fill", "--lookup", "owners.csv", "--save", "rule.json"]
    found = ostend.json(*fill, stdin=table + "K19999,\nK77777,\nK00009,\n")["rows"]
    assert found[0]["value"] == "owner993x"
    assert [row.get("doubt") for row in found] == [None, "unseen_key", "ambiguous_key"]

    assert "owner7x" not in ostend.read("rule.json")
    assert "owners" in ostend.error("run", "rule.json", stdin="part\nK00002\n")
    done = ostend("run", "rule.json", "--lookup", "owners.csv", stdin="part\nK00002\n", code=0)
    assert done.stdout == "part,by\nK00002,owner14x\n"
    assert "would overwrite" in ostend.error(*fill, "-o", "owners.csv", stdin=table)


@pytest.mark.needs_speed
def test_a_running_total_is_the_same_on_any_number_of_threads(ostend):
    amounts = [number * 7919 % 883 + 11 for number in range(40_000)]
    rows = list(zip(amounts, itertools.accumulate(amounts), strict=True))

    def table(filled):
        lines = (f"{a},{total if at < filled else ''}\n" for at, (a, total) in enumerate(rows))
        return "amount,balance\n" + "".join(lines)

    for threads in (1, 4):
        fill = ["fill", "--threads", threads, "--guess", "--save", "rule.json"]
        assert ostend(*fill, stdin=table(5), code=0).stdout == table(len(rows))
    again = ostend("run", "rule.json", "--guess", stdin="amount\n120\n345\n", code=0)
    assert again.stdout == "amount,balance\n120,120\n345,465\n"


def test_a_running_total_is_no_lookup_of_amounts_that_recur(ostend):
    table = "amount,balance\n20,20\n6,26\n9,35\n4,39\n6,\n20,\n"
    assert ostend("fill", "--guess", stdin=table).stdout.endswith("6,45\n20,65\n")


def test_the_last_digit_of_a_running_total_is_no_check_digit(ostend):
    codes = ["4417083", "9025561", "7730194", "5186402", "3359817", "6601275"]
    weights = [214, 367, 158, 423, 296, 331]
    checked = [code + digit for code, digit in zip(codes, "419", strict=False)]
    rows = itertools.zip_longest(codes, weights, checked, fillvalue="")
    table = "code,kg,checked\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    assert "running_total" not in str(ostend.json("fill", stdin=table)["program"])


def test_a_total_is_in_doubt_from_a_cell_that_is_no_number(ostend):
    table = "amount,balance\n17,17\n24,41\n31,72\n12,84\nn/a,\n3,\n"
    assert [row["sure"] for row in ostend.json("fill", stdin=table)["rows"]] == [False, False]


def test_rows_with_the_same_cells_may_have_different_answers(ostend):
    table = "amount,balance\n17,17\n240,257\n31,288\n50,\n50,\n12,\n"
    ostend.write("r.csv", "row,answer\n4,338\n5,388\n")
    for _ in range(2):
        done = ostend("fill", "--review", "r.csv", "--guess", stdin=table, code=0)
        assert done.stdout.endswith("50,338\n50,388\n12,400\n")
