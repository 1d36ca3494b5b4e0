"""Tests of the built command. OSTEND names another binary than build/ostend."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("OSTEND", ROOT / "build" / "ostend")).resolve()
SANITIZER_REPORT = 66


class Ostend:
    """Runs the command in a scratch folder: `ostend("learn", "task.pl")`."""

    root = ROOT
    binary = BINARY
    examples = ROOT / "examples"

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, stdin="", code=None, **extra):
        """The finished process, with text streams. `code` is the exit code that it must have."""
        done = subprocess.run(
            [BINARY, *map(str, args)],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            cwd=self.folder,
            capture_output=True,
            timeout=120,
            check=False,
            **extra,
        )
        done.stdout = done.stdout.decode(errors="surrogateescape")
        done.stderr = done.stderr.decode()
        assert done.returncode != SANITIZER_REPORT, done.stderr
        assert code is None or done.returncode == code, done.stderr
        return done

    def json(self, *args, **extra):
        return json.loads(self(*args, "--json", **extra).stdout)

    def error(self, *args, **extra):
        """The message of a call that must be refused."""
        return self(*args, code=2, **extra).stderr

    def start(self, *args, **extra):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([BINARY, *map(str, args)], cwd=self.folder, **streams | extra)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def lines_of(self, name):
        """Those of a review file, by the names of its columns."""
        with open(self.folder / name, newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def read(self, name):
        return (self.folder / name).read_bytes().decode()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need Chromium: sudo apt-get install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def ostend(tmp_path):
    return Ostend(tmp_path)
