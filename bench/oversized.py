"""An input just past each limit of docs/limits.md that is met with a refusal.

The tests check the messages, and the benchmark times them.
"""

import json
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inputs

MIB = 1 << 20


class Oversized(NamedTuple):
    limit: str
    """As the message spells it."""
    arguments: list[object]
    """The one that is a Path is the file that the message has to name."""


def cases(folder: Path) -> Iterator[Oversized]:
    """Each lasts until the next is asked for."""

    def file(suffix: str, text: str) -> Path:
        return inputs.write(folder / f"large{suffix}", text)

    def model(text: str) -> list[object]:
        return ["solve", file(".py", text)]

    def rule(text: str) -> list[object]:
        return ["run", file(".txt", text), table]

    def sweep(*arguments: object) -> list[object]:
        return ["compare", *arguments, "-o", str(folder / "sweep")]

    table = str(inputs.write(folder / "small.csv", "a,b\nx,\n"))
    cipher = str(inputs.MODELS / "cipher.py")

    yield Oversized("16 MiB", ["fill", file(".csv", "a,b\nx,y\n" + "x" * 17 * MIB + ",\n")])
    yield Oversized("1 MiB", ["fill", file(".csv", "\n" * 2 * MIB + "a,b\nx,y\n")])
    yield Oversized("100,000 columns", ["fill", file(".csv", "a,b\nx,y\n" + "," * 15 * MIB + "\n")])
    yield Oversized("256 MiB", ["learn", file(".csv", "a,b\n" + "x,y\n" * 3_000_000)])
    names = [f"c{number}" for number in range(1002)]
    wide = inputs.write_table(folder / "wide.csv", names, [names[::-1], [*names[1:], ""]] * 100)
    yield Oversized("1,000 input columns", ["fill", wide])
    yield Oversized("4,096 bytes", ["fill", file(".csv", f"a,b\nx,{'y' * 4097}\nz,\n")])

    def book(rows: str, **more: str) -> list[object]:
        return ["fill", inputs.write_workbook(folder / "large.xlsx", rows, **more)]

    def with_parts(names: list[str], text: str) -> list[object]:
        arguments = book(top)
        with zipfile.ZipFile(folder / "large.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, text)
        return arguments

    top = "<row><c t='str'><v>a</v></c></row><row><c><v>1</v></c></row>"
    yield Oversized("1,048,576 rows", book(top + '<row r="1048577"/>'))
    yield Oversized("16,384 columns", book(top + f"<row>{'<c/>' * 16_385}</row>"))
    yield Oversized("16 MiB", book(top + f"<row><c t='str'><v>{'x' * 17 * MIB}</v></c></row>"))
    yield Oversized("64 MiB", book(top, styles=" " * 64 * MIB))
    formats = "".join(f'<xf numFmtId="{164 + n}"/>' for n in range(5001))
    yield Oversized("5,000 number formats", book(top, styles=f"<cellXfs>{formats}</cellXfs>"))
    yield Oversized("2,000,000 merged", book(top, tail='<mergeCell ref="C1:D1"/>' * 2_000_001))
    yield Oversized("65,000 parts", with_parts([str(number) for number in range(65_000)], ""))
    yield Oversized("200 times", with_parts(["bomb"], " " * 33 * MIB))

    # It has no blocks on the disk.
    os.truncate(sparse := file(".csv", "a,b\n"), 4096 * MIB + 1)
    yield Oversized("4 GiB", ["fill", table, "--lookup", sparse])
    answers = file(".csv", "row,a,answer\n1,x," + "y" * 17 * MIB)
    yield Oversized("16 MiB", ["fill", table, "--column", "b", "--review", answers])

    yield Oversized("64 MiB", ["run", file(".json", " " * (64 * MIB + 1)), table])
    yield Oversized("200 levels", ["run", file(".json", '{"a":' * 10**6), table])
    yield Oversized("5,000 objects", ["run", file(".json", '{"a":[' + "{}," * 10**6), table])
    yield Oversized("1 MiB", rule("a" + " " * MIB))
    yield Oversized("2,000 steps", rule("a" + ".upper()" * 2001))
    yield Oversized("8 levels", rule("a.number()" + ".add(a.number()" * 9 + ")" * 9))
    yield Oversized("4,096", rule("a.left(4097)"))
    yield Oversized("4,096 bytes", rule(f'a.replace("x", "{"y" * 4097}")'))
    yield Oversized("36 digits", rule(f"a.number().plus({'9' * 37})"))
    keys = ", ".join(f'"{key}": "x"' for key in range(2001))
    yield Oversized("2,000 keys", rule(f"a.lookup({keys})"))

    yield Oversized("64 MiB", ["learn", file(".pl", " " * (64 * MIB + 1))])
    yield Oversized("1,000 examples", ["learn", file(".pl", inputs.robot_facts(2) * 1_800_000)])
    yield Oversized(
        "10,240", ["learn", file(".pl", f"pos(w(1,_,[{'a,' * 30 * MIB}a]),w(_,1,[a])).")]
    )
    sharp = inputs.string_facts([("ß" * 251, "SS" * 251)])
    yield Oversized("500 characters", ["learn", file(".pl", sharp)])
    yield Oversized("10,000", ["learn", file(".pl", inputs.robot_facts(10_001))])
    yield Oversized("16,384 cells", ["learn", file(".pl", inputs.pixel_facts(129))])
    facts = str(inputs.write(folder / "small.pl", inputs.robot_facts(2)))
    yield Oversized("200 levels", ["run", file(".txt", "[" + "If(AtTop [" * 10**6), facts])

    yield Oversized("8 MiB", model("x = 1\n" * 2 * MIB))
    yield Oversized("64 MiB", ["solve", cipher, "--data", file(".json", " " * (64 * MIB + 1))])
    yield Oversized("200 levels", ["solve", cipher, "--data", file(".json", "[" * 10**6)])
    yield Oversized("200 levels", model("x = " + "(" * 10**6))
    yield Oversized("1,000 levels", model("@Inline()\ndef F(x):\n    F(x)\nF(1)\n"))
    yield Oversized("200 letters", model("x" * 201 + " = 1\n"))
    yield Oversized("127 bits", model("x = 2 ** 127\n"))
    yield Oversized("65,535", model("x = Param(65536)\n"))
    yield Oversized("8 dimensions", model(f"x = Var(2)[{', '.join('1' * 9)}]\n"))
    yield Oversized("4,000,000 cells", model("x = Var(2)[2001, 2000]\n"))
    yield Oversized("500,000", model("x = Param(2)[500001]\n"))
    yield Oversized("10,000,000 values", model("x = Param(1000)[10001]\n"))
    call = "@Runtime([2049, 2049], 2)\ndef F(a, b): return int(a < b)\n"
    cells = "x = Param(2049)[2]\ny = Var(2)\ny.set_to(F(x[0], x[1]))\n"
    yield Oversized("4,194,304 results", model(call + cells))
    yield Oversized("60,000,000 steps", model("for i in range(10 ** 12):\n    x = i + 1\n"))
    chain = "x = Param(2)\n@Runtime([2], 2)\ndef F(a): return 1 - a\nv = Var(2)[3000000]\n"
    loop = "for i in range(3000000):\n    v[i].set_to(F(x))\n    x = v[i]\n"
    yield Oversized("60,000,000 steps", model(chain + loop))
    yield Oversized("100,000", ["solve", cipher, "--solutions", 100_001])

    def sygus(text: str) -> list[object]:
        return ["learn", file(".sl", "(synth-fun f ((x Int)) Int)\n" + text)]

    yield Oversized("8 MiB", sygus(" " * 8 * MIB))
    yield Oversized("1,000 levels", sygus("(" * 1001))
    yield Oversized("65,535 characters", sygus(f'(constraint (= "" "{"a" * 65_536}"))'))
    doubling = "(let ((a 1)) " + 20 * "(let ((a (+ a a))) " + "(= a 0)" + 21 * ")"
    yield Oversized("1,000,000 symbols", sygus(f"(constraint {doubling})"))
    calls = "(declare-var x Int)" + 1001 * "(constraint (= (f x) x))"
    yield Oversized("256 variables", sygus("".join(f"(declare-var v{n} Int)" for n in range(257))))
    yield Oversized("1,000 calls", sygus(calls))
    rules = f"(synth-fun f () Int ((Start Int ({'1 ' * 10_001}))))"
    yield Oversized("10,000 symbols", ["learn", file(".sl", rules)])

    yield Oversized("2,000,000 runs", sweep("robot:4:900000"))
    yield Oversized("1,000,000 tasks", sweep("robot:4,5:600000"))
    values = ",".join(map(str, range(1, 102)))
    axes = ["--set", f"vlns.depth={values}", "--set", f"vlns.tries={values}"]
    yield Oversized("10,000 combinations", sweep("robot:4", *axes))
    yield Oversized("100,000", sweep("parity:100001"))
    line = json.dumps({"version": 1, "task": "x" * 4 * MIB})
    yield Oversized("4 MiB", ["report", file(".jsonl", line + "\n")])
