"""Exit code 0 means right: what is asked, what is withheld, and how a person answers."""

import csv
import io
import random

from terminal import Terminal

NAMES = "name,short\nAda Lovelace,A. Lovelace\nAlan Turing,A. Turing\nGrace Hopper,G. Hopper\n"
LONG_NAMES = "Mary Ann Evans,\nJohn Stuart Mill,\nEmmy Noether,\nCarl Friedrich Gauss,\n"
CAPITALS = "country,capital\nFrance,Paris\nJapan,Tokyo\nPeru,Lima\n"


def review_lines(ostend):
    return ostend.lines_of("review.csv")


def save_review(ostend, lines):
    text = io.StringIO()
    writer = csv.DictWriter(text, lines[0].keys())
    writer.writeheader()
    writer.writerows(lines)
    ostend.write("review.csv", text.getvalue())


def answer_first(ostend, answer):
    lines = review_lines(ostend)
    line = next(line for line in lines if not line["answer"])
    line["answer"] = answer(int(line["row"])) if callable(answer) else answer
    save_review(ostend, lines)


def fill(ostend, *more, **checks):
    return ostend("fill", "t.csv", "--review", "review.csv", *more, **checks)


def test_every_row_has_a_confidence_and_the_sure_ones_have_the_most(ostend):
    rows = ostend.json("fill", stdin=NAMES + LONG_NAMES + "Plato,\n12 345,\n")["rows"]
    sure, doubtful = ([r["confidence"] for r in rows if r["sure"] == s] for s in (True, False))
    assert 0 <= min(doubtful) <= max(doubtful) < 0.9 <= min(sure) <= max(sure) <= 1


def test_a_rule_that_only_spells_out_its_examples_is_not_shown_or_saved(ostend):
    table = CAPITALS + "Chad,\nCuba,\nSri Lanka,\n"
    answer = ostend.json("fill", "--save", "rule.json", stdin=table)
    assert (answer["status"], answer["program"]) == ("limit", None)
    assert {(row["value"], row["confidence"]) for row in answer["rows"]} == {(None, 0)}
    assert list(ostend.folder.iterdir()) == []
    message = ostend("fill", stdin=table, code=1).stderr
    assert "does not come from its inputs by any known rule" in message
    assert "would help most:\n  row 6 (line 7), country 'Sri Lanka'" in message


def test_without_a_rule_the_review_file_asks_and_answers_finish_the_table(ostend):
    ostend.write("t.csv", CAPITALS + "Chad,\nCuba,\n")
    for _ in range(2):
        assert fill(ostend, code=1).stdout == ""
        answer_first(ostend, {4: "Ndjamena", 5: "Havana"}.get)
    assert fill(ostend, code=0).stdout == CAPITALS + "Chad,Ndjamena\nCuba,Havana\n"


def test_the_first_question_is_the_one_that_settles_the_most(ostend):
    ostend.write("t.csv", NAMES + "Plato,\n" + LONG_NAMES * 5 + "Hans Peter Luhn,\n")
    fill(ostend, code=1)
    assert review_lines(ostend)[0]["name"].count(" ") == 2


def test_a_row_with_an_examples_own_inputs_is_not_asked_about(ostend):
    table = "age,band\n71,senior\n68,senior\n80,senior\n68,\n34,\n"
    rows = ostend.json("fill", stdin=table)["rows"]
    assert [row["sure"] for row in rows] == [True, False]


def test_a_whole_groups_guesses_are_accepted_at_once(ostend):
    ostend.write("t.csv", NAMES + LONG_NAMES + "Plato,\n")
    guessed = fill(ostend, "--guess").stdout
    lines = review_lines(ostend)
    next(line for line in lines if line["name"] == "John Stuart Mill")["answer"] = " (All)"
    save_review(ostend, lines)
    for _ in range(2):
        assert fill(ostend, code=1).stdout == guessed[: guessed.index("Plato")] + "Plato,\n"


def test_a_sure_row_is_corrected_by_its_number(ostend):
    ostend.write("t.csv", NAMES + "Kurt Gödel,\nWang Hao,\nEmmy Noether,\n")
    ostend.write("review.csv", "row,answer\n5,H. Wang\n")
    assert "Wang Hao,H. Wang\n" in fill(ostend, "--guess").stdout
    ostend.write("review.csv", "row,answer\n50,H. Wang\n")
    assert "review.csv:2: the table has no row 50" in fill(ostend, code=2).stderr


def test_an_answer_that_is_one_of_the_files_words_survives_rewriting(ostend):
    ostend.write("t.csv", CAPITALS + "Chad,\n")
    fill(ostend, code=1)
    answer_first(ostend, "\\(all)")
    for _ in range(2):
        assert fill(ostend, code=0).stdout.endswith("Chad,(all)\n")


def test_ask_accepts_a_group_and_corrects_any_row(ostend):
    ostend.write("t.csv", NAMES + LONG_NAMES + "Plato,\n")
    terminal = Terminal(ostend, "fill", "t.csv", "--ask")
    for keys in ["row 8: Plato\n", "all\n"]:
        terminal.expect("\n> ")
        terminal.type(keys)
    terminal.type("\x04")
    filled = terminal.finish()[1]
    assert ",\n" not in filled
    assert filled.endswith(" Gauss\nPlato,Plato\n")


def test_a_lone_example_of_another_case_is_a_question_and_no_typo(ostend):
    table = (
        NAMES + "Emmy Noether,E. Noether\nJohn Backus,J. Backus\nJane Doe,withheld\nKurt Gödel,\n"
    )
    ostend.write("t.csv", table)
    done = fill(ostend, "--guess", code=1)
    assert "a case of its own (#1) or a mistake?" in done.stderr
    lines = review_lines(ostend)
    next(line for line in lines if line["row"] == "6")["answer"] = "#1"
    save_review(ostend, lines)
    assert "disagree" not in fill(ostend, "--guess", code=0).stderr


def test_the_least_confident_row_is_checked_by_fill_and_run_alike(ostend):
    ostend.write("t.csv", NAMES + "Kurt Gödel,\nEmmy Noether,\nJo Wu,\n")
    strict = ["--set", "text.check=1", "--save", "rule.json"]
    rows = ostend.json("fill", "t.csv", *strict)["rows"]
    [checked] = [row for row in rows if not row["sure"]]
    assert checked["doubt"] == "spot_check"
    assert checked["confidence"] == min(row["confidence"] for row in rows)
    assert ostend.json("run", "rule.json", "t.csv")["rows"] == rows


def test_spot_checks_that_bear_the_rule_out_come_to_an_end(ostend):
    draw = random.Random(1)

    def word():
        return "".join(draw.choices("aeioulmnrst", k=draw.randint(2, 12))).title()

    names = [f"{word()} {word()}" for _ in range(300)]
    ostend.write("t.csv", NAMES + "".join(f"{name},\n" for name in names))
    check = ["fill", "t.csv", "--review", "review.csv", "--set", "text.check=0.9999"]
    answers = 0
    while ostend.json(*check)["doubts"]:
        answer_first(ostend, "#1")
        answers += 1
        assert answers < 16
    assert answers > 5


def test_the_most_unusual_filled_rows_are_shown(ostend):
    table = NAMES + "Emmy Noether,\nJo Wu,\nJohn Backus,\n"
    assert ostend.json("fill", "--set", "text.check=0", stdin=table)["unusual"][0]["row"] == 5
    assert (
        "least like the examples:\n  row 5 (line 6)"
        in ostend("fill", "--set", "text.check=0", stdin=table).stderr
    )


def test_next_month_a_category_that_a_constant_stood_for_is_doubted(ostend):
    rows = [f"{n}.50,retail,{f'{n}.50 net' if n < 14 else ''}\n" for n in range(11, 40)]
    ostend("fill", "--save", "rule.json", stdin="amount,channel,text\n" + "".join(rows))
    later = ostend.json("run", "rule.json", stdin="amount,channel\n12.50,retail\n13.50,export\n")
    assert [row["sure"] for row in later["rows"]] == [True, False]
    assert "'channel', which the rule does not read," in later["doubts"][0]["reason"]
    assert ostend.json("run", "rule.json", stdin="amount\n12.50\n")["rows"][0]["sure"]
