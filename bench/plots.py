"""Cuts the plots of docs/findings.md out of the two studies' reports."""

import argparse
from pathlib import Path
from typing import NamedTuple

from comparisons import browser_page, ostend
from timing import ROOT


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of the studies, which are run unless there")
    plots(parser.parse_args().folder.resolve())
