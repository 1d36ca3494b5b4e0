import json
import os
import random
import string

import pytest
from terminal import Terminal

SEARCHES = ["auto", "brute", "astar", "metropolis", "vlns", "mcts", "genetic"]
ROBOT = "pos(w(1,1,2,1,0,3),w(3,3,2,2,0,3)).\n"


def string_fact(before, after):
    return f"pos(w(1,{len(before)},{list(before)}),w(_,{len(after)},{list(after)})).\n"


def hopeless_facts():
    """Each output is a random part of its input, so no search gets to the end."""
    draw = random.Random(1)
    inputs = ["".join(draw.choices(string.ascii_letters + " ", k=60)) for _ in range(12)]
    return "".join(string_fact(s, [c for c in s if draw.random() < 0.5]) for s in inputs)


def test_learn_save_and_run_on_facts(ostend):
    pairs = [("'it\\s", "it\\s"), ('"où', "où"), ("\tx y", "x y")]
    ostend.write("train.pl", "".join(string_fact(*pair) for pair in pairs))
    ostend.write("test.pl", string_fact("#new", "new") + string_fact("a", "b"))
    answer = ostend.json("learn", "train.pl", "--test", "test.pl", "--save", "p.json", code=0)
    assert (answer["status"], answer["program"], answer["cost"]) == ("solved", "[Drop]", 0)
    assert answer["train"] == {"correct": 3, "total": 3}
    assert answer["test"] == {"correct": 1, "total": 2}
    assert json.loads(ostend.read("p.json"))["version"] == 1
    assert ostend("run", "p.json", "test.pl", code=1).stdout == "new\n\n"


def test_a_string_program_runs_on_tables_and_lines(ostend):
    table = ostend.examples / "tokens" / "surname.csv"
    ostend("learn", table, "--domain", "string", "--save", "p.json", code=0)
    assert ostend("run", "p.json", "--lines", stdin="kurt gödel (1906)\n").stdout == "Gödel\n"
    done = ostend("run", "p.json", stdin="input\nemmy noether (1882)\neuclid\n", code=1)
    assert done.stdout == "input,output\nemmy noether (1882),Noether\neuclid,\n"
    assert "the program fails" in done.stderr


def test_standard_input_may_hold_facts_or_a_table(ostend):
    assert ostend.json("learn", stdin="% a comment\n" + ROBOT)["status"] == "solved"
    table = "output;input\nb;ab\nd;cd\n"
    assert ostend.json("learn", "-", "--domain", "string", stdin=table)["program"] == "[Drop]"


def test_facts_as_people_save_them(ostend):
    clean = ostend("learn", stdin=string_fact("a'b", "'b") * 2).stdout
    loose = "\ufeff\r\npos( w(1, 3, [a, '''', b]),\r\n  w(_, 2, ['\\'', '\\x62']) )  % two\r\n"
    assert ostend("learn", ostend.write("loose.pl", loose), code=0).stdout == clean


def test_trace_draws_each_step(ostend):
    grid = ostend("run", "[MoveRight, Grab]", "--trace", stdin="w(1,1,2,1,0,2).").stdout
    assert "0 start\nR o\n. .\n   1 MoveRight\n. &\n. .\n   2 Grab\n. @\n. .\n" in grid
    text = ostend("run", "[MoveRight, Drop]", "--trace", "--lines", stdin="añb\n").stdout
    assert [line.split()[-1] for line in text.splitlines()[1:]] == ["[a]ñb", "a[ñ]b", "a[b]", "ab"]


def test_an_impossible_example_is_named(ostend):
    ostend.write("t.csv", "input,output\n#a,a\n#b,x\n#c,c\n")
    done = ostend("learn", "t.csv", "--domain", "string", code=1)
    assert done.stdout == "[Drop]\n"
    assert "impossible" in done.stderr
    assert "t.csv:3: 'x' is not a subsequence of '#b'" in done.stderr


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_a_wrong_output_is_named_and_the_rest_are_learned(ostend, threads):
    ostend.write("test.csv", "input,output\nelm123,elm\nmaple5,maple\n")
    table = ostend.examples / "tokens" / "typo.csv"
    learn = ["learn", table, "--domain", "string", "--threads", threads, "--time", 30]
    answer = ostend.json(*learn, "--test", "test.csv", code=1)
    assert (answer["status"], answer["stop"]) == ("limit", "finished")
    assert (answer["train"]["correct"], answer["test"]["correct"]) == (7, 2)
    [note] = answer["notes"]
    assert note.startswith(f"{table}:6: set aside")
    assert note.endswith("gives 'ash'")


def test_a_program_that_does_not_fit_replaces_no_file(ostend):
    ostend.write("p.json", "precious")
    ostend("learn", "--evaluations", 100, "--save", "p.json", stdin=hopeless_facts(), code=1)
    assert ostend.read("p.json") == "precious"
    assert "would overwrite" in ostend.error("learn", ostend.write("r.pl", ROBOT), "--save", "r.pl")


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        (ROBOT + "pos(w(1,1,2,1,0,3),w(3,", "bad.pl:2: cut off"),
        ("pos(w(1,1,2,1,0,3),w(3,\n" + ROBOT, "bad.pl:1: cut off"),
        ("pos(w(1,2,['a','b", "bad.pl:1:16: this line is cut off"),
        (ROBOT + "pos(w(4,1,2,1,0,3),w(3,3,2,2,0,3)).", "bad.pl:2: in the input, the robot's x"),
        ("pos(w(1,1,2,1,1,3),w(3,3,2,2,0,3)).", "bad.pl:1: the robot holds a ball"),
        (ROBOT + string_fact("ab", "a"), "bad.pl:2: mixed domains"),
        ("pos(w(1,3,['a']),w(_,1,['a'])).", "bad.pl:1: in the input, the length"),
        ("pos(w(1,1,2,2,[0,0,0]),w(_,_,2,2,[0,0,0,0])).", "has 4 cells, but the list has 3"),
        ("pos(w(1,1,9000,9000,[]),w(_,_,9000,9000,[])).", "past the limit of 16,384 cells"),
        ("pos(w(1,2),w(1,2)).", "no domain has such a state"),
        ("", "bad.pl: there are no examples"),
    ],
)
def test_bad_facts_are_refused_with_file_line_and_cause(ostend, facts, message):
    ostend.write("bad.pl", facts)
    assert message in ostend.error("learn", "bad.pl")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "metropolis.alfa=1"], "did you mean 'metropolis.alpha'?"),
        (["--set", "astar.weight=2"], "astar.weight must be a number from 0 to 1"),
        (["--search", "sat"], "choose auto, brute"),
        (["--cost", "hamming"], "choose staged, manhattan or exact"),
        (["--time", "soon"], "time must be a number"),
        (["--memory", "1K"], "memory must be a size"),
        (["--domain", "pixel"], "these facts are of the robot domain"),
        (["--fast"], "--fast"),
    ],
)
def test_bad_options_are_refused(ostend, arguments, message):
    assert message in ostend.error("learn", *arguments, stdin=ROBOT)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("[MoveRight,\n Grap]", "p:2:2: unknown token 'Grap'"),
        ("[If(AtTop [Grab])]", "p:1:17: expected '['"),
        ("[" + "LoopWhile(AtTop [" * 5000, "past the limit of 200 levels"),
        ('{"format": "ostend-program", "version": 3, "kind": "tokens"}', "needs a newer ostend"),
        ('{"format": "ostend-program", "version": 1, "kind": "tokens"}', "is damaged"),
        ('{"format": "ostend-prog', "p:1:24: bad JSON"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_programs_are_refused(ostend, program, message):
    ostend.write("p", program)
    assert message in ostend.error("run", "p", stdin=ROBOT)


def test_a_terminal_shows_progress_and_ctrl_c_the_best_so_far(ostend):
    task = ostend.write("hard.pl", hopeless_facts())
    terminal = Terminal(ostend, "learn", task, "--time", 100, "--json")
    terminal.expect("candidates, best cost")
    terminal.type("\x03")
    code, output = terminal.finish()
    answer = json.loads(output)
    assert (code, answer["status"]) == (130, "interrupted")
    assert answer["program"].startswith("[")


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.weighs_memory
def test_memory_stays_within_the_limit(ostend, search):
    task = ostend.write("hard.pl", hopeless_facts())
    limits = ["--memory", "32M", "--evaluations", 1_000_000, "--time", 100, "--threads", 2]
    with ostend.start("learn", task, "--search", search, "--cost", "exact", *limits) as process:
        # The kernel's own peak would count this test's memory too, from before the exec.
        peak = 0
        while process.poll() is None:
            with open(f"/proc/{process.pid}/status") as status:
                peak = next((int(x.split()[1]) for x in status if x.startswith("VmHWM")), peak)
            os.sched_yield()
        assert "--evaluations limit" in process.stderr.read()
    assert 0 < peak <= 32 * 1024


def test_prolog_comments_and_directives_are_passed_over(ostend):
    fact = "pos(w(1,1,2,2,0,3),w(2,1,2,2,0,3))."
    facts = f"/* One\nstep. */\n:- dynamic pos/2.\n:- use_module('a.pl').\n{fact} /**/ % done"
    assert ostend("learn", stdin=facts, code=0).stdout == "[MoveRight]\n"
    assert ":6:1: a program has one output" in ostend.error(
        "learn", stdin=facts.replace(fact, fact + "\nneg")
    )


def test_a_run_that_misses_what_the_facts_expect_is_not_done(ostend):
    fact = "pos(w(1,1,2,2,0,3),w(2,1,2,2,0,3))."
    assert ostend.json("run", "[MoveRight]", stdin=fact, code=0)["status"] == "solved"
    assert ostend.json("run", "[MoveDown]", stdin=fact, code=1)["status"] == "limit"


def test_a_table_of_examples_may_end_in_separators_but_not_be_ragged(ostend):
    assert ostend("learn", stdin="a,b,\nxy,XY,\nuv,UV,\n", code=0).stdout == "a.upper()\n"
    assert ":4: this row has 3 fields" in ostend.error("learn", stdin="a,b\n1,2\n3,4\n5,6,7\n")


def test_no_option_is_silently_ignored(ostend):
    robot = ostend.examples / "tokens" / "robot.pl"
    assert "its value is empty" in ostend.error("learn", robot, "--save", "")
    assert "standard output has the answer" in ostend.error("learn", robot, "--save", "-")
    assert "no columns" in ostend.error("learn", robot, "--column", "x")
    assert "are for tables" in ostend.error("run", "[]", robot, "--review", "r.csv")
    idle = ["--search", "astar", "--set", "vlns.depth=3"]
    assert "vlns.depth has no effect" in ostend("learn", robot, *idle, code=0).stderr
    assert "vlns.depth has no effect" in ostend.error("compare", robot, *idle, "-o", "sweep")
