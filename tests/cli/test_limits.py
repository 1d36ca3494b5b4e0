"""What happens past a limit, and when the machine fails the command."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

import inputs
import oversized


def cap(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


@pytest.mark.weighs_memory
def test_each_refusal_names_the_file_and_a_limit_that_the_manual_has(ostend):
    manual = (ostend.root / "docs" / "limits.md").read_text()
    for limit, arguments in oversized.cases(ostend.folder):
        message = ostend.error(*arguments, **cap(resource.RLIMIT_AS, 4 << 30))
        assert limit in message and "limit" in message
        assert all(str(file) in message for file in arguments if isinstance(file, Path))
        assert re.search(rf"\| [^|]*\b{limit.split()[0]}\b", manual), limit


@pytest.mark.parametrize(("option", "value"), [("--time", 0), ("--memory", "24M")])
def test_limits_cover_reading(ostend, option, value):
    ostend.write("pictures.pl", inputs.pixel_facts(128, 60))
    inputs.LOGIN.write(ostend.folder / "names.csv", 100_000, 100_000)
    for name in ("pictures.pl", "names.csv"):
        answer = ostend.json("learn", name, option, value, code=1)
        assert (answer["status"], answer["stop"]) == ("limit", option[2:])
        assert answer["notes"] == ["a limit came before all examples were read"]


def test_a_file_larger_than_the_memory_is_not_read(ostend):
    ostend.write("data.json", " " * (30 << 20))
    arguments = [ostend.examples / "sketches" / "cipher.py", "--data", "data.json"]
    assert "data.json: the file is too large" in ostend.error(
        "solve", *arguments, "--memory", "24M"
    )


@pytest.fixture
def writers(ostend):
    """Each command that writes a file, up to the file's name."""
    inputs.LOGIN.write(ostend.folder / "table.csv", 500)
    sketch = inputs.ring(ostend.folder / "ring", 300).arguments()
    ostend("fill", "table.csv", "--save", "rule.json", code=0)
    ostend("compare", "robot:3:2", "--search", "astar", "-o", "sweep", code=0)
    return [
        ["fill", "table.csv", "-o"],
        ["fill", "table.csv", "--json", "--save"],
        ["run", "rule.json", "table.csv", "-o"],
        ["learn", ostend.examples / "tokens" / "robot.pl", "--save"],
        ["solve", *sketch, "-o"],
        ["solve", *sketch, "--save"],
        ["solve", *sketch, "--emit", "dimacs", "-o"],
        ["report", "sweep", "-o"],
        ["report", "sweep", "--rows"],
    ]


def test_a_full_disk_leaves_the_old_file_and_no_other(ostend, writers):
    ostend.write("out", "precious")
    before = set(ostend.folder.iterdir())
    for command in writers:
        assert "out: cannot write" in ostend.error(
            *command, "out", **cap(resource.RLIMIT_FSIZE, 50)
        )
        assert ostend.read("out") == "precious"
        assert set(ostend.folder.iterdir()) == before


def test_a_read_only_folder_is_refused(ostend, writers):
    (ostend.folder / "locked").mkdir(0o555)
    # Root may write anywhere, until it gives that right up.
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for command in writers:
        arguments = [*humble, ostend.binary, *map(str, command), "locked/out"]
        done = subprocess.run(arguments, cwd=ostend.folder, capture_output=True, text=True)
        assert done.returncode == 2 and "locked/out: cannot write: Permission" in done.stderr


def test_a_closed_pipe_is_a_failed_write(ostend, writers):
    reading, writing = os.pipe()
    os.close(reading)
    for command in writers:
        process = ostend.start(*command[:-1], stdout=writing)
        assert "standard output: cannot write" in process.communicate()[1]
        assert process.returncode == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_the_middle_of_writing_leaves_the_old_file(ostend, how):
    ostend.write("rule.txt", "a.upper()")
    ostend.write("out", "precious")
    process = ostend.start("run", "rule.txt", "-o", "out", stdin=subprocess.PIPE)
    # More than a pipe holds, so that some of it has been filled and written by the end.
    process.stdin.write("a,b\n" + "some text,x\n" * 200_000)
    process.stdin.flush()
    process.send_signal(how)
    process.communicate()
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    assert {path.name for path in ostend.folder.iterdir()} == {"rule.txt", "out"}
    assert ostend.read("out") == "precious"
