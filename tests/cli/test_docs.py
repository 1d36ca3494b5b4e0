"""Every `console` block of the docs runs, and prints what it shows; `...` matches anything."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands_of(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            yield re.fullmatch(r"((?:.*\\\n)*.*)\n([\s\S]*)", step).groups()


def tidy(text):
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


@pytest.mark.parametrize("page", [p for p in PAGES if any(commands_of(p))], ids=lambda p: p.name)
def test_examples_print_what_the_page_shows(ostend, page):
    shutil.copytree(ostend.examples, ostend.folder / "examples")
    path = f"{ostend.binary.parent}:{os.environ['PATH']}"
    for command, shown in commands_of(page):
        printed = subprocess.run(
            ["bash", "-c", command],
            cwd=ostend.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        ).stdout
        pattern = ".*".join(map(re.escape, tidy(shown).split("...")))
        assert re.fullmatch(pattern, tidy(printed), re.S), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_option_page_is_the_option_table(ostend):
    """After a change to the table, run scripts/update-options."""
    assert ostend("options", code=0).stdout in (ROOT / "docs" / "options.md").read_text()
