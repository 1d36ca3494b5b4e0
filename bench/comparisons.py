#!/usr/bin/env python3
"""Takes the figures of docs/benchmarks/compare.md, and the plots of docs/findings.md."""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("OSTEND", ROOT / "build" / "ostend"))


class Timing(NamedTuple):
    wall: float
    cpu: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ostend(*arguments: object) -> Timing:
    start = Timing(time.perf_counter(), children_cpu_seconds())
    subprocess.run([BINARY, *map(str, arguments)], check=True, capture_output=True)
    return Timing(time.perf_counter() - start.wall, children_cpu_seconds() - start.cpu)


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
        mean = statistics.mean(run["cpu_seconds"] for run in runs_in(folder / trial))
        evaluations = round(evaluations * 0.01 / mean)

    whole = ostend("compare", "pixel:20:10000", *sweep, "--evaluations", evaluations, "-o", folder)
    runs = runs_in(folder)
    cpu = sum(run["cpu_seconds"] for run in runs)
    wall = sum(run["seconds"] for run in runs) / len(os.sched_getaffinity(0))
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
    written = sorted(ostend("report", folder) for _ in range(3))[1]
    opened = statistics.median(seconds_to_open(folder / "report.html") for _ in range(3))
    sizes = [(folder / name).stat().st_size / 1e6 for name in ["results.jsonl", "report.html"]]
    print(f"100,000 runs: {sizes[0]:.0f} MB of results, {sizes[1]:.0f} MB of report")
    print(f"written in {written.wall:.2f} s ({written.cpu:.2f} s of CPU), opened in {opened:.2f} s")


class Pick(NamedTuple):
    """A figure of a study's report, by the starts of its section's title and of its caption."""

    section: str
    panel: str
    caption: str


def both_presets(section: str, cost: str, *captions: str) -> list[Pick]:
    panels = [f"cost={cost} preset={preset}" for preset in ["thesis", "tuned"]]
    return [Pick(section, panel, caption) for caption in captions for panel in panels]


PLOTS = {
    "thesis": {
        "robot": both_presets("1.", "manhattan", "Solved by size"),
        "pixel": both_presets("2.", "hamming", "Solved by size", "Learning time"),
        "strings": both_presets("3.", "levenshtein", "Test accuracy", "Learning time"),
        "astar": [Pick("4.", "", "Solved by size"), Pick("4.", "", "Cost over time")],
    },
    "terpret": {
        "success": [Pick("1.", "", "Solved by size"), Pick("1.", "", "Learning time")],
        "marginals": [Pick("1.", "", "Marginals")],
        "bonus": [Pick("2.", "", "Solved by size"), Pick("3.", "", "Solved by size")],
    },
}

OPEN_SECTIONS = """async (starts) => {
  for (const details of document.querySelectorAll("#sections > details:not([open])")) {
    if (!starts.some((start) => details.textContent.startsWith(start))) continue;
    details.open = true;
    await new Promise((resolve) => details.addEventListener("toggle", resolve));
  }
}"""

GATHER = """(picks) => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const sheet = document.body.appendChild(document.createElement("div"));
  sheet.id = "sheet";
  sheet.style = "display: grid; grid-template-columns: 1fr 1fr; gap: 0 24px; width: 1000px";
  sheet.style.padding = "0 12px 8px";
  const starting = (start) => (node) => node.textContent.startsWith(start);
  const panelOf = (figure) => figure.closest(".panel")?.querySelector("h3").textContent ?? "";
  for (const [section, panel, caption] of picks) {
    const details = all(document, "#sections > details").find(starting(section));
    const figure = all(details, ".panel figure, .marginals").filter(starting(caption))
      .find((candidate) => panelOf(candidate) === panel);
    figure.querySelector("figcaption").append(panel && `: ${panel}`);
    if (picks.length === 1) figure.style.gridColumn = "span 2";
    sheet.append(figure);
  }
}"""

ALL_DRAWN = """() => [...document.querySelectorAll("#sheet canvas")]
  .every((canvas) => Chart.getChart(canvas)?.width === canvas.parentNode.clientWidth)"""


def plots(folder: Path) -> None:
    """Cuts them out of the reports of the two studies, which are run unless they are there."""
    with browser_page() as page:
        for study, sheets in PLOTS.items():
            report = folder / study / "report.html"
            if not report.exists():
                ostend("compare", "--study", study, "-o", report.parent)
            for name, picks in sheets.items():
                page.goto(report.as_uri())
                page.evaluate(OPEN_SECTIONS, [pick.section for pick in picks])
                page.evaluate(GATHER, [list(pick) for pick in picks])
                while not page.evaluate(ALL_DRAWN):
                    page.wait_for_timeout(100)
                page.locator("#sheet").screenshot(path=ROOT / "docs" / "plots" / f"{name}.png")


def main() -> None:
    jobs = {"overhead": overhead, "report": large_report, "plots": plots}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("folder", nargs="?", type=Path, help="to keep the results in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        jobs[arguments.job](Path(arguments.folder or scratch).resolve())
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
