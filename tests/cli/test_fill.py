import csv
import io
import json
import resource
import subprocess

import pytest
from terminal import Terminal

NAMES = "name,short\nAda Lovelace,A. Lovelace\nAlan Turing,A. Turing\nGrace Hopper,G. Hopper\n"
DATES = "day,iso\n01/02/2024,2024-02-01\n03/03/2021,2021-03-03\n"
CODES = "code,kind\nred,stop\ngreen,go\nred,stop\ngreen,go\n"


def many_names(count):
    first, last = ["Ada", "Bruno", "Chloé", "Dmitri", "Eve"], ["Okafor", "Lind", "Moreau"]
    return [(first[i % 5], last[i % 3] + "abcdefg"[i % 7]) for i in range(count)]


def large_table(count, filled):
    return "id,name,short\n" + "".join(
        f"{i},{a} {b},{f'{a[0]}. {b}' if i < filled else ''}\n"
        for i, (a, b) in enumerate(many_names(count))
    )


def answer_review(ostend, answers, change=lambda row: row):
    rows = ostend.lines_of("review.csv")
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0].keys(), delimiter=";")
    writer.writeheader()
    writer.writerows(change(r | {"answer": answers.get(r["row"], r["answer"])}) for r in rows)
    ostend.write("review.csv", text.getvalue())


def test_fills_the_column_and_says_what_it_did(ostend):
    done = ostend("fill", stdin=NAMES + "Kurt Gödel,\n", code=0)
    assert done.stdout == NAMES + "Kurt Gödel,K. Gödel\n"
    assert "Fills 'short' from 'name': 1 row done." in done.stderr


def test_a_row_that_is_not_sure_stays_empty_unless_guessed(ostend):
    table = CODES + "amber,\nred,\n"
    done = ostend("fill", stdin=table, code=1)
    assert done.stdout == CODES + "amber,\nred,stop\n"
    assert "row 5 (line 6), code 'amber'" in done.stderr

    table = "day,iso\n03/03/2021,2021-03-03\n11/11/2020,2020-11-11\n04/05/2022,\n"
    assert ostend("fill", stdin=table, code=1).stdout == table
    guessed = ostend("fill", "--guess", stdin=table, code=0).stdout
    assert guessed.endswith(("2022-05-04\n", "2022-04-05\n"))


def test_json_has_every_row_to_fill_and_no_table(ostend):
    answer = ostend.json("fill", stdin=NAMES + "\n,\nKurt Gödel,\n")
    assert answer["status"] == "solved"
    assert answer["rows"] == [
        {"row": 4, "value": "", "confidence": 1, "sure": True},
        {"row": 5, "value": "K. Gödel", "confidence": pytest.approx(1, abs=0.1), "sure": True},
    ]


def test_examples_may_have_empty_outputs(ostend):
    table = "text,tag\nbuy #milk,milk\nsleep,\ncall #mum,mum\nrun,\nget #tea,\nrest,\n"
    rows = ostend.json("fill", "--examples", 4, stdin=table)["rows"]
    assert [(row["row"], row["value"] or "") for row in rows] == [(5, "tea"), (6, "")]


def test_a_space_is_an_output_among_the_first_rows(ostend):
    table = "pair,gap\na b, \nc-d,-\ne f, \ng+h,\n"
    assert ostend.json("fill", "--examples", 3, stdin=table)["rows"][0]["value"] == "+"


def test_a_result_that_would_be_a_formula_is_never_sure(ostend):
    table = "note,first\nab cd,ab\nefg h,efg\ni jk,i\n=1+1 x,\n"
    assert ostend("fill", "--review", "review.csv", stdin=table, code=1).stdout == table
    cells = [cell for row in csv.reader(io.StringIO(ostend.read("review.csv"))) for cell in row]
    assert "'=1+1 x" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_all_but_the_filled_cells_keep_their_bytes(ostend):
    before = (
        '\ufeffStaff list\r\n\r\nshort;"name";note\r\nA. Lovelace;Ada Lovelace;"a\r\nb"\r\n'
        'B. Pascal;"Blaise Pascal"; 007 \r\n\r\n;;\r\n{};Kurt Gödel;"say ""hi"""'
    )
    assert ostend("fill", stdin=before.format('""'), code=0).stdout == before.format("K. Gödel")


def test_ragged_rows_pass_through_unless_only_the_target_is_missing(ostend):
    done = ostend("fill", stdin=NAMES + "Kurt Gödel\nEmmy Noether,,extra\n", code=1)
    assert done.stdout == NAMES + "Kurt Gödel,K. Gödel\nEmmy Noether,,extra\n"
    assert "row 5 (line 6)" in done.stderr


def test_another_encoding_is_named_and_kept(ostend):
    table = (NAMES + "Kurt Gödel,\n").encode("cp1252")
    assert "--encoding" in ostend.error("fill", stdin=table)
    path = ostend.write("t.csv", table)
    ostend("fill", path, "--encoding", "windows-1252", "-o", path, code=0)
    assert path.read_bytes() == (NAMES + "Kurt Gödel,K. Gödel\n").encode("cp1252")


def test_the_column_is_found_beside_data_with_gaps(ostend):
    table = "up,a,b\nX,x,1\nY,y,\n,z,3\n,w,4\n"
    assert ostend.json("fill", stdin=table)["column"] == "up"
    message = ostend.error("fill", stdin="a,up,low\nXx,XX,xx\nYy,,\nZz,,\n")
    assert "'up'" in message
    assert "'low'" in message


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (NAMES + '"Kurt Gödel,\nEmmy Noether,\n', ":5: a quote opens"),
        ("a,a,b\nx,1,X\ny,2,Y\nz,3,\n", ":1: columns 1 and 2 are both named 'a'"),
        ("a,b\nx,X\n", "no column has both filled and empty cells"),
        ("PAR1\x15\x04", "Parquet file; fill it from Python"),
    ],
)
def test_bad_tables_are_refused_before_anything_is_written(ostend, table, message):
    done = ostend("fill", stdin=table, code=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_messages_escape_control_characters(ostend):
    done = ostend("fill", stdin=CODES + "\x1b[2Jamber,\n", code=1)
    assert "\x1b" not in done.stderr
    assert "\\x1b[2Jamber" in done.stderr


def test_a_mistyped_cell_is_listed_and_left(ostend):
    table = NAMES + "Emmy Noether,E. Noehter\nJohn Backus,J. Backus\nKurt Gödel,\n"
    done = ostend("fill", stdin=table)
    assert done.stdout == table[:-1] + "K. Gödel\n"
    assert "row 4 (line 5) has 'E. Noehter'; the rule gives 'E. Noether'" in done.stderr


def test_lines_give_a_line_each_and_calls_chain(ostend):
    first = ["fill", "--lines", "-e", "Ada Lovelace", "A. Lovelace"]
    short = ostend(*first, stdin="Alan Turing\n\nKurt Gödel", code=0).stdout
    assert short == "A. Turing\n\nK. Gödel\n"
    second = ["fill", "--lines", "-e", "A. Lovelace", "A. LOVELACE", "-e", "B. Li", "B. LI"]
    assert ostend(*second, stdin=short, code=0).stdout == "A. TURING\n\nK. GÖDEL\n"


def test_given_examples_append_a_column(ostend):
    table = "id,name\n1,Ada Lovelace\n2,Alan Turing\n"
    done = ostend("fill", "-e", "Ada Lovelace", "Ada", "--column", "first", "--guess", stdin=table)
    assert done.stdout == "id,name,first\n1,Ada Lovelace,Ada\n2,Alan Turing,Alan\n"


@pytest.mark.needs_speed
def test_a_given_example_is_no_typo_against_many_cells(ostend):
    table = large_table(200_000, 200_000) + "x,Hypatia,\n"
    given = ["-e", "Euclid", "Euclid", "-e", "Plato", "Plato", "--from", "name"]
    answer = ostend.json("fill", *given, "--column", "short", stdin=table)
    assert answer["counts"]["mismatched"] == 0
    assert answer["rows"][0]["value"] == "Hypatia"


@pytest.mark.needs_speed
def test_a_cell_far_down_still_teaches_the_rule(ostend):
    table = large_table(60_000, 60_000) + "a,Euclid,Euclid\nb,Plato,Plato\nc,Zeno,Zeno\nd,Hero,\n"
    assert ostend.json("fill", stdin=table)["rows"][0]["value"] == "Hero"


def test_threads_do_not_change_the_result(ostend):
    table = large_table(50_000, 3) + "x,Hypatia,\n"
    one, four = (ostend("fill", "--threads", count, stdin=table, code=1) for count in (1, 4))
    assert (one.stdout, one.stderr) == (four.stdout, four.stderr)
    assert one.stdout == large_table(50_000, 50_000) + "x,Hypatia,\n"


@pytest.mark.needs_speed
def test_review_answers_are_examples_and_are_kept(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\namber,\n")
    fill = ["fill", "t.csv", "--review", "review.csv"]
    ostend(*fill, code=1)
    answer_review(ostend, {"5": "wait"})
    assert ostend(*fill, code=1).stdout == CODES + "amber,wait\nblue,\namber,wait\n"
    answer_review(ostend, {"6": "(empty)"})
    for _ in range(2):
        assert ostend(*fill, code=0).stdout == CODES + "amber,wait\nblue,\namber,wait\n"


def test_inputs_that_a_spreadsheet_respelled_are_taken_from_the_table(ostend):
    table = "day,iso\n03/03/2021,2021-03-03\n11/11/2020,2020-11-11\n04/05/2022,\n06/07/2022,\n"
    fill = ["fill", ostend.write("t.csv", table), "--review", "review.csv"]
    ostend(*fill, code=1)
    answer_review(ostend, {"3": "2022-04-05"}, lambda row: row | {"day": "5/4/22"})
    assert ostend(*fill, code=0).stdout.endswith("04/05/2022,2022-04-05\n06/07/2022,2022-06-07\n")


def test_no_file_is_overwritten_by_mistake(ostend):
    ostend.write("t.csv", CODES + "amber,\n")
    ostend.write("other.csv", NAMES)
    assert "not a review file" in ostend.error("fill", "t.csv", "--review", "other.csv")
    for option in ("--review", "--save"):
        assert "would overwrite" in ostend.error("fill", "t.csv", option, "./t.csv")
    assert (ostend.read("t.csv"), ostend.read("other.csv")) == (CODES + "amber,\n", NAMES)


def test_ask_takes_answers_in_a_terminal(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\npink,\n")
    terminal = Terminal(ostend, "fill", "t.csv", "--ask")
    for row, keys in [("amber", "wait\n"), ("blue", "empty\n"), ("pink", "skip\n")]:
        assert row in terminal.expect("\n> ")
        terminal.type(keys)
    assert terminal.finish() == (1, CODES + "amber,wait\nblue,\npink,\n")


def test_ctrl_c_at_a_question_loses_no_answer(ostend):
    ostend.write("t.csv", CODES + "amber,\nblue,\n")
    terminal = Terminal(ostend, "fill", "t.csv", "--ask", "-o", "t.csv", "--review", "review.csv")
    terminal.expect("\n> ")
    terminal.type("wait\n")
    terminal.expect("\n> ")
    terminal.type("\x03")
    assert terminal.finish() == (130, "")
    assert ostend.read("t.csv") == CODES + "amber,wait\nblue,\n"
    assert ",wait\n" in ostend.read("review.csv")


def test_ask_without_a_terminal_exits_at_once(ostend):
    with ostend.start("fill", "--ask", stdin=subprocess.PIPE, start_new_session=True) as process:
        assert process.wait(timeout=60) == 2
        assert "needs a terminal" in process.stderr.read()


def test_a_saved_rule_finds_columns_by_name_and_holds_no_example(ostend):
    ostend("fill", "--save", "rule.json", stdin=NAMES + "Kurt Gödel,\n", code=0)
    assert not any(word in ostend.read("rule.json") for word in ("Lovelace", "Turing", "Gödel"))
    done = ostend("run", "rule.json", stdin="id;Name\n1;Emmy Noether\n2;Hypatia\n", code=1)
    assert done.stdout == "id;Name;short\n1;Emmy Noether;E. Noether\n2;Hypatia;\n"
    assert "there is no column 'name'" in ostend.error("run", "rule.json", stdin="a,b\n1,2\n")
    assert ostend("run", "rule.json", "--lines", stdin="Emmy Noether\n").stdout == "E. Noether\n"


def test_a_month_of_dates_in_the_other_order_is_caught(ostend):
    ostend("fill", "--save", "rule.json", stdin=DATES + "25/12/2023,\n", code=0)
    same = ostend("run", "rule.json", stdin="day\n04/05/2025\n30/05/2025\n", code=0)
    assert same.stdout == "day,iso\n04/05/2025,2025-05-04\n30/05/2025,2025-05-30\n"
    other = ostend("run", "rule.json", stdin="day\n05/04/2025\n05/30/2025\n", code=1)
    assert "05/04/2025,\n" in other.stdout


def test_writing_onto_the_input_keeps_permissions_and_links(ostend):
    path = ostend.write("t.csv", NAMES + "Kurt Gödel,\n")
    path.chmod(0o640)
    (ostend.folder / "link.csv").symlink_to("t.csv")
    ostend("fill", "link.csv", "-o", "link.csv", code=0)
    assert ostend.read("t.csv") == NAMES + "Kurt Gödel,K. Gödel\n"
    assert path.stat().st_mode & 0o777 == 0o640
    assert (ostend.folder / "link.csv").is_symlink()


def test_if_no_rule_fits_nothing_is_written(ostend):
    table = "a,b\nx,1\nx,2\ny,\n"
    done = ostend("fill", "-o", "out.csv", "--save", "rule.json", stdin=table, code=1)
    assert "standard input:3" in done.stderr
    assert list(ostend.folder.iterdir()) == []


def test_a_failed_write_leaves_the_old_file(ostend):
    table = large_table(20_000, 3)
    ostend.write("t.csv", table)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "cannot write" in ostend.error(
        "fill", "t.csv", "-o", "t.csv", preexec_fn=limit_file_size
    )
    assert ostend.read("t.csv") == table
    assert [path.name for path in ostend.folder.iterdir()] == ["t.csv"]


def test_learn_and_run_take_text(ostend):
    ostend.write("test.csv", "name,short\nKurt Gödel,K. Gödel\n")
    done = ostend("learn", "--test", "test.csv", "--json", stdin=NAMES, code=0)
    answer = json.loads(done.stdout)
    assert answer["test"] == {"correct": 1, "total": 1}
    ostend.write("rule.txt", answer["program"])
    assert ostend("run", "rule.txt", "--lines", stdin="Emmy Noether\n").stdout == "E. Noether\n"


def test_a_rule_in_its_notation_may_begin_with_a_bracket(ostend):
    ostend.write("rule.txt", '(x * 2).format("0")')
    assert ostend("run", "rule.txt", "--lines", stdin="21\n", code=0).stdout == "42\n"


def test_appending_to_the_table_while_it_is_read_stops(ostend):
    with (
        ostend.write("t.csv", large_table(50_000, 3)).open("a") as table,
        ostend.start("fill", "t.csv", stdout=table) as process,
    ):
        assert "changed while it was being read" in process.stderr.read()


def test_codes_that_repeat_are_looked_up_rather_than_fitted_by_chance(ostend):
    table = "size,code\nLarge,0\nMedium,1\n"
    assert ostend("fill", stdin=table + "Large,\nSmall,\n").stdout == table + "Large,0\nSmall,\n"


def test_spaces_after_separators_are_no_part_of_the_cells(ostend):
    head = 'name, town, short\n"Ada Lovelace", "London, UK", A. Lovelace\n'
    head += "Alan Turing, Hale, A. Turing\n"
    done = ostend(
        "fill", stdin=head + 'Kurt Gödel, "Wien, AT", \nEmmy Noether, Erlangen,\n', code=0
    )
    assert (
        done.stdout
        == head + 'Kurt Gödel, "Wien, AT", K. Gödel\nEmmy Noether, Erlangen, E. Noether\n'
    )


def test_an_answer_that_a_spreadsheet_respelled_is_refused_and_a_number_picks_one(ostend):
    ostend.write("t.csv", "day,iso\n03/03/2021,2021-03-03\n11/11/2020,2020-11-11\n04/05/2022,\n")
    ostend("fill", "t.csv", "--review", "r.csv", code=1)
    asked = ostend.read("r.csv").rstrip("\n")
    ostend.write("r.csv", asked + "5/4/2022\n")
    assert "r.csv:2: the answer '5/4/2022' may be" in ostend.error(
        "fill", "t.csv", "--review", "r.csv"
    )
    ostend.write("r.csv", asked + "44685\n")
    assert "may be '2022-05-04'" in ostend.error("fill", "t.csv", "--review", "r.csv")
    ostend.write("r.csv", asked + "#2\n")
    second = asked.split("#2 ")[1][:10]
    assert ostend("fill", "t.csv", "--review", "r.csv", code=0).stdout.endswith(f",{second}\n")
