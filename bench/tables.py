"""Large made-up tables, each with a rule to learn."""

import datetime
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

FIRST = ["Amara", "Björn", "Chen", "Dolores", "Ewa", "Farid", "Grete", "Hugo", "Ines", "Jamal"]
SYLLABLES = ["ber", "ko", "lan", "mi", "nor", "pa", "ris", "sen", "tor", "vel"]
CITIES = ["Lisbon", "Nairobi", "Osaka", "Quito", "Tallinn"]
# Enough to show a number rounded up and one that ends in zero, so that no row is in doubt.
EXAMPLES = 40


def name_row(draw: random.Random) -> tuple[str, str]:
    first = draw.choice(FIRST)
    last = "".join(draw.choices(SYLLABLES, k=draw.randint(2, 4))).capitalize()
    return f"{first} {last}", f"{first[0]}. {last}"


def date_row(draw: random.Random) -> tuple[str, str]:
    day = datetime.date(1990, 1, 1) + datetime.timedelta(draw.randrange(13000))
    return f"{day.day:02}/{day.month:02}/{day.year}", day.isoformat()


def number_row(draw: random.Random) -> tuple[str, str]:
    # Never a half, which Miller's binary floats would round their own way.
    ten_thousandths = 10 * draw.randrange(10_000, 9_000_000) + draw.choice([1, 3, 7, 9])
    cents = (ten_thousandths + 50) // 100
    return f"{ten_thousandths / 10_000:.4f}", f"{cents / 100:.2f}"


@dataclass(frozen=True)
class Job:
    name: str
    draw_row: Callable[[random.Random], tuple[str, str]]
    miller: str

    def rows(self, count: int) -> Iterator[tuple[str, str, str, str]]:
        """The id, the input, a city and the right output."""
        draw = random.Random(self.name)
        for number in range(count):
            value, result = self.draw_row(draw)
            yield str(number), value, draw.choice(CITIES), result

    def write(self, path: Path, count: int) -> None:
        with path.open("w") as file:
            file.write("id,value,city,result\n")
            for number, (key, value, city, result) in enumerate(self.rows(count)):
                file.write(f"{key},{value},{city},{result if number < EXAMPLES else ''}\n")


JOBS = [
    Job("name", name_row, 'p = splitax($value, " "); $result = p[1][1:1] . ". " . p[2]'),
    Job("date", date_row, '$result = $value[7:10] . "-" . $value[4:5] . "-" . $value[1:2]'),
    Job("number", number_row, '$result = fmtnum($value, "%.2f")'),
]
