"""What a sweep and its report cost."""

import json
import os
import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from timing import OSTEND, Run, run


def ostend(*arguments: object) -> Run:
    return run([OSTEND, *arguments], codes=[0])


def runs_in(folder: Path) -> list[dict[str, Any]]:
    with (folder / "results.jsonl").open() as lines:
        return [json.loads(line) for line in lines]


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        yield browser.new_page(viewport={"width": 1360, "height": 900}, offline=True)


def overhead(folder: Path) -> None:
    """Each run has a task of its own, which it cannot solve, so that all take about as long."""
    sweep = ["--search", "vlns", "--cost", "hamming", "--set", "preset=thesis"]
    evaluations = 50_000
    for trial in map(str, range(3)):
        ostend("compare", "pixel:20:20", *sweep, "--evaluations", evaluations, "-o", folder / trial)
        mean = statistics.mean(each["cpu_seconds"] for each in runs_in(folder / trial))
        evaluations = round(evaluations * 0.01 / mean)

    whole = ostend("compare", "pixel:20:10000", *sweep, "--evaluations", evaluations, "-o", folder)
    runs = runs_in(folder)
    cpu = sum(each["cpu_seconds"] for each in runs)
    wall = sum(each["seconds"] for each in runs) / len(os.sched_getaffinity(0))
    print(f"{len(runs)} runs of {1e3 * cpu / len(runs):.1f} ms of CPU time")
    print(
        f"overhead: {whole.cpu / cpu - 1:.1%} in CPU time, {whole.wall / wall - 1:.1%} in wall time"
    )


def seconds_to_open(report: Path) -> float:
    """Until the table is built and the last chart drawn, in a browser that has just started."""
    with browser_page() as page:
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-drawn]")
        return time.perf_counter() - start


def large_report(folder: Path) -> None:
    tasks = ["robot:2,4,6,8,10:400", "pixel:2,4,6,8,10:400", "strings:1,3,5,7,9:200"]
    sweep = ["--search", "brute,metropolis,vlns,mcts,genetic", "--seeds", 4]
    ostend(
        "compare", *tasks, *sweep, "--evaluations", 2000, "--set", "tokens.level=1", "-o", folder
    )
    written = min((ostend("report", folder) for _ in range(3)), key=lambda done: done.wall)
    opened = min(seconds_to_open(folder / "report.html") for _ in range(3))
    sizes = [(folder / name).stat().st_size / 1e6 for name in ["results.jsonl", "report.html"]]
    print(f"100,000 runs: {sizes[0]:.0f} MB of results, {sizes[1]:.0f} MB of report")
    print(f"written in {written.wall:.2f} s ({written.cpu:.2f} s of CPU), opened in {opened:.2f} s")
