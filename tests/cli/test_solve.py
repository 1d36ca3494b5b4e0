"""`ostend solve`, and `ostend run` on what it saves."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest


def task(ostend, name):
    folder = ostend.examples / "sketches"
    hypers = folder / f"{name}.hypers.json"
    files = ["solve", folder / f"{name.split('-')[0]}.py", "--data", folder / f"{name}.data.json"]
    return files + (["--hypers", hypers] if hypers.exists() else [])


def test_the_least_size_is_found_below_one_that_has_no_answer(ostend):
    """Only an odd number of negations negates."""
    model = (
        "n = Hyper()\nx = Input(2)\ny = Output(2)\nunused = Param(2)\nbit = Var(2)[n + 1]\n"
        "@Runtime([2], 2)\ndef Not(a): return 1 - a\nbit[0].set_to(x)\n"
        "for at in range(n):\n    bit[at + 1].set_to(Not(bit[at]))\ny.set_to(bit[n])\n"
    )
    ostend.write("m.py", model)
    ostend.write("d.json", '[{"batch_name": "train", "instances": [{"x": 0, "y": 1}]}]')
    answer = ostend.json("solve", "m.py", "--data", "d.json", "--hyper", "n=5", "--minimize", "n")
    assert answer["least"] == {"name": "n", "value": 1, "proved": True}


def test_the_answer_is_on_standard_output_and_the_scores_beside_it(ostend):
    done = ostend(*task(ostend, "cipher"), code=0)
    assert done.stdout == "code = word[1] + 3\n"
    assert "train: 2 of 2 right\ntest: 1 of 1 right\n" in done.stderr


def test_json_names_every_param_pinned_ones_too(ostend):
    answer = ostend.json(*task(ostend, "blocks-dereference"), "--seed", 7, code=0)
    assert (answer["status"], answer["search"], answer["seed"]) == ("solved", "auto", 7)
    assert len(answer["params"]) == 7 * 4
    assert answer["params"]["if_zero_0"] == 0
    assert answer["train"] == {"correct": 6, "total": 6}
    assert answer["batches"]["test"]["total"] == 4


def test_an_impossible_task_exits_1_and_saves_nothing(ostend):
    arguments = [*task(ostend, "circuit-majority"), "--batch", "three-gates", "--save", "p.json"]
    answer = ostend.json(*arguments, code=1)
    assert answer["status"] == "impossible"
    assert answer["train"]["correct"] < 8
    assert list(ostend.folder.iterdir()) == []


def test_solutions_show_whether_the_examples_settle_the_program(ostend):
    loose = ostend.json(*task(ostend, "cipher"), "--batch", "one", "--solutions", 9, code=0)
    assert sorted(tuple(s.values()) for s in loose["solutions"]) == [(0, 1), (1, 3), (2, 10)]
    assert loose["all_solutions"]
    assert "the only answer" in ostend(*task(ostend, "cipher"), "--solutions", 2, code=0).stderr


def test_minimize_shows_each_answer_and_saves_the_least(ostend):
    arguments = [
        *task(ostend, "circuit-majority"),
        "--hyper",
        "numGates=5",
        "--minimize",
        "numGates",
    ]
    done = ostend(*arguments, "--save", "p.json", code=0)
    assert len(done.stdout.splitlines()) == 4
    assert done.stderr.index("numGates = 5 has") < done.stderr.index("numGates = 4 has")
    assert "numGates = 4 is the least: 3 is impossible" in done.stderr
    assert "8 of 8 right" in ostend("run", "p.json", arguments[3], code=0).stderr
    answer = ostend.json(*arguments, code=0)
    assert answer["least"] == {"name": "numGates", "value": 4, "proved": True}
    assert ostend.json(*arguments, "--hyper", "numGates=2", code=1)["least"] is None


def test_errors_names_the_examples_that_are_given_up(ostend):
    arguments = [*task(ostend, "automaton-noisy"), "--errors"]
    answer = ostend.json(*arguments, 4, code=0)
    assert answer["wrong"] == {"indices": [9, 22], "fewest": True}
    assert answer["train"] == {"correct": 29, "total": 31}
    assert answer["program"].startswith("state 0: accept, a -> 0")
    assert "gave up instances 10, 23" in ostend(*arguments, 4, code=0).stderr
    assert "with --errors" in ostend(*arguments[:-1], code=1).stderr
    assert "fit all but 1 example;" in ostend(*arguments, 1, code=1).stderr


def test_restarts_are_counted_and_traced(ostend):
    arguments = [*task(ostend, "parity"), "--search", "gradient", "--trace"]
    arguments += ["--set", "gradient.preset=plain", "--set", "gradient.restarts=40"]
    answer = ostend.json(*arguments)
    assert answer["restarts"] == {"solved": sum(r["solved"] for r in answer["trace"]), "total": 40}
    assert answer["evaluations"] == sum(restart["steps"] for restart in answer["trace"])
    rows = [line.split() for line in ostend(*arguments).stdout.splitlines()[:41]]
    assert rows[0][:4] == ["restart", "solved", "loss", "x_0"]
    assert any(row[1] == "no" and set(row[3:]) == {"0", "50", "100"} for row in rows)


def test_a_saved_sketch_runs_on_new_inputs(ostend):
    ostend(*task(ostend, "cipher"), "--save", "p.json", code=0)
    done = ostend("run", "p.json", stdin='{"word": [0, 25, 0]}', code=0)
    assert done.stdout == "instance 1\ncode = 2\n"
    answer = ostend.json("run", "p.json", stdin='[{"word": [0, 1, 0], "code": 5}]', code=1)
    assert answer["instances"][0]["outputs"] == {"code": 4}
    assert answer["test"] == {"correct": 0, "total": 1}


def test_run_leaves_out_a_batch_with_other_params(ostend):
    arguments = task(ostend, "circuit-majority")
    ostend(*arguments, "--save", "p.json", code=0)
    done = ostend("run", "p.json", arguments[3], code=0)
    assert "'three-gates' is left out" in done.stderr
    assert "8 of 8 right" in done.stderr


def test_a_model_of_the_dimacs_file_reads_back_as_the_answer(ostend):
    ostend(*task(ostend, "cipher"), "--emit", "dimacs", "-o", "f.cnf", code=0)
    solver = ["cadical", "-q", ostend.folder / "f.cnf"]
    true = set(subprocess.run(solver, capture_output=True, text=True, check=False).stdout.split())
    lines = [line.split() for line in ostend.read("f.cnf").splitlines()]
    chosen = {line[2]: line[3] for line in lines if line[:2] == ["c", "param"] and line[4] in true}
    assert chosen == {"position": "1", "key": "3"}


def test_z3_solves_the_smtlib_file(ostend):
    formula = ostend(*task(ostend, "turing-increment"), "--emit", "smtlib", code=0).stdout
    done = subprocess.run(["z3", "-in"], input=formula, capture_output=True, text=True, check=True)
    assert done.stdout == "sat\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--search", "astar"], "choose auto, sat"),
        (["--emit", "lp"], "dimacs or smtlib"),
        (["--emit", "dimacs", "--json"], "does not solve"),
        (["--trace", "--search", "sat"], "--search gradient"),
        (["--emit", "dimacs", "--errors", "1"], "does not solve"),
        (["--hyper", "n"], "NAME=VALUE"),
        (["--hyper", "n=1.5"], "a whole number"),
        (["--hyper", "n=1"], "no hyper 'n'"),
        (["--minimize", "n"], "no hyper 'n'"),
        (["--errors", "-1"], "a whole number"),
        (["--solutions", "0"], "from 1"),
        (["--batch", "tset"], "no batch 'tset'"),
        (["--save", "missing/p.json"], "cannot write"),
        (["--set", "gradient.preset=best"], "anneal, plain, terpret"),
    ],
)
def test_bad_usage_names_its_cause(ostend, arguments, cause):
    assert cause in ostend.error(*task(ostend, "cipher"), *arguments)


def test_an_input_is_never_overwritten(ostend):
    ostend.write("m.py", "p = Param(2)\n")
    ostend.error("solve", "m.py", "--save", "m.py")
    assert ostend.read("m.py") == "p = Param(2)\n"


def test_windows_files_and_standard_input_work(ostend):
    _, model, _, data = task(ostend, "cipher")
    text = "\ufeff" + model.read_text().replace("    ", "\t").replace("\n", "\r\n")
    stdin = "\ufeff" + data.read_text().replace("\n", "\r\n")
    answer = ostend.json("solve", ostend.write("m.py", text), "--data", "-", stdin=stdin)
    assert answer["params"] == {"position": 1, "key": 3}


def test_ctrl_c_shows_the_best_so_far(ostend):
    arguments = [*task(ostend, "circuit-majority"), "--batch", "three-gates", "--json"]
    process = ostend.start(*arguments, "--search", "chains", "--threads", "2")
    while len(os.listdir(Path("/proc") / str(process.pid) / "task")) < 2:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    answer = json.loads(process.communicate()[0])
    assert (process.returncode, answer["status"], len(answer["params"])) == (130, "interrupted", 12)


@pytest.mark.parametrize(
    ("data", "code", "remark"),
    [
        ('{"word": [2, 3], "code": 4}', 0, "gives no 'word_2', which is taken as 0"),
        ('{"word": [1, 2, 3]}', 0, "no instance gives an Output"),
        ('[{"name": "a", "instances": []}, {"instances": []}]', 2, 'needs a "batch_name"'),
        ('{"code": 1}\n{"code": 2}\n', 2, "put several values in one list"),
        ("{'code': None}", 2, "use json.dump"),
    ],
)
def test_data_that_may_not_be_what_was_meant_is_remarked_on(ostend, data, code, remark):
    model = ostend.examples / "sketches" / "cipher.py"
    assert remark in ostend("solve", model, "--data", "-", stdin=data, code=code).stderr
