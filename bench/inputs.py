"""Made-up inputs of any size, the same on every run."""

import datetime
import json
import random
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import ROOT

MODELS = ROOT / "examples" / "sketches"
SYLLABLES = ["ber", "ko", "lan", "mi", "nor", "pa", "ris", "sen", "tor", "vel", "du", "sha"]

Row = Sequence[str]


def word(draw: random.Random) -> str:
    return "".join(draw.choices(SYLLABLES, k=draw.randint(2, 4)))


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def write_table(path: Path, names: Row, rows: Iterable[Row]) -> Path:
    def line(cells: Row) -> str:
        return ",".join(f'"{cell}"' if "," in cell else cell for cell in cells) + "\n"

    return write(path, line(names) + "".join(map(line, rows)))


def write_workbook(path: Path, rows: str, *, tail: str = "", styles: str = "") -> Path:
    """The least that counts as one, around that XML. It is not compressed."""

    def link(kind: str) -> str:
        return f'<Relationship Id="{kind}" Type="{kind}" Target="/{kind}.xml"/>'

    parts = {
        "_rels/.rels": link("officeDocument"),
        "_rels/officeDocument.xml.rels": link("worksheet") + link("styles"),
        "officeDocument.xml": '<sheets><sheet name="S" id="worksheet"/></sheets>',
        "worksheet.xml": f"<worksheet><sheetData>{rows}</sheetData>{tail}</worksheet>",
        "styles.xml": f"<styleSheet>{styles}</styleSheet>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


@dataclass(frozen=True)
class Column:
    """A column to fill, and the same rule written by hand for Miller and for pandas."""

    name: str
    draw_row: Callable[[random.Random], tuple[str, str]]
    miller: str
    pandas: Callable[[Any], Any]

    def pairs(self, count: int) -> list[tuple[str, str]]:
        draw = random.Random(self.name)
        return [self.draw_row(draw) for _ in range(count)]

    def write(self, path: Path, count: int, examples: int = 40) -> Path:
        """Forty examples show a number rounded up and one that ends in 0, so no row is in doubt."""
        rows = (
            [str(number), value, SYLLABLES[number % 7], result if number < examples else ""]
            for number, (value, result) in enumerate(self.pairs(count))
        )
        return write_table(path, ["id", "value", "team", "result"], rows)


def date_row(draw: random.Random) -> tuple[str, str]:
    day = datetime.date(1990, 1, 1) + datetime.timedelta(draw.randrange(13000))
    return f"{day.day:02}/{day.month:02}/{day.year}", day.isoformat()


def number_row(draw: random.Random) -> tuple[str, str]:
    # Never a half, which Miller's binary floats would round their own way.
    ten_thousandths = 10 * draw.randrange(10_000, 9_000_000) + draw.choice([1, 3, 7, 9])
    cents = (ten_thousandths + 50) // 100
    return f"{ten_thousandths / 10_000:.4f}", f"{cents / 100:.2f}"


def login_row(draw: random.Random) -> tuple[str, str]:
    first, last = word(draw), word(draw)
    return f"{last.capitalize()}, {first.capitalize()}", f"{first}.{last}"


def log_row(draw: random.Random) -> tuple[str, str]:
    moment = datetime.datetime(2024, 1, 1) + datetime.timedelta(seconds=draw.randrange(10**8))
    user, path = word(draw), "/".join(word(draw) for _ in range(draw.randint(1, 4)))
    line = f"{moment:%Y-%m-%dT%H:%M:%S} GET /{path} user={user} took {draw.randrange(900)}ms"
    return line, user.upper()


def host_row(draw: random.Random) -> tuple[str, str]:
    host = word(draw)
    return f"{word(draw)}@{host}.{draw.choice(['org', 'com', 'co.uk', 'io'])}", host


DATE = Column(
    "date",
    date_row,
    '$result = $value[7:10] . "-" . $value[4:5] . "-" . $value[1:2]',
    lambda values: values.str[6:10] + "-" + values.str[3:5] + "-" + values.str[:2],
)
NUMBER = Column(
    "number",
    number_row,
    '$result = fmtnum($value, "%.2f")',
    lambda values: values.astype(float).map("{:.2f}".format),
)
HOST = Column(
    "host",
    host_row,
    '$result = splitax(splitax($value, "@")[2], ".")[1]',
    lambda values: values.str.replace(r"^.*@([^.]*).*", r"\1", regex=True),
)
LOGIN = Column(
    "login",
    login_row,
    'p = splitax(tolower($value), ", "); $result = p[2] . "." . p[1]',
    lambda values: values.str.lower().str.replace(r"(.*), (.*)", r"\2.\1", regex=True),
)
LOG = Column(
    "log",
    log_row,
    '$result = toupper(splitax(splitax($value, "=")[2], " ")[1])',
    lambda values: values.str.replace(r"^.*=(\S*).*", r"\1", regex=True).str.upper(),
)
COLUMNS = (HOST, LOGIN, LOG, DATE, NUMBER)


def untidy_table(path: Path, count: int) -> Path:
    """Every tenth name has no comma, unlike the examples."""
    rows = (
        [value.replace(",", "") if number % 10 == 9 else value, result if number < 5 else ""]
        for number, (value, result) in enumerate(LOGIN.pairs(count))
    )
    return write_table(path, ["value", "result"], rows)


def sentences(count: int, length: int) -> list[tuple[str, str]]:
    """Words of about `length` characters in all, and the last but one with a capital."""
    draw = random.Random(length)
    lists = [[word(draw) for _ in range(draw.randint(3, 5) + length // 10)] for _ in range(count)]
    return [(" ".join(words), words[-2].capitalize()) for words in lists]


def string_facts(pairs: Iterable[tuple[str, str]]) -> str:
    return "".join(f"pos(w(1,{len(a)},{list(a)}),w(_,{len(b)},{list(b)})).\n" for a, b in pairs)


def robot_facts(side: int, count: int = 1) -> str:
    """With several examples, no short program fits."""
    draw = random.Random(side)

    def state() -> str:
        return f"w({','.join(str(draw.randint(1, side)) for _ in range(4))},0,{side})"

    return "".join(f"pos({state()},{state()}).\n" for _ in range(count))


def pixel_facts(side: int, count: int = 1) -> str:
    draw = random.Random(side)

    def cells() -> list[int]:
        return draw.choices([0, 1], k=side * side)

    starts = ([0] * side**2 if count == 1 else cells() for _ in range(count))
    size = f"{side},{side}"
    return "".join(f"pos(w(1,1,{size},{start}),w(_,_,{size},{cells()})).\n" for start in starts)


@dataclass(frozen=True)
class Sketch:
    model: Path
    data: Path
    hypers: Path | None = None

    def files(self) -> list[Any]:
        return [self.model, self.data, *filter(None, [self.hypers])]

    def arguments(self) -> list[object]:
        hypers = ["--hypers", self.hypers] if self.hypers else []
        return [self.model, "--data", self.data, *hypers]


def sketch(stem: Path, model: str, instances: object, **hypers: int) -> Sketch:
    data = write(stem.with_suffix(".data.json"), json.dumps(instances))
    sizes = write(stem.with_suffix(".hypers.json"), json.dumps(hypers))
    return Sketch(MODELS / f"{model}.py", data, sizes)


def ring(stem: Path, k: int, *, zeros: bool = False) -> Sketch:
    """The TerpreT problem."""
    draw = random.Random(k)
    bits = [0] + [0 if zeros else draw.randrange(2) for _ in range(k - 1)]
    observed = [bits[i] ^ bits[(i + 1) % k] for i in range(k)]
    return sketch(stem, "parity", {"first": 0, "y": observed}, k=k)


def circuit(stem: Path, wires: int, hidden_gates: int, gates: int, seed: int = 0) -> Sketch:
    """The whole truth table of a random circuit, to be met with so many gates."""
    draw = random.Random(f"{wires} {hidden_gates} {seed}")
    hidden = [
        (draw.randrange(3), *draw.sample(range(wires), 2), gate % wires)
        for gate in range(hidden_gates)
    ]
    instances = []
    for number in range(2**wires):
        start = [number >> wire & 1 for wire in range(wires)]
        state = list(start)
        for kind, left, right, target in hidden:
            a, b = state[left], state[right]
            state[target] = [a & b, a | b, a ^ b][kind]
        instances.append({"initial_wires": start, "final_wires": state})
    return sketch(stem, "circuit", instances, numWires=wires, numGates=gates, numOutputs=wires)


def cipher(stem: Path, count: int) -> Sketch:
    draw = random.Random(count)
    words = [draw.choices(range(26), k=3) for _ in range(count)]
    return sketch(stem, "cipher", [{"word": w, "code": (w[2] + 11) % 26} for w in words])


def increment(stem: Path, length: int, steps: int) -> Sketch:
    """The example Turing machine's task, on a longer tape and with more time."""
    data = json.loads((MODELS / "turing-increment.data.json").read_text())[0]
    sizes = json.loads((MODELS / "turing-increment.hypers.json").read_text())[data["hypers"]]
    padding = [2] * (length - sizes["tapeLength"])
    instances = [
        {
            name: cells + padding if isinstance(cells, list) else cells
            for name, cells in each.items()
        }
        for each in data["instances"]
    ]
    return sketch(
        stem, "turing", instances, **sizes | {"tapeLength": length, "numTimesteps": steps}
    )
