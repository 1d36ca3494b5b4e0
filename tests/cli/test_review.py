"""Review files, as people and their spreadsheets treat them."""

import csv

import pytest
from terminal import Terminal

CODES = "code,kind\nred,stop\ngreen,go\nred,stop\ngreen,go\n"
FILL = ["fill", "t.csv", "--review", "r.csv"]


def save(ostend, lines):
    with open(ostend.folder / "r.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, lines[0].keys())
        writer.writeheader()
        writer.writerows(lines)


def answer(ostend, row, text, **more):
    lines = [dict.fromkeys(more, "") | line for line in ostend.lines_of("r.csv")]
    order = [name for name in lines[0] if name not in more] + list(more)
    for line in lines:
        if line["row"] == str(row):
            line |= {"answer": text, **more}
    save(ostend, [{name: line[name] for name in order} for line in lines])


def test_answers_stay_with_their_column(ostend):
    table = "code,kind,sign\nred,stop,x\ngreen,go,o\nred,stop,x\ngreen,go,o\namber,,\n"
    ostend.write("t.csv", table)
    ostend(*FILL, "--column", "kind", code=1)
    answer(ostend, 5, "wait")
    other = ostend(*FILL, "--column", "sign", "--from", "code", code=1)
    assert other.stdout == table
    assert "keeps 1 answer for 'kind'" in other.stderr
    assert ostend(*FILL, "--column", "kind", code=0).stdout.endswith("amber,wait,\n")
    both = ostend(*FILL, "--column", "kind", "--column", "sign", code=1)
    assert both.stdout.endswith("amber,wait,\n")


def test_a_file_of_format_1_opens_but_not_for_another_column(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\n")
    old = (ostend.root / "tests/version-1/review.csv").read_bytes()
    ostend.write("r.csv", old)
    assert "for another column" in ostend.error(*FILL, "--column", "code")
    for _ in range(2):
        assert ostend(*FILL, code=0).stdout == CODES + "amber,wait\nblue,#4\n"


def test_garbled_candidates_are_never_chosen(ostend):
    ostend.write("t.csv", "name,last\nAda Byron,Byron\nBo Li,Li\nCy Wu,Wu\n=Kurt (x) Gödel,\n")
    ostend(*FILL, code=1)
    assert ostend.read("r.csv").startswith("\ufeff")
    answer(ostend, 4, "#1")
    ostend.write("r.csv", ostend.read("r.csv").encode().decode("cp1252"))
    assert "garbles" in ostend.error(*FILL)


def test_a_choice_that_is_not_there_is_refused_unless_meant_as_text(ostend):
    ostend.write("t.csv", CODES + "amber,\n")
    ostend(*FILL, code=1)
    answer(ostend, 5, "#4")
    assert "backslash" in ostend.error(*FILL)
    answer(ostend, 5, "\\#4")
    for _ in range(2):
        assert ostend(*FILL, code=0).stdout.endswith("amber,#4\n")


def test_a_persons_notes_are_kept_even_for_rows_that_are_settled(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\namber,\n")
    ostend(*FILL, code=1)
    answer(ostend, 7, "", by="Jo")
    answer(ostend, 6, "", by="ask Al")
    answer(ostend, 5, "wait", by="Mo")
    for _ in range(2):
        ostend(*FILL, code=1)
        notes = {line["row"]: line["by"] for line in ostend.lines_of("r.csv")}
        assert notes == {"5": "Mo", "6": "ask Al", "7": "Jo"}


def test_an_answer_that_is_saved_during_a_run_is_kept(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\n")
    terminal = Terminal(ostend, *FILL, "--ask")
    terminal.expect("\n> ")
    answer(ostend, 6, "swim")
    terminal.type("wait\n")
    terminal.expect("\n> ")
    terminal.type("\x04")
    terminal.finish()
    assert ostend(*FILL, code=0).stdout == CODES + "amber,wait\nblue,swim\n"


@pytest.mark.parametrize("zip_code", ["06103", "01105", "10211"])
def test_an_answer_with_more_zeros_than_a_candidate_is_taken_and_survives(ostend, zip_code):
    cell = f"at {int(zip_code)} (x)"
    ostend.write("t.csv", f"text,zip\nin 55401,55401\nby 94110,94110\nto 73301,73301\n{cell},\n")
    ostend.write("r.csv", f"row,candidates,answer\n4,#1 {int(zip_code)} | #2 (x),{zip_code}\n")
    assert ostend(*FILL).stdout.endswith(f",{zip_code}\n")
    as_numbers = lambda cell: str(int(cell)) if cell.isdigit() else cell  # noqa: E731
    save(ostend, [{k: as_numbers(v) for k, v in line.items()} for line in ostend.lines_of("r.csv")])
    assert ostend(*FILL).stdout.endswith(f",{zip_code}\n")


@pytest.mark.parametrize("cell", ["a;=1+1", "＝1+1", "a;\t+1", 'a;"=1+1', "a;'=1", "x\n@y"])
def test_no_separator_uncovers_a_formula(ostend, cell):
    quoted = '"' + cell.replace('"', '""') + '"'
    ostend.write("t.csv", CODES + quoted + ",\n")
    ostend(*FILL, code=1)
    with open(ostend.folder / "r.csv", newline="", encoding="utf-8") as file:
        parts = file.read().replace("\t", ";").replace("\n", ";").replace(",", ";").split(";")
    assert not any(part.lstrip('"').startswith(("=", "＝", "+", "@")) for part in parts)
    answer(ostend, 5, "odd")
    assert ostend(*FILL, code=0).stdout.endswith(",odd\n")
