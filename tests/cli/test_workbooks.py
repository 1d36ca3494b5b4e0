"""Workbooks from openpyxl, XlsxWriter and LibreOffice, and XML that none of them writes."""

import csv
import datetime
import io
import re
import shutil
import struct
import subprocess
import zipfile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import CALENDAR_MAC_1904

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
SHEET = "xl/worksheets/sheet1.xml"
NAMES = ["ada", "alan", "grace", "edsger", "barbara"]
SHOUTED = [name.upper() for name in NAMES]
TYPED = [["name", "loud"], *([name, name.upper() if name in NAMES[:3] else None] for name in NAMES)]


def save(ostend, rows, *, formats=None, change=None, top=1, left=1, name="book.xlsx"):
    """By openpyxl. `formats` has a number format for some columns, by their letters."""
    book = openpyxl.Workbook()
    sheet = book.active
    for row, values in enumerate(rows, top):
        for column, value in enumerate(values, left):
            if value is not None:
                cell = sheet.cell(row, column, value)
                if row > top and cell.column_letter in (formats or {}):
                    cell.number_format = formats[cell.column_letter]
    if change:
        change(sheet)
    book.save(ostend.folder / name)


def parts(ostend, name="book.xlsx"):
    with zipfile.ZipFile(ostend.folder / name) as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def pack(ostend, contents, name="book.xlsx", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(ostend.folder / name, "w", method) as archive:
        for part, content in contents.items():
            archive.writestr(part, content)


def save_xml(ostend, rows, *, tail="", prefix=""):
    """A workbook whose sheet has just this XML."""
    save(ostend, [["shared"]])
    xmlns = f'xmlns{":" + prefix if prefix else ""}="{MAIN}"'
    xml = f"<worksheet {xmlns}><sheetData>{rows}</sheetData>{tail}</worksheet>"
    if prefix:
        xml = xml.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:")
    pack(ostend, parts(ostend) | {SHEET: xml})


def text(value, at=""):
    place = f' r="{at}"' if at else ""
    return f'<c{place} t="inlineStr"><is><t>{value}</t></is></c>'


def run(ostend, notation, *more, column="new", output="out.xlsx", code=0):
    ostend.write("rule.txt", notation)
    return ostend(
        "run", "rule.txt", "book.xlsx", "--column", column, "-o", output, *more, code=code
    )


def seen(ostend, *more, name="book.xlsx"):
    """The table as it is read, by way of CSV with one more column."""
    ostend.write("rule.txt", '"x"')
    ostend("run", "rule.txt", name, "--column", "more", "-o", "seen.csv", *more, code=0)
    lines = ostend.read("seen.csv").removeprefix("\ufeff")
    return [row[:-1] for row in csv.reader(io.StringIO(lines, newline=""))]


def fill(ostend, *more, code=0):
    ostend("fill", "book.xlsx", "-o", "out.xlsx", "--set", "text.check=0", *more, code=code)
    return load(ostend)


def load(ostend, name="out.xlsx", **options):
    return openpyxl.load_workbook(ostend.folder / name, **options).active


def values(cells):
    return [cell.value for cell in cells]


# Reading


@pytest.mark.parametrize("mac", [False, True])
def test_cells_are_read_as_they_show(ostend, mac):
    cells = [
        (datetime.date(2024, 3, 4), "dd/mm/yyyy", "04/03/2024"),
        (datetime.date(2024, 3, 4), "mm-dd-yy", "2024-03-04"),  # That of the reader's country.
        (datetime.datetime(2024, 3, 4, 13, 5), "d mmm yy h:mm AM/PM", "4 Mar 24 1:05 PM"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00"),
        (0.125, "0.0%", "12.5%"),
        (6103, "00000", "06103"),
        (0.1 + 0.2, "General", "0.3"),
        (1234.567, '#,##0.00 "€"', "1,234.57 €"),
        (True, "General", "TRUE"),
        ("#DIV/0!", "General", "#DIV/0!"),
        (" a < b & _c_\n", "General", " a < b & _c_\n"),
        ("7", '"No. "@', "No. 7"),
    ]

    def change(sheet):
        if mac:
            sheet.parent.epoch = CALENDAR_MAC_1904
        for row, (_, code, _) in enumerate(cells, 2):
            sheet.cell(row, 1).number_format = code

    save(ostend, [["cell"], *([value] for value, _, _ in cells)], change=change)
    assert seen(ostend)[1:] == [[shown] for _, _, shown in cells]


@pytest.mark.parametrize("prefix", ["", "x"])
def test_xml_in_all_its_forms_is_read_and_patched(ostend, prefix):
    runs = "<r><t>東</t></r><r><rPr><b/></rPr><t>京</t></r><rPh sb='0' eb='2'><t>トウ</t></rPh>"
    rows = f"""
        <row>{text("name")}{text("loud")}{text("note")}</row>
        <row><c t="inlineStr"><is>{runs}</is></c><c/>{text("b")}</row>
        <row r="5" spans="1:1">{text("a_x000A_b_x005F_x0041_&#233;")}</row>
        <row><c t="str"><f>"c"</f><v>c</v></c>{text("d", "C6")}{text("beyond")}</row>
        <row><c t="d"><v>2024-03-04</v></c></row>"""
    save_xml(ostend, rows, prefix=prefix)
    names = ["東京", "", "a\nb_x0041_é", "c", "2024-03-04"]
    assert [row[0] for row in seen(ostend)[1:]] == names
    run(ostend, "name.upper()", column="loud")
    assert seen(ostend, name="out.xlsx")[1:] == [
        [name, name.upper(), note] for name, note in zip(names, ["b", "", "", "d", ""], strict=True)
    ]
    assert values(load(ostend)[6]) == ['="c"', "C", "d", "beyond"]
    assert b'spans="1:2"' in parts(ostend, "out.xlsx")[SHEET]


def test_shared_rich_text_has_no_phonetic_runs(ostend):
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "bell\a"])
        sheet.write_rich_string(2, 0, "half ", book.add_format({"bold": True}), "bold")
    contents = parts(ostend)
    strings = "xl/sharedStrings.xml"
    contents[strings] = contents[strings].replace(b"</si>", b"<rPh><t>no</t></rPh></si>")
    pack(ostend, contents, method=zipfile.ZIP_STORED)
    assert seen(ostend) == [["name"], ["bell\a"], ["half bold"]]


@pytest.mark.parametrize(
    "above",
    [
        [],
        [["Staff"]],
        [["name"], []],
        [["Staff"], ["Printed:", datetime.date(2024, 3, 4)], ["By:", "Ada"], []],
    ],
)
def test_the_header_is_found_below_a_title_and_away_from_the_corner(ostend, above):
    save(ostend, above + TYPED, top=3, left=2, change=lambda sheet: sheet.cell(12, 7, "a note"))
    for more in ([], ["--from", "name"], ["--header-row", 3 + len(above)]):
        assert values(fill(ostend, *more)["C"][3 + len(above) :])[:5] == SHOUTED


def test_the_header_is_told_from_pairs_of_labels_and_values(ostend):
    def embolden(sheet):
        sheet["A4"].font = Font(bold=True)

    pairs = [["Customer", "ACME"], ["Period", "May"]]
    save(ostend, [*pairs, *([*row, "x"] for row in TYPED)])
    assert seen(ostend)[0] == ["name", "loud", "x"]
    save(ostend, [*pairs, [], *TYPED], change=embolden)
    assert seen(ostend)[0] == ["name", "loud"]
    save(ostend, [*TYPED[:2], [], *TYPED[2:]])
    assert seen(ostend)[0] == ["name", "loud"]


def test_a_tables_totals_and_what_stands_apart_below_it_are_no_data(ostend):
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        columns = [{"header": "name", "total_string": "all"}, {"header": "loud"}]
        sheet.add_table("A1:B7", {"columns": columns, "data": TYPED[1:], "total_row": True})
        sheet.write_column("A9", ["confidential", "draft"])
    assert values(fill(ostend)["B"][1:]) == [*SHOUTED, None, None, None, None]


def test_a_merged_cell_is_read_in_each_of_its_rows_and_filled_in_none_but_the_first(ostend):
    def change(sheet):
        for cells in ("A1:C1", "A3:A5", "C3:C4", "B6:C6"):
            sheet.merge_cells(cells)

    rows = [["Teams"], ["team", "name", "loud"], ["red", "a"], [None, "b"], [None, "c"], ["x", "d"]]
    save(ostend, rows, change=change)
    done = run(ostend, "team.upper() + name", column="loud")
    assert values(load(ostend)["C"][2:]) == ["REDa", None, "REDc", None]
    assert "2 rows done" in done.stderr and "merged" in done.stderr


def test_a_formula_that_shows_nothing_is_not_overwritten(ostend):
    rows = f"""
        <row>{text("name")}{text("loud")}</row>
        <row>{text("a")}<c t="str"><f>""</f><v></v></c></row>
        <row>{text("b")}<c><f>1+1</f></c></row>
        <row>{text("c")}<c t="str"><f t="array" ref="B4:B5">C4:C5</f><v></v></c></row>
        <row>{text("d")}<c t="str"><v></v></c></row>
        <row>{text("e")}</row>"""
    save_xml(ostend, rows)
    done = run(ostend, "name.upper()", column="loud")
    assert "1 row done" in done.stderr and "formula" in done.stderr
    assert (
        parts(ostend, "out.xlsx")[SHEET].replace(text("E", "B6").encode(), b"")
        == parts(ostend)[SHEET]
    )


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_a_formula_without_a_value_is_refused_where_it_is_needed(ostend, writer):
    rows = [[*row, f"=LEN(A{at})" if at > 1 else "length"] for at, row in enumerate(TYPED, 1)]
    if writer == "openpyxl":
        save(ostend, rows)
    else:
        with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    assert values(fill(ostend)["B"][1:]) == SHOUTED
    message = run(ostend, 'length + "!"', code=2).stderr
    assert "book.xlsx:2" in message and "'length'" in message and "spreadsheet" in message


@pytest.mark.parametrize("formula", ['=B{}&"@x.org"', "=UPPER(B{})"])
def test_a_column_that_is_computed_from_the_one_to_fill_is_not_learned_from(ostend, formula):
    people = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Edsger Dijkstra", "Barbara Liskov"]
    logins = [(name[0] + name.split()[1]).lower() for name in people]
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "login", "computed"])
        for at, (name, login) in enumerate(zip(people, [*logins[:3], "", ""], strict=True), 1):
            sheet.write_formula(at, 0, f'="{name}"', None, name)
            sheet.write(at, 1, login)
            value = login + "@x.org" if "@" in formula else login.upper() or " "
            sheet.write_formula(at, 2, formula.format(at + 1), None, value)
    assert values(fill(ostend)["B"][1:]) == logins


def test_hidden_decimals_are_in_doubt_only_where_they_would_change_a_number(ostend):
    save(ostend, [["kg"], [2], [2.4]], formats={"A": "0"})
    run(ostend, 'kg + " kg"')
    assert values(load(ostend)["B"][1:]) == ["2 kg", "2 kg"]
    done = run(ostend, '"" + (kg * 1000).format("0")', code=1)
    assert values(load(ostend)["B"][1:]) == [2000, None]
    assert "hidden decimals" in done.stderr
    save(ostend, [["kg", "new"], [3.4, 3000], [2.4]], formats={"A": "0"})
    run(ostend, '"" + (kg * 1000).format("0")')
    assert load(ostend)["B3"].value == 2000


def test_a_hidden_century_is_in_doubt_only_where_the_rule_mistakes_it(ostend):
    days = [[datetime.date(year, 9, 22)] for year in (1987, 2012, 1912)]
    save(ostend, [["born"], *days], formats={"A": "dd/mm/yy"})
    done = run(ostend, 'born.date(day first).format("yyyy")', code=1)
    assert values(load(ostend)["B"][1:]) == [1987, 2012, None]
    assert "another century" in done.stderr
    run(ostend, 'born.date(day first, from 1900).format("yyyy")', code=1)
    assert values(load(ostend)["B"][1:]) == [1987, None, 1912]
    for harmless in ('born.date(day first).format("MMMM")', "born.right(2)"):
        run(ostend, harmless)


# Writing


@pytest.mark.parametrize(
    ("examples", "years"),
    [((2027, 2033), [2035, None]), ((1931, 1958), [1935, 1975]), ((1940, 2025), [None, 1975])],
)
def test_two_digits_of_a_year_go_by_the_examples_or_stay_text(ostend, examples, years):
    rows = [[f"04/03/{year % 100}", datetime.date(year, 3, 4)] for year in examples]
    save(ostend, [["a", "new"], *rows, ["04/03/35"], ["04/03/75"]], formats={"B": "dd/mm/yy"})
    run(ostend, "a")
    written = values(load(ostend)["B"][3:])
    assert [None if isinstance(cell, str) else cell.year for cell in written] == years


@pytest.mark.parametrize(
    ("code", "example", "results"),
    [
        ("General", 1.5, {"42": 42, "-0.25": -0.25, "06103": "06103", "1" * 16: "1" * 16}),
        ("General", "10001", {"42": "42"}),
        ("General", True, {"FALSE": False, "true": "true"}),
        ("0.0%", 0.5, {"5.7%": 0.057, "5.75%": "5.75%"}),
        ("#,##0.00", 1.5, {"1,234.50": 1234.5, "n/a": "n/a"}),
        ("@", "x", {"=1+1": "=1+1", " <&> ": " <&> "}),
        (
            "d mmm yyyy",
            datetime.date(2020, 1, 2),
            {"4 Mar 2024": datetime.datetime(2024, 3, 4), "30 Feb 2024": "30 Feb 2024"},
        ),
    ],
)
def test_filled_cells_take_the_type_and_style_of_the_examples(ostend, code, example, results):
    def change(sheet):
        for at, source in enumerate(results, 3):
            sheet.cell(at, 1, source).data_type = "s"
        sheet["B2"].font = Font(bold=True)

    save(ostend, [["source", "copy"], ["?", example]], formats={"B": code}, change=change)
    run(ostend, "source", "--guess", column="copy", code=None)
    cells = load(ostend)["B"][2:]
    assert [(type(one), one) for one in values(cells)] == [(type(v), v) for v in results.values()]
    assert all(c.font.b and c.number_format == code and c.data_type != "f" for c in cells)
    assert [row[1] for row in seen(ostend, name="out.xlsx")[2:]] == list(results)


def test_a_number_with_a_last_zero_gets_a_format_so_that_it_is_summed(ostend):
    def change(sheet):
        sheet["B2"].font = Font(italic=True)

    save(ostend, [["x", "y"], ["1.234", 1.23], ["3.099"], ["4.001"], ["5.678"]], change=change)
    run(ostend, '"" + (x * 1).format("0.00")', column="y")
    cells = load(ostend)["B"][2:]
    assert values(cells) == [3.1, 4, 5.68] and all(cell.font.i for cell in cells)
    assert [cell.number_format for cell in cells] == ["0.00", "0.00", "General"]


def test_banded_rows_keep_their_bands(ostend):
    def change(sheet):
        for row in range(2, 7):
            sheet.cell(row, 2).fill = PatternFill(
                "solid", fgColor="EEEEEE" if row % 2 else "FFFFFF"
            )

    save(ostend, TYPED, change=change)
    assert [cell.fill.fgColor.rgb[2] for cell in fill(ostend)["B"][1:]] == list("FEFEF")


def test_without_examples_a_cell_goes_by_its_own_format(ostend):
    def change(sheet):
        sheet["B2"].number_format = "yyyy-mm-dd"
        sheet["B3"].number_format = "@"

    sources = ["2024-03-04", "7", "7", "2024-03-04", "123456789012"]
    save(ostend, [["a", "b"], *([source] for source in sources)], change=change)
    run(ostend, "a", column="b")
    assert values(load(ostend)["B"][1:]) == [datetime.datetime(2024, 3, 4), "7", 7, *sources[3:]]


@pytest.mark.parametrize("kind", ["table", "filter"])
def test_an_appended_column_joins_the_table_or_filter_beside_it(ostend, kind):
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("B3", NAMES)
        bold = book.add_format({"bold": True})
        if kind == "table":
            sheet.add_table("B2:B7", {"columns": [{"header": "name", "header_format": bold}]})
        else:
            sheet.write("B2", "name", bold)
            sheet.autofilter("B2:B7")
    run(ostend, "name.upper()", column="a & b")
    sheet = load(ostend)
    assert values(sheet["C"][1:]) == ["a & b", *SHOUTED] and sheet["C2"].font.b
    assert load(ostend, read_only=True).calculate_dimension() == "B2:C7"
    if kind == "table":
        table = sheet.tables["Table1"]
        assert table.ref == table.autoFilter.ref == "B2:C7"
        assert table.column_names == ["name", "a & b"]
    else:
        assert sheet.auto_filter.ref == "B2:C7"
        assert b"!$B$2:$C$7<" in parts(ostend, "out.xlsx")["xl/workbook.xml"]


def test_an_added_format_never_becomes_that_of_a_style_which_had_none(ostend):
    save(ostend, [["a"], [1234.567]], formats={"A": "0.0000"})
    contents = parts(ostend)
    contents["xl/styles.xml"] = re.sub(rb"<numFmts.*</numFmts>", b"", contents["xl/styles.xml"])
    pack(ostend, contents)
    run(ostend, '"3.10"')
    assert seen(ostend, name="out.xlsx")[1][:2] == ["1234.567", "3.10"]


def test_text_never_takes_a_style_that_would_put_words_around_it(ostend):
    def change(sheet):
        sheet["A1"].number_format = '@" (new)"'

    save(ostend, [["name"], ["a"]], change=change)
    run(ostend, '"x"')
    assert seen(ostend, name="out.xlsx") == [["name (new)", "new"], ["a", "x"]]


def test_an_appended_column_passes_over_notes(ostend):
    save(ostend, [["name"], ["a"], ["b"], ["c"], ["d"], ["e", "ask Ada"]])
    run(ostend, "name.upper()")
    assert values(load(ostend)[6]) == ["e", "ask Ada", "E"]


def test_only_formulas_that_depend_on_filled_cells_lose_their_values(ostend):
    stale = [
        "=SUM(Data!B:B)", "='Data'!$B$3", "=A1+1", "=SUM(Results)", "=SUM(People[twice])",
        '=INDIRECT("Data!B3")', "=SUM(Data!3:3)", "=Data!C3", "=SUM(Data:Sums!B3)", "=A11", "=A2",
    ]  # fmt: skip
    fresh = ["=Data!B2", "=SUM(Data!A:A)", '="Data!B3"', "=SUM(People[n])", "=LOG10(C1)", "=B3"]
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        data, sums = book.add_worksheet("Data"), book.add_worksheet("Sums")
        data.add_table(
            "A1:B3",
            {
                "name": "People",
                "columns": [{"header": "n"}, {"header": "twice"}],
                "data": [[1, 2], [2]],
            },
        )
        data.write_formula("C2", "=B2", None, 9)
        data.write_formula("C3", "=B3", None, 9)
        book.define_name("Results", "=Data!$B$2:$B$3")
        for column, formulas in ((0, stale), (2, fresh)):
            for row, formula in enumerate(formulas):
                sums.write_formula(row, column, formula, None, 9)
    contents = parts(ostend)
    contents[SHEET] = (
        contents[SHEET]
        .replace(b"<f>B2</f>", b'<f t="shared" ref="C2:C3" si="0">B2</f>')
        .replace(b"<f>B3</f>", b'<f t="shared" si="0"/>')
    )
    contents["xl/workbook.xml"] = contents["xl/workbook.xml"].split(b"<calcPr")[0] + b"</workbook>"
    pack(ostend, contents)
    run(ostend, '"" + (n * 2).format("0")', column="twice")
    book = openpyxl.load_workbook(ostend.folder / "out.xlsx", data_only=True)
    assert values(book["Data"]["C"][1:]) == [9, None]
    assert values(book["Sums"]["A"]) == [None] * len(stale)
    assert values(book["Sums"]["C"][: len(fresh)]) == [9] * len(fresh)
    assert (
        b'<calcPr fullCalcOnLoad="1"/></workbook>' in parts(ostend, "out.xlsx")["xl/workbook.xml"]
    )


def test_every_other_part_is_copied_as_it_is_packed_also_in_place(ostend):
    with xlsxwriter.Workbook(ostend.folder / "book.xlsm") as book:
        book.add_worksheet("Cover").write_formula("A1", "=COUNTA(Data!A:A)", None, 6)
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Data")
        for at, row in enumerate(TYPED):
            sheet.write_row(at, 0, row)
        sheet.write_comment("A2", "first")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$A$2:$A$6"})
        book.add_chartsheet().set_chart(chart)
        book.add_vba_project(io.BytesIO(b"macros"), is_stream=True)

    def packed():
        with zipfile.ZipFile(ostend.folder / "book.xlsm") as archive:
            assert archive.testzip() is None
            return [(one.filename, one.CRC, one.compress_size) for one in archive.infolist()]

    before = packed()
    assert "name it .xlsm" in ostend.error("fill", "book.xlsm", "-o", "book.xlsx")
    ostend("fill", "book.xlsm", "-o", "book.xlsm", "--set", "text.check=0", code=0)
    changed = [new[0] for old, new in zip(before, packed(), strict=True) if old != new]
    assert changed == ["xl/worksheets/sheet3.xml"]
    assert values(openpyxl.load_workbook(ostend.folder / "book.xlsm")["Data"]["B"][1:]) == SHOUTED


def test_a_sheet_of_many_pieces_comes_back_whole(ostend):
    count = 12_000
    rows = "".join(f"<row>{text(f'n{at}')}{text('x' * 60)}</row>" for at in range(count))
    links = "".join(f'<hyperlink ref="A{at}" location="Sheet!A1"/>' for at in range(1, count))
    save_xml(
        ostend, f"<row>{text('a')}{text('b')}</row>{rows}", tail=f"<hyperlinks>{links}</hyperlinks>"
    )
    run(ostend, "a.upper()")
    assert [row[2] for row in seen(ostend, name="out.xlsx")[1:]] == [f"N{n}" for n in range(count)]
    assert parts(ostend, "out.xlsx")[SHEET].endswith(f"{links}</hyperlinks></worksheet>".encode())


def test_a_header_alone_gets_its_new_name(ostend):
    save(ostend, [["name"]])
    run(ostend, "name.upper()")
    assert values(load(ostend)[1]) == ["name", "new"]


def test_a_new_workbook_is_all_text(ostend):
    ostend.write("zips.csv", "zip,note\n06103,=1+1\n10001,\n")
    ostend.write("rule.txt", "zip.left(2)")
    ostend("run", "rule.txt", "zips.csv", "--column", "area", "-o", "out.xlsx", code=0)
    sheet = load(ostend)
    assert list(sheet.values) == [
        ("zip", "note", "area"),
        ("06103", "=1+1", "06"),
        ("10001", None, "10"),
    ]
    assert {cell.number_format for row in sheet for cell in row} == {"@"}
    assert sheet["B2"].data_type == "s"


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice Calc")
def test_libreoffice_shows_what_was_filled_into_its_own_workbook(ostend):
    def convert(name, to, folder):
        profile = f"-env:UserInstallation=file://{ostend.folder}/profile"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder, name]
        subprocess.run(command, cwd=ostend.folder, check=True, capture_output=True, timeout=100)

    rows = [["day", "cents", "date", "price", "double"]]
    for at in range(2, 7):
        typed = [datetime.date(2024, 3, at + 11), at * 1.25] if at == 2 else [None, None]
        rows.append([f"2024-03-{at + 11}", at * 125, *typed, f"=D{at}*2"])
    save(ostend, rows, formats={"C": "d mmm yyyy", "E": "0.0%"}, name="plain.xlsx")
    convert("plain.xlsx", "xlsx", "theirs")
    shutil.move(ostend.folder / "theirs" / "plain.xlsx", ostend.folder / "book.xlsx")
    run(ostend, 'day.date(year first).format("d MMM yyyy")', column="date", output="book.xlsx")
    run(ostend, '"" + (cents / 100).format("0.00")', column="price", output="book.xlsx")
    run(ostend, '"=" + cents', "--guess", column="label", output="book.xlsx", code=None)
    convert("book.xlsx", "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true", ".")
    assert ostend.read("book.csv").splitlines()[::3] == [
        "day,cents,date,price,double,label",
        "2024-03-15,500,15 Mar 2024,5.00,1000.0%,=500",
    ]


# Refusals


def refusal(ostend, *more):
    message = ostend.error("fill", "book.xlsx", "-o", "out.xlsx", *more)
    assert "book.xlsx" in message and not (ostend.folder / "out.xlsx").exists()
    return message


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({"mimetype": "", "content.xml": ""}, "such as .ods; save it as .xlsx"),
        ({"xl/workbook.bin": ""}, "an .xlsb workbook; save it as .xlsx"),
        ({"notes.txt": "hello"}, "no .xlsx workbook"),
    ],
)
def test_other_archives_are_named_for_what_they_are(ostend, contents, cause):
    pack(ostend, contents)
    assert cause in refusal(ostend)


def test_an_old_or_encrypted_workbook_is_refused(ostend):
    ostend.write("book.xlsx", bytes.fromhex("D0CF11E0A1B11AE1") + bytes(504))
    assert "old .xls workbook, or one with a password" in refusal(ostend)


def test_a_zip_bomb_is_refused_whatever_size_it_states(ostend):
    save_xml(ostend, " " * (33 << 20))
    assert "zip bomb" in refusal(ostend)
    whole = (ostend.folder / "book.xlsx").read_bytes()
    size = struct.pack("<I", len(parts(ostend)[SHEET]))
    ostend.write("book.xlsx", whole.replace(size, struct.pack("<I", 1000)))
    assert "damaged" in refusal(ostend)


@pytest.mark.parametrize(
    "rows",
    [
        '<row r="2"><c><v>1</v></c></row><row r="2"/>',
        '<row><c r="B1"/><c r="A1"/></row>',
        '<row r="1048577"/>',
        '<row><c t="s"><v>99</v></c></row>',
        "<row><c><v>1</v></row>",
        f"<row>{text('&bomb;')}</row>",
        '<!DOCTYPE a [<!ENTITY b "c">]>',
    ],
)
def test_a_damaged_sheet_is_refused(ostend, rows):
    save_xml(ostend, rows)
    assert "the workbook is damaged" in refusal(ostend)


def test_a_damaged_archive_is_refused(ostend):
    save(ostend, TYPED)
    contents = parts(ostend)
    pack(ostend, contents, method=zipfile.ZIP_STORED)
    whole = (ostend.folder / "book.xlsx").read_bytes()
    ostend.write("book.xlsx", whole[: len(whole) // 2])
    assert "cut short" in refusal(ostend)
    ostend.write("book.xlsx", whole.replace(b'r="A2"', b'r="A3"'))
    assert "checksum" in refusal(ostend)
    del contents[SHEET]
    pack(ostend, contents)
    assert SHEET in refusal(ostend)


def test_a_sheet_or_header_that_is_not_there_is_refused(ostend):
    save(ostend, TYPED)
    assert "no sheet 'Data'; the workbook has 'Sheet'" in refusal(ostend, "--sheet", "Data")
    assert "book.xlsx:9: this row" in refusal(ostend, "--header-row", 9)
    save(ostend, [])
    assert "the sheet 'Sheet' is empty" in refusal(ostend)


def test_what_a_sheet_cannot_hold_is_refused(ostend):
    save(ostend, [["a"], ["é" * 16_383], ["😀" * 8192]])
    assert (
        "book.xlsx:3: the result for 'new' is past the limit of 32,767"
        in run(ostend, "a + a", code=2).stderr
    )
    ostend.write("long.csv", "a\n" + "x\n" * 1_048_576)
    message = ostend.error("run", "rule.txt", "long.csv", "-o", "out.xlsx")
    assert "1,048,576 rows" in message and not (ostend.folder / "out.xlsx").exists()
