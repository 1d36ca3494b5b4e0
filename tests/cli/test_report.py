"""`ostend report`: merging, old and damaged results, and the page in a browser."""

import json
import shutil
from pathlib import Path

import pytest

VERSION_1 = Path(__file__).resolve().parents[1] / "version-1" / "results.jsonl"
SWEEP = ["robot:4,8:4", "strings:1,3:4", "--evaluations", 3000, "--set", "tokens.level=1"]

CHARTS = """() => [...document.querySelectorAll("figure:has(canvas)")].map((figure) => ({
  caption: figure.querySelector("figcaption").textContent,
  lines: Chart.getChart(figure.querySelector("canvas")).data.datasets
    .map(({ label, data }) => ({ label, data })),
}))"""


@pytest.fixture
def visit(browser, ostend):
    """Opens a report with no network. It must ask for nothing else and log no error."""
    page = browser.new_page(offline=True)
    complaints = []
    page.on("pageerror", complaints.append)
    page.on("console", complaints.append)
    page.on("request", lambda r: r.is_navigation_request() or complaints.append(r.url))

    def open_page(name):
        page.goto((ostend.folder / name).as_uri())
        page.wait_for_selector("body[data-drawn]")
        return page

    yield open_page
    page.close()
    assert complaints == []


def column(page, title):
    heads = page.locator("#run-table th").all_text_contents()
    return page.locator(f"#run-table td:nth-child({heads.index(title) + 1})").all_text_contents()


def shares(answer):
    return [(s["domain"], s["search"], s["solved"], s["test_accuracy"]) for s in answer["summary"]]


def test_shards_merge_into_the_whole_and_no_run_counts_twice(ostend):
    whole = ostend.json("compare", *SWEEP, "-o", "whole")
    for shard in "123":
        ostend("compare", *SWEEP, "--shard", f"{shard}/3", "-o", shard, code=0)
    assert "it lacks 37 runs" in ostend("report", "1", "2", code=0).stdout
    merged = ostend.json("report", *"3123", "-o", "all.html", "--rows", "all.jsonl")
    assert merged["runs"] == merged["planned"] == 112
    assert shares(merged) == shares(whole)
    assert ostend.json("report", "all.jsonl")["summary"] == merged["summary"]


def test_results_of_other_settings_are_not_merged(ostend):
    for name in "12":
        ostend("compare", "robot:3:1", "--time", name, "-o", name, code=0)
    assert "2/results.jsonl:1: this run has other settings" in ostend.error("report", "1", "2")


def test_results_are_never_overwritten(ostend):
    shutil.copy(VERSION_1, ostend.folder / "results.jsonl")
    for option in ["-o", "--rows"]:
        assert "would overwrite" in ostend.error("report", ".", option, "results.jsonl")
    assert ostend.read("results.jsonl") == VERSION_1.read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, ":2: format version 2 needs a newer ostend; this one reads 1"),
        ({"task": None}, ":2: this run has no 'task'"),
        ({"seed": -1}, ":2: the field 'seed' is damaged"),
        ({"history": [[1]]}, ":2: the field 'history' is damaged"),
        ({"test": {"correct": 3, "total": 2}}, ":2: the field 'test' is damaged"),
        ({"program": "x" * (5 << 20)}, ":2: a line is past the limit of 4 MiB"),
    ],
)
def test_a_bad_line_is_named(ostend, change, message):
    first = VERSION_1.read_text().splitlines()[0]
    ostend.write("bad.jsonl", f"{first}\n{json.dumps(json.loads(first) | change)}\n")
    assert f"bad.jsonl{message}" in ostend.error("report", "bad.jsonl")


def test_version_1_opens_whole(ostend, visit):
    ostend("report", VERSION_1, "-o", "old.html", "--rows", "old.jsonl", code=0)
    lines = VERSION_1.read_text().splitlines()
    assert sorted(ostend.read("old.jsonl").splitlines()) == sorted(lines)
    page = visit("old.html")
    runs = map(json.loads, lines)
    assert sorted(column(page, "Program")) == sorted(r["error"] or r["program"] for r in runs)
    assert page.locator(".heat-map td").count() == 15


def test_the_charts_show_the_runs(ostend, visit):
    ostend("compare", "strings:1,5:24", "--search", "brute,genetic", *SWEEP[2:], "-o", ".", code=0)
    runs = [json.loads(line) for line in ostend.read("results.jsonl").splitlines()]
    charts = {chart["caption"]: chart["lines"] for chart in visit("report.html").evaluate(CHARTS)}
    measures = {
        "Solved by size": lambda run: run["status"] == "solved",
        "Test accuracy by size": lambda run: run["test_accuracy"],
        "Learning time by size": lambda run: run["cpu_seconds"],
    }
    assert list(charts) == [*measures, "Solved over time", "Cost over time"]
    for caption, measure in measures.items():
        assert [line["label"] for line in charts[caption]] == ["brute", "genetic"]
        for line in charts[caption]:
            assert [point["x"] for point in line["data"]] == [1, 5]
            for point in line["data"]:
                own = [r for r in runs if (r["search"], r["size"]) == (line["label"], point["x"])]
                assert point["y"] == pytest.approx(sum(map(measure, own)) / 24, abs=1e-6)
                assert point["low"] <= point["y"] <= point["high"] > point["low"]
    for line in charts["Solved over time"]:
        solved = sum(r["status"] == "solved" for r in runs if r["search"] == line["label"])
        assert line["data"][-1]["y"] == pytest.approx(solved / 48, abs=1e-6)


def test_the_table_sorts_filters_turns_pages_and_draws_grids(ostend, visit):
    ostend("compare", *SWEEP, "-o", ".", code=0)
    counts = [json.loads(line)["evaluations"] for line in ostend.read("results.jsonl").splitlines()]
    counts = [f"{count:,}" for count in sorted(counts)]
    page = visit("report.html")
    page.click("#run-table button:text-is('Evaluations')")
    assert column(page, "Evaluations") == counts[:50]
    page.click("#next")
    assert column(page, "Evaluations") == counts[50:100]
    page.click("#run-table button:text-is('Evaluations')")
    assert column(page, "Evaluations") == counts[:-51:-1]
    page.fill("#filter", "ROBOT:8 brute")
    assert sorted(column(page, "Task")) == [f"robot:8#{number}" for number in "1234"]
    assert page.locator("#run-table canvas").count() == 8


def test_users_text_stays_text(ostend, visit):
    markup = "</script><img src=x onerror=console.log(1)><!--@DATA@"
    name = "<img src=x onerror=console.log(2)>\x1b[31m"
    ostend.write(f"{name}.csv", "a,output\n" + "".join(f"{c},{markup}{c}\n" for c in "xyz"))
    ostend.write(f"{name}.pl", "<b>")
    done = ostend("compare", ".", "--search", "auto", "-o", "out", code=1)
    assert "\x1b" not in done.stdout + done.stderr
    page = visit("out/report.html")
    assert column(page, "Task") == [f"{name}.csv", f"{name}.pl"]
    assert markup in column(page, "Program")[0]
    assert column(page, "Example")[0] == f"x → {markup}x ✓"
    assert page.locator("img, b").count() == 0


def test_a_report_of_nothing_but_errors_opens(ostend, visit):
    ostend.write("empty.pl", "")
    ostend("compare", "empty.pl", "-o", ".", code=1)
    assert "no examples in this file" in visit("report.html").inner_text(".error")


def test_memory_is_shown_in_units(ostend, visit):
    ostend("compare", "robot:3:1", "--search", "astar", "--memory", "512M,2GiB", "-o", ".", code=0)
    page = visit("report.html")
    assert sorted(column(page, "Settings")) == ["memory=2GiB", "memory=512MiB"]
    assert "2147483648" not in page.locator("main").inner_text()


def test_the_labels_of_a_time_axis_leave_each_other_room(ostend, visit):
    ostend("report", VERSION_1, "-o", "old.html", code=0)
    gaps_between_labels = """([min, max]) => {
      const figure = [...document.querySelectorAll("figure")]
        .find((each) => each.textContent.startsWith("Solved over time"));
      const chart = Chart.getChart(figure.querySelector("canvas"));
      Object.assign(chart.config.options.scales.x, { min, max });
      chart.update();
      chart.ctx.font = Chart.helpers.toFont(Chart.defaults.font).string;
      const axis = chart.scales.x;
      const spans = axis.ticks.map(({ label, value }) => {
        const half = chart.ctx.measureText(label).width / 2;
        return [axis.getPixelForValue(value) - half, axis.getPixelForValue(value) + half];
      });
      return spans.slice(1).map(([left], at) => left - spans[at][1]);
    }"""
    page = visit("old.html")
    for least in [0.00011, 0.0004, 0.0009, 0.03]:
        for ratio in [1.5, 3, 4.9, 12, 150, 1e5]:
            gaps = page.evaluate(gaps_between_labels, [least, least * ratio])
            assert min(gaps) > 0, (least, ratio)
