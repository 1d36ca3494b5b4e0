"""A saved program gives the same values in a later release or on another machine, or is refused."""

import json
import os
import shutil
from pathlib import Path

import pytest

VERSION_1 = Path(__file__).resolve().parents[1] / "version-1"
ROWS = json.loads((VERSION_1 / "rows.json").read_text())


@pytest.mark.parametrize("name", ROWS)
def test_programs_of_version_1_give_the_same_values_and_doubts(ostend, name):
    [inputs] = [path for path in VERSION_1.glob(f"{name}.*") if path.suffix != ".json"]
    rows = ostend.json("run", VERSION_1 / f"{name}.json", inputs)["rows"]
    assert [[row["value"], row["sure"]] for row in rows] == ROWS[name]


def test_a_sketch_of_version_1_gives_the_same_outputs(ostend):
    now = ostend.json("run", VERSION_1 / "sketch.json", VERSION_1 / "sketch-data.json", code=0)
    assert now["instances"] == json.loads((VERSION_1 / "sketch-instances.json").read_text())


def test_a_rule_is_refused_only_where_the_names_that_it_uses_have_changed(ostend):
    ostend.write("t.csv", "code,state\nTX,Texas\nOH,Ohio\nWA,Washington\nMT,Montana\nUT,\n")
    ostend("fill", "t.csv", "--save", "rule.json")
    names = shutil.copytree("/usr/share/iso-codes/json", ostend.folder / "iso-codes/json")
    names /= "iso_3166-2.json"
    elsewhere = {"env": os.environ | {"XDG_DATA_DIRS": str(ostend.folder)}}

    def rename(old, new):
        assert old in names.read_text()
        names.write_text(names.read_text().replace(old, new))

    rename('"Bayern"', '"Bavaria"')
    assert ostend.json("run", "rule.json", "t.csv", **elsewhere)["rows"][0]["value"] == "Utah"
    rename('"Utah"', '"Deseret"')
    message = ostend.error("run", "rule.json", "t.csv", **elsewhere)
    assert "rule.json: the rule's step subdivision(" in message and "has changed" in message
