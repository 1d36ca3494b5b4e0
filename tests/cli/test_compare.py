"""`ostend compare`: what it runs, what it records, and what it survives."""

import contextlib
import itertools
import json
import os
import pty
import random
import resource
import signal
import subprocess
import time

import pytest

ROBOT = "pos(w(1,1,2,2,0,3),w(3,3,1,3,0,3)).\n"
QUICK = ["--evaluations", 2000, "--set", "tokens.level=1"]
ENDLESS = ["pixel:20", "--cost", "exact", "--search", "vlns", "--time", 100]


def rows(ostend, folder="out"):
    return [json.loads(line) for line in ostend.read(f"{folder}/results.jsonl").splitlines()]


def timeless(runs):
    """All of the rows that replays, in a fixed order."""
    kept = [
        run | {"seconds": 0, "cpu_seconds": 0, "history": [point[1:] for point in run["history"]]}
        for run in runs
    ]
    return sorted(map(json.dumps, kept))


def write(ostend, name, content):
    (ostend.folder / name).parent.mkdir(parents=True, exist_ok=True)
    ostend.write(name, content)


def string_facts(*pairs):
    return "".join(f"pos(w(1,{len(a)},{list(a)}),w(_,{len(b)},{list(b)})).\n" for a, b in pairs)


def wait_for_bytes(process, path, count):
    while process.poll() is None and (not path.exists() or path.stat().st_size < count):
        time.sleep(0.0005)


def test_every_combination_is_run_once(ostend):
    sweep = ["robot:4:2", "--search", "brute,vlns", "--cost", "exact,staged", "--seeds", 2]
    sweep += ["--seed", 7, "--set", "vlns.depth=1,2", "--set", "vlns.depth=2.0,3"]
    ostend("compare", *sweep, *QUICK, "-o", "out", code=0)
    found = [
        (r["task"], r["search"], r["cost_function"], r["seed"], r["settings"]["vlns.depth"])
        for r in rows(ostend)
    ]
    tasks = ["robot:4#1", "robot:4#2"]
    wanted = itertools.product(tasks, ["brute", "vlns"], ["exact", "staged"], [7, 8], [1, 2, 3])
    assert sorted(found) == list(wanted)


def test_a_row_is_what_learn_answers(ostend):
    task = ostend.examples / "tokens" / "pixel.pl"
    options = [task, "--search", "metropolis", "--seed", 3, "--evaluations", 50000, "--threads", 1]
    answer = ostend.json("learn", *options)
    ostend("compare", *options, "-o", "out", code=0)
    [row] = rows(ostend)
    for field in ["status", "program", "evaluations", "cost", "train"]:
        assert row[field] == answer[field]
    assert row["size"] == 20
    assert row["pictures"]["goal"] == "#####\n..#..\n..#..\n..#..\n"
    costs = [cost for _, _, cost in row["history"]]
    assert costs == sorted(set(costs), reverse=True)
    assert costs[-1] == row["cost"]


def test_a_tree_like_the_thesis_repository_is_read_as_it_is(ostend):
    write(ostend, "clone/examples/robots/data/12-0-1.pl", ROBOT)
    write(ostend, "clone/examples/robots/background.pl", "move(A,B) :- step(A,B).")
    write(ostend, "clone/results/times.csv", "a,b\n1,2\n")
    strings = "clone/examples/strings/data"
    write(ostend, f"{strings}/train/1-4-1.pl", string_facts(("#ab", "ab")))
    write(ostend, f"{strings}/test/1-4-1.pl", string_facts(("#xyz", "xyz"), ("#q", "z")))
    ostend(
        "compare", "clone", "--search", "astar", "--cost", "staged,alignment", "-o", "out", code=0
    )
    found = {r["task"]: (r["size"], r["cost_function"], r["test_accuracy"]) for r in rows(ostend)}
    assert found == {
        "clone/examples/robots/data/12-0-1.pl": (12, "staged", None),
        f"{strings}/train/1-4-1.pl": (1, "alignment", 0.5),
    }


@pytest.mark.parametrize("domain", ["text", "string"])
def test_a_table_is_split_into_rows_to_learn_from_and_rows_to_test(ostend, domain):
    ostend.write("t.tsv", "word\tloud\nab\tAB\ncde\tCDE\nfghi\tFGHI\njk\tJK\nlm\twrong\n")
    sweep = ["t.tsv", "--examples", "2,3", "--search", "auto", "--domain", domain]
    ostend("compare", *sweep, "-o", "out", code=0)
    found = {r["task"]: (r["domain"], r["size"], r["test"]) for r in rows(ostend)}
    assert found == {
        "t.tsv#2": (domain, 2, {"correct": 2, "total": 3}),
        "t.tsv#3": (domain, 3, {"correct": 1, "total": 2}),
    }
    assert rows(ostend)[0]["example"] == {"input": "lm", "output": "LM", "right": False}


def test_sketches_find_their_models_and_each_kind_its_searches(ostend):
    sketches = ostend.examples / "sketches"
    tasks = [sketches / "cipher.py", sketches / "circuit-majority.data.json", "robot:3:1"]
    ostend("compare", *tasks, "--search", "sat,astar", "-o", "out", code=0)
    found = {os.path.basename(r["task"]): (r["search"], r["status"]) for r in rows(ostend)}
    assert found == {
        "cipher.data.json": ("sat", "solved"),
        "circuit-majority.data.json": ("sat", "solved"),
        "robot:3#1": ("astar", "solved"),
    }


def test_a_bad_task_is_recorded_and_can_be_mended(ostend):
    write(ostend, "tasks/good.pl", ROBOT)
    write(ostend, "tasks/bad.pl", ROBOT + "pos(w(1,1")
    write(ostend, "tasks/orphan.data.json", "[]")
    sweep = ["compare", "tasks", "--search", "brute", "-o", "out"]
    assert "tasks/bad.pl:2" in ostend(*sweep, code=1).stderr
    assert sorted(r["status"] for r in rows(ostend)) == ["error", "error", "solved"]
    ostend(*sweep, code=1)
    assert len(rows(ostend)) == 3

    ostend.write("tasks/bad.pl", ROBOT)
    answer = ostend.json(*sweep)
    assert (answer["runs"], answer["summary"][0]["tasks"]) == (3, 2)
    assert answer["errors"] == ["tasks/orphan.data.json: there is no model 'tasks/orphan.py'"]


def test_a_sweep_killed_at_random_points_ends_with_the_rows_of_an_unbroken_one(ostend):
    sweep = ["compare", "robot:5:8", "pixel:4:8", "strings:3:8", "--seeds", 4, *QUICK]
    ostend(*sweep, "-o", "whole", code=0)
    size = len(ostend.read("whole/results.jsonl"))
    results = ostend.folder / "out" / "results.jsonl"
    chance = random.Random(1)
    killed = 0
    for point in sorted(chance.sample(range(size * 3 // 4), 20)):
        with ostend.start(*sweep, "-o", "out") as process:
            wait_for_bytes(process, results, point)
            process.kill()
        killed += process.returncode == -signal.SIGKILL
        if chance.random() < 0.5:  # As if the kill had come within a write.
            os.truncate(results, max(results.stat().st_size - chance.randrange(300), 0))
    assert killed >= 10
    ostend(*sweep, "-o", "out", code=0)
    assert timeless(rows(ostend)) == timeless(rows(ostend, "whole"))
    assert sorted(os.listdir(results.parent)) == ["report.html", "results.jsonl"]


def test_a_full_disk_keeps_whole_lines_and_the_same_command_goes_on(ostend):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    sweep = ["compare", "robot:5", *QUICK, "-o", "out"]
    assert "results.jsonl: cannot write" in ostend.error(*sweep, preexec_fn=small_disk)
    kept = rows(ostend)
    assert 0 < len(kept) < 70
    assert f"{len(kept)} of 70 runs already done" in ostend(*sweep, code=0).stderr
    assert rows(ostend)[: len(kept)] == kept
    assert len(set(timeless(rows(ostend)))) == len(rows(ostend)) == 70


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_finished_runs(ostend):
    screen, terminal = pty.openpty()
    sweep = [*ENDLESS[:-1], 0.05, "--seeds", 100]
    with ostend.start("compare", *sweep, "-o", "out", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):
            while more := os.read(screen, 1000):
                shown += more
        assert "incomplete" in process.stdout.read()
    os.close(screen)
    assert process.returncode == 130
    assert b" of 1000 runs, " in shown
    assert {r["stop"] for r in rows(ostend)} == {"time"}


def test_the_slurm_script_runs_shards_side_by_side_in_one_folder(ostend):
    sweep = ["robot:5", "--seeds", 2, *QUICK]
    ostend("compare", *sweep, "-o", "whole", code=0)
    script = [ostend.examples / "compare" / "slurm.sh", *map(str, sweep), "-o", "out"]
    env = {"PATH": str(ostend.binary.parent), "SHARDS": "3"}
    jobs = [
        subprocess.Popen(
            script,
            cwd=ostend.folder,
            env=env | {"SLURM_ARRAY_TASK_ID": shard, "SLURM_ARRAY_TASK_COUNT": count},
            stdout=subprocess.DEVNULL,
        )
        for shard, count in ["13", "23", "33", "21"]  # The last is sent again on its own.
    ]
    assert [job.wait() for job in jobs] == [0] * 4
    assert timeless(rows(ostend)) == timeless(rows(ostend, "whole"))


def test_a_result_grows_by_seeds_and_searches_but_does_not_mix(ostend):
    ostend.write("task.pl", ROBOT)
    sweep = ["compare", "task.pl", "-o", "out", "--search", "brute"]
    ostend(*sweep, "--time", 5, code=0)
    ostend(*sweep, "--time", "5.0", "--search", "vlns", "--seeds", 2, code=0)
    before = ostend.read("out/results.jsonl")
    assert len(before.splitlines()) == 4

    assert "(time: '5' against '6')" in ostend.error(*sweep, "--time", 6)
    assert "vlns.depth" in ostend.error(*sweep, "--time", 5, "--set", "vlns.depth=3")
    moved = ["compare", ostend.folder / "task.pl", *sweep[2:], "--time", 5]
    assert "count twice" in ostend.error(*moved)
    ostend.write("task.pl", ROBOT.replace("3,3,1", "3,2,1"))
    assert "another version of the task 'task.pl'" in ostend.error(*sweep, "--time", 5)
    assert ostend.read("out/results.jsonl") == before

    ostend.write("out/results.jsonl", before.replace('"build":"', '"build":"old'))
    assert "results.jsonl:1: this run is of another build" in ostend.error(*sweep, "--time", 5)


@pytest.mark.parametrize("content", ["my notes", "my notes\n", '{"rows": 1}\n'])
def test_a_file_of_something_else_is_left_alone(ostend, content):
    write(ostend, "out/results.jsonl", content)
    assert "out/results.jsonl" in ostend.error("compare", "robot:3", "-o", "out")
    assert ostend.read("out/results.jsonl") == content


@pytest.mark.parametrize(("study", "experiments"), [("thesis", 9), ("terpret", 5)])
def test_every_experiment_of_a_study_runs(ostend, study, experiments):
    sample = ["--evaluations", 20, "--shard", "1/40"]
    answer = ostend.json("compare", "--study", study, *sample, "-o", "out")
    assert answer["errors"] == []
    assert len({line["experiment"] for line in answer["summary"]}) == experiments


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no tasks; name some"),
        ("nowhere", "nowhere: there is no such file, folder or generator"),
        (".", "there are no tasks here"),
        ("-", "must be a regular file"),
        ("robot:1", "a size must be from 2 to the limit of 10,000, not '1'"),
        ("pixel:4:many", "the number of tasks must be"),
        ("robot:4 --study thesis", "not both"),
        ("--study tesis", "choose thesis or terpret"),
        ("--study thesis --search sat", "none of these tasks has the search 'sat'"),
        ("robot:4 --search brut", "none of these tasks has the search 'brut'; choose"),
        ("robot:4 pixel:4 --cost staged", "suits the pixel tasks; add guided, hamming or exact"),
        ("robot:4 --set astar.weight=0.5,2", "astar.weight must be a number from 0 to 1"),
        ("robot:4 --set astar.wieght=1", "did you mean 'astar.weight'"),
        ("robot:4 --set seed=1,2", "give seed with --seed"),
        ("robot:4 --seeds 0", "at least 1"),
        ("robot:4 --seeds 1000000", "past the limit of 2,000,000 runs"),
        ("robot:4 --threads 0", "threads must be"),
        ("robot:4 --shard 0/2", "K from 1 to N"),
        ("robot:4 --shard 3/2", "K from 1 to N"),
        ("parity:4 --model none.py", "no such model"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(ostend, arguments, message):
    assert message in ostend.error("compare", *arguments.split(), "-o", "out")
    assert os.listdir(ostend.folder) == []


def test_a_folder_that_cannot_be_made_is_refused_before_any_run(ostend):
    ostend.write("file", "")
    assert "cannot make the folder" in ostend.error("compare", *ENDLESS, "-o", "file/out")


def test_a_last_run_without_its_line_break_counts(ostend):
    sweep = ["compare", "robot:3:2", "--search", "astar", "-o", "out"]
    ostend(*sweep, code=0)
    ostend.write("out/results.jsonl", " \n" + ostend.read("out/results.jsonl").rstrip())
    assert ostend.json("report", "out")["runs"] == 2
    assert "2 of 4 runs already done" in ostend(*sweep, "--seeds", 2, code=0).stderr
    assert ostend.json("report", "out")["runs"] == 4
