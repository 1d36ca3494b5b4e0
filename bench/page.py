"""How soon the page answers, in headless Chromium."""

import contextlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import inputs
from timing import OSTEND, header, milliseconds, row

TRIALS = 9

# Resolves after the frame in which the test first holds, with the seconds since Enter went down.
WATCH = """([column, last]) => {
  const cell = () => document.querySelector(`[data-row="${last}"][data-column="${column}"]`);
  const counts = () => document.querySelector("#counts:not(.counting)");
  const when = (test, start) => new Promise((done) => {
    const look = () => test() ? setTimeout(() => done((performance.now() - start) / 1000))
                              : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
  window.times = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => done(
    Promise.all([when(() => cell()?.textContent, timeStamp), when(counts, timeStamp)])
  ), { once: true, capture: true }));
}"""

SCROLL = """async () => {
  const gaps = [];
  for (let last = performance.now(); gaps.length < 120; ) {
    document.getElementById("grid").scrollBy(20, 90);
    await new Promise(requestAnimationFrame);
    gaps.push(-(last - (last = performance.now())) / 1000);
  }
  return gaps;
}"""


@contextlib.contextmanager
def opened(page: Page, table: Path) -> Iterator[float]:
    """Gives the seconds from starting the command until rows show."""
    state = {"XDG_STATE_HOME": str(table.parent)}
    start = time.perf_counter()
    command = [str(OSTEND), "open", str(table), "--no-browser"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | state, text=True, **streams) as server:  # type: ignore[call-overload]
        try:
            page.goto(server.stdout.readline())
            page.locator("[role=gridcell]:not(:empty)").first.wait_for()
            yield time.perf_counter() - start
        finally:
            server.kill()


def type_and_undo(page: Page, text: str) -> tuple[float, float]:
    page.keyboard.type(text)
    page.evaluate(WATCH, [4, 12])
    page.keyboard.press("Enter")
    preview, counts = page.evaluate("times")
    page.keyboard.press("Control+z")
    page.keyboard.press("ArrowUp")
    page.wait_for_selector("body[data-settled=true]:not(:has(#cells .sure, #cells .doubtful))")
    return preview, counts


def latency(folder: Path) -> None:
    table = folder / "table.csv"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        header("After Enter", "Preview", "Counts")
        for column in (inputs.HOST, inputs.LOGIN, inputs.DATE):
            for count in (100, 1_000_000):
                with opened(page, column.write(table, count, examples=0)):
                    page.get_by_role("button", name="Add a column").click()
                    page.wait_for_selector("body[data-settled=true]")
                    times = [type_and_undo(page, column.pairs(1)[0][1]) for _ in range(TRIALS)]
                medians = (
                    milliseconds(statistics.median(each)) for each in zip(*times, strict=True)
                )
                row(f"{count:,} rows of `{column.name}`", *medians)

        names = [f"c{number}" for number in range(100)]
        line = ",".join(f"{number:02}" for number in range(100)) + "\n"
        inputs.write(table, ",".join(names) + "\n" + line * 1_000_000)
        with opened(page, table) as first_rows:
            page.get_by_text("1,000,000 rows", exact=True).wait_for()
            gaps = sorted(page.evaluate(SCROLL))
        header("300 MB: a million rows of 100 columns", "ms")
        row("From starting the command to the first rows", milliseconds(first_rows))
        row("Between frames while scrolling: median", milliseconds(statistics.median(gaps)))
        row("... and the 95th percentile", milliseconds(gaps[len(gaps) * 95 // 100]))
