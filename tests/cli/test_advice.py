"""The library gives causes, and each front end adds advice in its own terms."""

import pathlib
import re

import pytest

ROOT = pathlib.Path(__file__).parents[2]
LITERAL = re.compile(r'"(?:[^"\\\n]|\\.)*"')
FLAG = re.compile(r"""(?:^"|[\s(`'])(?:--[a-z]{2}|-[eo]\b)""")


def test_no_text_of_the_library_names_a_flag():
    sources = [path for top in ("src", "include") for path in (ROOT / top).rglob("*.[ch]pp")]
    assert len(sources) > 100
    named = [
        f"{path.relative_to(ROOT)}: {text}"
        for path in sources
        for text in LITERAL.findall(path.read_text().replace("'\"'", ""))
        if FLAG.search(text)
    ]
    assert named == []


@pytest.mark.parametrize(
    ("table", "flags", "ending"),
    [
        (b"a;b,c\n1;2,3\n4;5,6\n", [], "both fit; give --delimiter"),
        (b"a,b\n1,2\n3,4\n", [], "give it as --missing"),
        (b"a,b\ncaf\xe9,x\n", ["--encoding", "utf-8"], "such as windows-1252 or shift_jis"),
        (b"ab\ncd\n", ["--lines"], "lines hold no examples; give them as -e INPUT OUTPUT"),
    ],
)
def test_the_command_names_its_flags(ostend, tmp_path, table, flags, ending):
    (tmp_path / "table.csv").write_bytes(table)
    assert ostend.error("fill", "table.csv", *flags).rstrip().endswith(ending)


def test_advice_stands_before_the_line_that_is_pointed_at(ostend, tmp_path):
    (tmp_path / "model.py").write_text("n = Hyper()\nx = Param(n)\n")
    first, source, caret = ostend.error("solve", "model.py").splitlines()
    assert first.endswith("the hyper 'n' is missing; give a hypers file with --hypers")
    assert (source.strip(), caret.strip()) == ("n = Hyper()", "^")
