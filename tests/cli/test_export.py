"""Exported code, run for real in Python, DuckDB and PostgreSQL."""

import calendar
import csv
import io
import json
import random
import re
import subprocess
import sys

import duckdb
import pytest

import targets as engines

EMAILS = [
    ("ana.reis@mail.example", "mail.example"),
    ("tom.okafor@post.test", "post.test"),
    ("li.wen@inbox.invalid", "inbox.invalid"),
    ("mira.dahl@letters.test", "letters.test"),
    ("omar.said@box.example", "box.example"),
]


@pytest.fixture(scope="module")
def server():
    with engines.postgres_server() as connection:
        yield connection


@pytest.fixture
def targets(server):
    return {
        "python": engines.in_python,
        "duckdb": engines.in_duckdb,
        "postgres": engines.in_postgres(server),
    }


def write_table(ostend, names, rows, name="table.csv"):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([names, *rows])
    return ostend.write(name, text.getvalue())


def learn(ostend, names, rows, examples=3):
    write_table(
        ostend,
        [*names, "result"],
        [*rows[:examples], *((*row[:-1], "") for row in rows[examples:])],
    )
    ostend("fill", "table.csv", "--save", "rule.json", "--json")
    return "rule.json"


def values_in_all(ostend, targets, rule, names, rows, *options):
    """What the code gives, which has to be the same in every target."""
    found = {}
    for target, run in targets.items():
        code = ostend("export", rule, "--to", target, *options, code=0).stdout
        found[target] = [value or None for value in run(code, names, rows)]
    assert found["duckdb"] == found["python"], ostend.read(rule)
    assert found["postgres"] == found["python"], ostend.read(rule)
    return found["python"]


def check_against_ostend(ostend, targets, notation, names, rows, *options):
    """No value differs. Returns how many rows have a result, and how many of them get it."""
    ostend.write("rule.txt", notation)
    write_table(
        ostend, ["id", *names], [(at, *(cell or "" for cell in row)) for at, row in enumerate(rows)]
    )
    answer = ostend.json("run", "rule.txt", "table.csv", "--header-row", 1, "--delimiter", ",")
    guesses = {cell["row"] - 1: cell["value"] or None for cell in answer["rows"]}
    values = values_in_all(ostend, targets, "rule.txt", names, rows, *options)
    for at, value in enumerate(values):
        if value is not None and at in guesses and any((cell or "").strip() for cell in rows[at]):
            assert value == guesses[at], (notation, rows[at])
    wanted = [at for at, guess in guesses.items() if guess is not None]
    return len(wanted), sum(values[at] is not None for at in wanted)


CHECKED = ("--check", "table.csv", "--header-row", 1, "--delimiter", ",")


@pytest.mark.parametrize("target", ["duckdb", "postgres"])
def test_a_plain_rule_gives_plain_sql(ostend, target):
    ostend.write("rule.txt", 'email.field(1st, "@")')
    assert ostend("export", "rule.txt", "--to", target).stdout == "split_part(email, '@', 1)\n"
    rule = learn(ostend, ["email"], EMAILS)
    code = ostend("export", rule, "--to", target, "--check", "table.csv", code=0).stdout
    assert "split_part(email, '@', 2)" in code
    assert len(code) < 250


@pytest.mark.parametrize("options", [(), ("--check", "table.csv")])
def test_rows_of_another_kind_get_null_unless_a_guess_is_wanted(ostend, targets, options):
    rule = learn(ostend, ["email"], EMAILS)
    rows = [
        ("eva.lind@desk.example",),
        ("a@b@c",),
        ("Jo <jo@x.test>, Al <al@y.test>",),
        ("nobody",),
        ("",),
        (None,),
    ]
    assert values_in_all(ostend, targets, rule, ["email"], rows, *options) == [
        "desk.example",
        *[None] * 5,
    ]
    guessed = values_in_all(ostend, targets, rule, ["email"], rows, *options, "--guess")
    assert guessed[0] == "desk.example"
    assert None not in guessed[1:3]


@pytest.mark.parametrize("options", [(), ("--check", "table.csv")])
def test_another_unit_gets_null(ostend, targets, options):
    rows = [(f"{n} kg", f"{n} kilos") for n in (12, 7, 31, 18, 9, 25)]
    rule = learn(ostend, ["weight"], rows, 4)
    found = values_in_all(
        ostend, targets, rule, ["weight"], [("14 kg",), ("14 lb",), ("14 g",)], *options
    )
    assert found == ["14 kilos", None, None]


@pytest.mark.parametrize("options", [(), ("--check", "table.csv")])
def test_a_date_that_does_not_exist_or_has_a_new_layout_gets_null(ostend, targets, options):
    days = ["25/03/2021", "14/11/2019", "03/07/2020", "30/06/2022", "09/12/2018"]
    rule = learn(ostend, ["day"], [(day, "-".join(reversed(day.split("/")))) for day in days])
    rows = [("17/02/2020",), ("2020-02-17",), ("17/13/2020",), ("soon",)]
    assert values_in_all(ostend, targets, rule, ["day"], rows, *options) == [
        "2020-02-17",
        None,
        None,
        None,
    ]
    ostend.write("rule.txt", 'day.date(day first).format("EEE d MMM")')
    rows = [("29/02/2020",), ("29/02/2021",), ("31/04/2021",)]
    assert values_in_all(ostend, targets, "rule.txt", ["day"], rows, *options) == [
        "Sat 29 Feb",
        None,
        None,
    ]


def test_a_hyphen_after_letters_is_no_minus_and_the_letters_are_not_shown(ostend, targets):
    rows = [["KOWALSKI-55"], ["QUIZ-7"], ["due -12"]]
    counts = check_against_ostend(
        ostend, targets, 'x.number().format("000")', ["x"], rows, *CHECKED
    )
    assert counts == (3, 3)
    assert "KL" not in ostend("export", "rule.txt", "--to", "duckdb", *CHECKED).stdout


def test_a_blank_row_gets_no_guess(ostend, targets):
    rule = learn(
        ostend, ["phone"], [(n, "+1 " + n) for n in ("5550134", "5550177", "5550102", "5550165")]
    )
    rows = [["5550111"], [""], [" "], [None]]
    assert values_in_all(ostend, targets, rule, ["phone"], rows, "--guess") == [
        "+1 5550111",
        None,
        None,
        None,
    ]


def test_a_mark_that_could_part_thousands_gets_null(ostend, targets):
    prices = [12, 7, 1305, 64, 9, 2180, 41, 85]
    rule = learn(ostend, ["price"], [(str(price), f"{2 * price}.00") for price in prices], 6)
    rows = [["73"], ["1.234"]]
    assert values_in_all(ostend, targets, rule, ["price"], rows, "--check", "table.csv") == [
        "146.00",
        None,
    ]


def test_the_check_counts_the_rows_and_stops_the_doubtful_ones(ostend, targets):
    rows = [*EMAILS, ("a@b@c", ""), ("n/a", "")]
    rule = learn(ostend, ["email"], rows)
    done = ostend("export", rule, "--to", "python", "--check", "table.csv", code=0)
    assert done.stderr == (
        "checked on 7 rows, with no difference: the code covers 5 of the 5 "
        "that the rule is sure of, and none of the other 2\n"
    )


def test_a_kind_that_turns_up_late_in_a_long_table_is_covered(ostend, targets):
    ostend.write("rule.txt", 'x.date(day first).format("yyyy-MM-dd")')
    rows = [(f"{13 + at % 15}/{1 + at % 12}/{1990 + at % 37}",) for at in range(20_000)]
    write_table(ostend, ["x"], [*rows, ("17 March 2001",)])
    done = ostend("export", "rule.txt", "--to", "duckdb", "--check", "table.csv", code=0)
    assert "covers 20,001 of the 20,001" in done.stderr


@pytest.mark.parametrize("options", [(), ("--check", "table.csv"), ("--guess",)])
def test_the_code_holds_no_example(ostend, options):
    rule = learn(ostend, ["email"], EMAILS)
    for target in engines.TARGETS:
        code = ostend("export", rule, "--to", target, *options, code=0).stdout
        assert not re.search("reis|okafor|inbox|dahl|letters|omar", code)


@pytest.mark.parametrize(
    ("notation", "named"),
    [
        ("x.number().to_words()", "'to_words'"),
        ('x.upper(in "tr")', "'upper'"),
        ('x.fetch("a" by "b" in "c")', "'fetch'"),
        ('x.take(1st word ",")', "'take'"),
        ("previous(x)", "previous(x)"),
    ],
)
def test_a_step_without_a_translation_is_refused_by_name(ostend, notation, named):
    ostend.write("rule.txt", notation)
    done = ostend("export", "rule.txt", "--to", "python", code=1)
    assert named in done.stderr
    assert done.stdout == ""


def test_bad_calls_say_what_is_wrong(ostend):
    ostend.write("rule.txt", "x.upper()")
    ostend.write("table.csv", "a,b\n1,2\n")
    assert "--to python" in ostend.error("export", "rule.txt")
    assert "python, duckdb or postgres" in ostend.error("export", "rule.txt", "--to", "excel")
    assert "'x'" in ostend.error("export", "rule.txt", "--to", "python", "--check", "table.csv")
    ostend.error("export", "rule.txt", "--to", "python", "-o", "rule.txt")
    assert ostend.read("rule.txt") == "x.upper()"


def test_one_of_several_rules_is_chosen_by_its_column(ostend, targets):
    rows = [(mail, mail.split("@")[0], host) for mail, host in EMAILS]
    write_table(ostend, ["email", "user", "host"], [*rows[:4], (rows[4][0], "", "")])
    ostend("fill", "table.csv", "--column", "user", "--column", "host", "--save", "rules.json")
    assert "user or host" in ostend.error("export", "rules.json", "--to", "python")
    assert values_in_all(
        ostend, targets, "rules.json", ["email"], [rows[4][:1]], "--column", "user"
    ) == ["omar.said"]


def test_names_and_constants_stay_text(ostend, targets):
    names = [
        'a"b',
        "it's",
        "select",
        "Item1",
        "x\\y",
        "%s",
        "row",
        "名前",
        "two\nlines",
        '"""',
        "{0}",
        "place",
    ]
    constants = [
        "'); DROP TABLE cells; --",
        "\\",
        "\\1",
        '"""',
        "{{ ref }}",
        "{% if %}",
        "%s %%",
        "\n\t",
        "$$",
        "$0 @1",
    ]
    columns = ["`" + json.dumps(name, ensure_ascii=False)[1:-1] + "`" for name in names]
    pieces = [
        f'{column}.replace("-", {json.dumps(constant)}) + {json.dumps(constant)}'
        for column, constant in zip(columns, constants * 2, strict=False)
    ]
    ostend.write(
        "rule.txt",
        " + ".join(pieces)
        + f' + place.split("-").each(item + {json.dumps(constants[1])}).join("")',
    )
    expected = (
        "".join(f"a{constant}b{constant}" for constant in (constants * 2)[: len(names)]) + "a\\b\\"
    )
    assert values_in_all(ostend, targets, "rule.txt", names, [["a-b"] * len(names)], "--guess") == [
        expected
    ]
    ostend.write("rule.txt", ostend.read("rule.txt") + ' + `two\\nlines`.after(1st "-")')
    assert values_in_all(ostend, targets, "rule.txt", names, [["a-b"] * len(names)]) == [
        expected + "b"
    ]
    assert not re.search(r"\{[{%#]", ostend("export", "rule.txt", "--to", "postgres").stdout)


def test_every_keyword_can_name_a_column(ostend, targets, server):
    words = {word for (word,) in server.execute("SELECT word FROM pg_get_keywords()")}
    words |= {
        word for (word,) in duckdb.execute("SELECT keyword_name FROM duckdb_keywords()").fetchall()
    }
    words = sorted(words | {"def", "lambda", "len", "re", "row", "none"})
    for names in (words[at : at + 150] for at in range(0, len(words), 150)):
        ostend.write("rule.txt", " + ".join(f"`{name}`" for name in names))
        assert values_in_all(ostend, targets, "rule.txt", names, [names], "--guess") == [
            "".join(names)
        ]


WORDS = [
    "Zoë",
    "Zoe\u0308",
    "o'Neil",
    "STRAßE",
    "a\\b",
    '"q"',
    "van der Berg",
    "AB-12",
    "(x y)",
    "007",
    "3.5",
    "jo@ex.org",
    "Ærø",
    "Жук",
    "東京",
]
GAPS = [" ", " ", " ", ", ", "-", "/", "  ", "\t", ""]
PATTERNS = [
    "word",
    "digits",
    "letters",
    "name",
    "number",
    "capital",
    "gap",
    '" "',
    '", "',
    '"-"',
    '"\\\\"',
    "character",
    "bracketed",
    "email",
    "capitalized",
]
PLACES = ["1st", "2nd", "last", "2nd last"]
TEXT_STEPS = [
    *(
        f"{pick}({{place}} {{pattern}})"
        for pick in ("take", "before", "after", "starting_at", "ending_at")
    ),
    *(f"{cut}({{count}})" for cut in ("left", "right", "drop_left", "drop_right")),
    *(
        f"{case}()"
        for case in ("upper", "lower", "title", "title_words", "sentence", "upper_first")
    ),
    *(f"{tidy}()" for tidy in ("trim", "trim_punctuation", "squeeze", "strip_accents")),
    *(f"{other}()" for other in ("reverse", "encode_html", "or_empty", "filled")),
    *(
        f"{step}({{pattern}})"
        for step in ("keep", "remove", "contains", "lacks", "ends_with", "starts_with")
    ),
    "field({place}, {pattern})",
    "take({place} in_brackets)",
    'replace({pattern}, "\\\\_")',
    'pad_left(9, "0")',
    'pad_right(9, ".")',
    'shorten({count}, "…")',
    'drop_leading("0")',
    "drop_trailing(digits)",
    "shift_letters(13)",
    'all({pattern}).left(1).join(".")',
    'split({pattern}).filled().join_reversed("|")',
    'split(" ").join_sorted("+")',
    'all(digits).pad_left(4, "0").put_back()',
    'all({pattern}).count().format("0")',
    "split({pattern}).item({place})",
    'chunks(2).each(item.upper() + "\'").join(":")',
    'lookup("007": "bond", "Zoë": "it\'s")',
]
NUMBER_STEPS = [
    *(
        f"{way}({step})"
        for way in ("round", "round_up", "round_down", "truncate")
        for step in ("0.5", "15", "100", "0.01")
    ),
    *(
        "absolute()",
        "times(1.8)",
        "plus(-32)",
        "divided_by(3)",
        "divided_by(1000)",
        "power(2)",
        "convert(fahrenheit, celsius)",
        "convert(inch, millimeter)",
    ),
    *(
        f"{op}(m.number())"
        for op in ("add", "subtract", "multiply", "divide", "min", "add_percent")
    ),
]
NUMBER_FORMATS = [
    "0",
    "0.0",
    "0.00",
    "0.##",
    "#,##0.00",
    "#.##0,0",
    "(000.0#)",
    "+0",
    "0.0-",
    "??0.??",
    "#,##,##0",
]
DATE_STEPS = [
    "",
    "",
    ".plus(30 days)",
    ".plus_months(-13)",
    ".end_of_month()",
    ".round(15 minutes)",
    '.round_down(2 hours).range("-", 119 minutes)',
]
FIELDS = re.findall(r"\S+", "yyyy yy YYYY M MM MMM MMMM d dd do D DDD EEE EEEE e F w ww Q")
FIELDS += ["H", "HH", "h", "hh", "a", "aa", "m", "mm", "s", "ss", "SSS", "[H]"]


def random_rule(draw):
    def piece():
        kind = draw.random()
        if kind < 0.6:
            steps = (draw.choice(TEXT_STEPS) for _ in range(draw.randint(1, 2)))
            return ".".join(
                [
                    draw.choice("xy"),
                    *(
                        step.format(
                            place=draw.choice(PLACES),
                            pattern=draw.choice(PATTERNS),
                            count=draw.randint(1, 4),
                        )
                        for step in steps
                    ),
                ]
            )
        if kind < 0.8:
            return f'n.number().{draw.choice(NUMBER_STEPS)}.format("{draw.choice(NUMBER_FORMATS)}")'
        layout = draw.choice([" ", "-", "%", "{", "'at'", "é"]).join(draw.sample(FIELDS, 3))
        language = draw.choice(["", "", ', in "fr"'])
        return f'd.date(day first){draw.choice(DATE_STEPS)}.format("{layout}"{language})'

    body = ' + "\'\\\\" + '.join(piece() for _ in range(draw.randint(1, 2)))
    test = draw.choice(["n >= 0.5", 'x.contains(" ")', "not y.filled() or n < m"])
    return draw.choice(
        [body, body, f"{body} or {piece()}", f"if {test} then {body} else {piece()}"]
    )


def random_row(draw):
    def text():
        return "".join(draw.choice(WORDS) + draw.choice(GAPS) for _ in range(draw.randint(1, 3)))

    def number():
        halves = [
            "0.5",
            "-0.5",
            "2.5",
            "0.125",
            "-0.005",
            "1.005",
            "999.995",
            "-7.5",
            "0",
            "150",
            "1,234,567.25",
            "$12.50",
        ]
        return draw.choice([*halves, f"{draw.uniform(-500, 500):.{draw.randint(0, 3)}f}"])

    day, month, year = (
        draw.randint(1, 31),
        draw.randint(1, 12),
        draw.choice([1969, 2000, 2018, 2021, 2024]),
    )
    name = calendar.month_abbr[month]
    date = draw.choice(
        [f"{day}/{month}/{year}", f"{year}-{month:02}-{day:02}", f"{day} {name} {year % 100:02}"]
    )
    time = draw.choice([" 00:00", " 23:52:30", " 7:07 pm", " 12:30:01.5"])
    return [
        draw.choice([cell] * 12 + ["", None])
        for cell in (text(), text(), number(), number(), date + time)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_random_rules_give_ostends_values_on_awkward_text(ostend, targets, seed):
    draw = random.Random(seed)
    results = covered = exported = 0
    for _ in range(20):
        notation = random_rule(draw)
        rows = [random_row(draw) for _ in range(40)]
        options = draw.choice([CHECKED, CHECKED, (*CHECKED, "--guess"), ()])
        write_table(ostend, "xynmd", [[cell or "" for cell in row] for row in rows])
        if (
            ostend(
                "export", ostend.write("rule.txt", notation), "--to", "duckdb", *options
            ).returncode
            == 1
        ):
            continue
        counts = check_against_ostend(ostend, targets, notation, "xynmd", rows, *options)
        exported += 1
        if "--guess" in options:
            results, covered = results + counts[0], covered + counts[1]
    assert exported >= 16
    assert covered >= 0.9 * results > 0


def test_the_manuals_examples_of_steps_are_exported_or_refused(ostend, targets):
    """Each row of the tables of docs/rules.md, with its one cell as the table to check."""
    manual = (ostend.root / "docs/rules.md").read_text()
    examples = re.findall(r"^\| `(.*\bx\b.*)` \| `(.*)` \| (?:`(.*)`|-) \|$", manual, re.MULTILINE)
    covered = 0
    for notation, cell, result in examples:
        ostend.write("rule.txt", notation.replace("\\|", "|"))
        write_table(ostend, ["id", "x"], [(1, cell)])
        if ostend("export", "rule.txt", "--to", "duckdb", *CHECKED, "--guess").returncode == 1:
            continue
        [value] = values_in_all(ostend, targets, "rule.txt", ["x"], [[cell]], *CHECKED, "--guess")
        assert value in (None, result), notation
        covered += value == (result or None)
    assert covered >= 100


def test_the_python_module_is_typed_and_works_in_pandas_and_polars(ostend):
    import pandas as pd
    import polars as pl

    ostend.write(
        "rule.txt",
        'name.title() + " " + (price / 3).format("0.00")'
        ' + day.date(day first).plus_months(1).format(" d MMM") + name.left(1).lookup("a": "!")',
    )
    ostend("export", "rule.txt", "--to", "python", "-o", "exported.py", code=0)
    typed = subprocess.run(
        [
            sys.executable,
            "-m",
            "mypy",
            "--strict",
            "--cache-dir",
            ostend.root / ".mypy_cache",
            "exported.py",
        ],
        cwd=ostend.folder,
        capture_output=True,
        text=True,
    )
    assert typed.returncode == 0, typed.stdout

    module = {"pl": pl}
    exec(ostend.read("exported.py"), module)
    usage = dict(line.split(": ", 1) for line in module["__doc__"].splitlines()[-2:])
    cells = {"name": ["ada king", None], "price": ["10", "1"], "day": ["2024-01-31", None]}
    module["frame"] = frame = pd.DataFrame(cells)
    exec(usage["pandas"], module)
    assert frame["output"][0] == "Ada King 3.33 29 Feb!"
    module["frame"] = pl.DataFrame(cells)
    assert eval(usage["Polars"], module)["output"].to_list() == ["Ada King 3.33 29 Feb!", None]
