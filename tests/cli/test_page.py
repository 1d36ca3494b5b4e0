"""`ostend open`: the whole path in a browser, and the server's guards."""

import contextlib
import http.client
import json
import os
import subprocess
import urllib.error
import urllib.parse
import urllib.request

import openpyxl
import pytest
import xlsxwriter
from playwright.sync_api import expect

import targets

expect.set_options(timeout=30_000)

PEOPLE = "name,town\nAda Lovelace,London\nAlan Turing,Hale\nEmmy Noether,Erlangen\nHypatia,Cairo\n"


class Served:
    """The command and a page that shows it."""

    def __init__(self, ostend, browser, stack):
        self.ostend, self.browser, self.stack = ostend, browser, stack
        self.errors = []

    def start(self, *arguments):
        state = {"XDG_STATE_HOME": str(self.ostend.folder / "state")}
        self.process = self.ostend.start("open", *arguments, "--no-browser", env=os.environ | state)
        self.stack.enter_context(self.process)
        self.stack.callback(self.process.kill)
        self.address = self.process.stdout.readline().strip()

    def visit(self):
        self.page = self.stack.enter_context(self.browser.new_page())
        self.page.on("pageerror", self.errors.append)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.goto(self.address)
        return self.page

    def open(self, table, name="t.csv"):
        if table is not None:
            self.ostend.write(name, table)
        self.start(name)
        expect(self.visit().locator("#editor")).to_be_focused()
        return self.page

    def cell(self, row, column):
        return self.page.locator(f'[data-row="{row - 1}"][data-column="{column}"]')

    def type(self, *texts):
        for text in texts:
            self.page.keyboard.type(text + "\n")
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("data-settled", "true")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def save(self, how="Save table"):
        self.page.keyboard.press("Control+s")
        self.click(how)
        expect(self.page.locator("#saved")).to_contain_text(("Saved", "Cop")["Copy" in how])
        self.click("Close")


@pytest.fixture
def served(ostend, browser):
    with contextlib.ExitStack() as stack:
        served = Served(ostend, browser, stack)
        yield served
    assert served.errors == []


def test_typing_fills_a_new_column_and_the_command_writes_the_same(served, ostend):
    page = served.open(PEOPLE)
    served.type("A. Lovelace", "A. Turing")
    expect(served.cell(3, 2)).to_have_text("E. Noether")
    expect(served.cell(3, 2)).to_have_class("sure")
    expect(served.cell(4, 2)).to_have_class("doubtful")
    expect(served.cell(0, 0)).to_have_class("read")

    page.fill("#column-name", "short name")
    page.keyboard.press("Enter")
    page.fill("#answer", "Hypatia")
    page.keyboard.press("Enter")
    expect(page.locator("#counts")).to_contain_text("none in doubt")
    served.save()
    saved = ostend.read("t-filled.csv")
    assert saved.endswith("Emmy Noether,Erlangen,E. Noether\nHypatia,Cairo,Hypatia\n")
    assert ostend.read("t.csv") == PEOPLE

    served.save("Copy the command")
    (ostend.folder / "t-filled.csv").unlink()
    path = {"PATH": f"{ostend.binary.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-c", page.text_content("#command")], env=os.environ | path, check=True)
    assert ostend.read("t-filled.csv") == saved

    served.save("Save rule")
    again = ostend("run", "t-rule.json", "--guess", stdin="name,town\nKurt Zuse,Berlin\n").stdout
    assert again == "name,town,short name\nKurt Zuse,Berlin,K. Zuse\n"
    served.type("after the dialog")
    expect(served.cell(3, 2)).to_have_text("after the dialog")


def test_the_rule_is_copied_as_code_that_was_checked_on_the_table(served, ostend):
    page = served.open("word,up\nred fox,FOX\nbig owl,OWL\nold cat,CAT\nshy elk,\n")
    expect(served.cell(4, 1)).to_have_text("ELK")
    page.keyboard.press("Control+s")
    page.get_by_label("The language to export to").select_option("duckdb")
    served.click("Copy as code")
    expect(page.locator("#saved")).to_contain_text("covers 4 of the 4")
    code = page.text_content("#command")
    assert targets.in_duckdb(code, ["word"], [["wet hen"], ["?"]]) == ["HEN", None]


def test_a_begun_column_is_taken_up_and_any_cell_can_be_corrected_and_undone(served, ostend):
    table = 'word,up\nab,AB\ncd,CD\nef,"E""F"\ngh,GH\nij,IJ\nkl,\n'
    page = served.open(table)
    expect(served.cell(6, 1)).to_have_text("KL")
    served.cell(3, 1).click()
    served.type("EF", "wrong")
    page.keyboard.press("Control+z")
    expect(served.cell(4, 1)).to_have_text("GH")
    expect(served.cell(6, 1)).to_have_class("sure")
    served.save("Save over the original instead")
    assert ostend.read("t.csv") == table.replace('"E""F"', "EF").replace("kl,", "kl,KL")


def test_a_column_can_be_ruled_out_and_a_rule_edited_beside_another_column(served, ostend):
    page = served.open("a,b\nred fox,red fox\nbig owl,big owl\nold cat,old dog\n")
    served.type("FOX", "OWL")
    page.get_by_label("a", exact=True).uncheck()
    expect(served.cell(3, 2)).to_have_text("DOG")
    served.cell(1, 3).click()
    served.type("red", "big")
    page.fill("#rule", "b.left(")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("rule")
    page.fill("#rule", "b.left(2)")
    page.keyboard.press("Enter")
    expect(served.cell(3, 3)).to_have_text("ol")
    served.save()
    assert ostend.read("t-filled.csv").endswith("OWL,big\nold cat,old dog,DOG,ol\n")


def test_a_group_is_accepted_from_the_view_of_doubts_far_down_a_long_table(served):
    rows = "".join(f"w{number} x{number}\n" for number in range(1000, 9000))
    page = served.open(f"text\n{rows}=a b\n=c d\n")
    served.type("w1000", "w1001")
    page.keyboard.press("Control+ArrowDown")
    expect(served.cell(8000, 1)).to_have_text("w8999")
    served.click("In doubt")
    expect(page.get_by_role("rowheader")).to_have_text(["", "8,001", "8,002"])
    served.click("Accept all 2 like it")
    expect(page.locator("#counts")).to_contain_text("8,002 rows done")


def test_a_typed_cell_is_never_changed_by_another(served):
    page = served.open("word\nab\ncd\nab\n")
    served.type("AB", "CD", "other")
    expect(page.locator("#error")).to_contain_text("same inputs")
    expect(served.cell(1, 1)).to_have_text("AB")


def test_nothing_typed_is_lost_by_a_reload_or_a_kill(served, ostend):
    page = served.open(PEOPLE)
    served.type("Lovelace", "Turing")
    page.reload()
    expect(served.cell(2, 2)).to_have_class("typed")
    served.process.kill()
    expect(page.locator("#banner")).to_contain_text("has stopped")
    kept = list((ostend.folder / "state/ostend").glob("draft-*"))
    assert [path.stat().st_mode & 0o77 for path in [*kept, kept[0].parent]] == [0, 0]

    moved = PEOPLE.replace("Alan Turing,Hale\n", "").replace("Ada", "Konrad Zuse,Berlin\nAda")
    ostend.write("t.csv", moved)
    served.start("t.csv")
    served.visit()
    served.click("Go on")
    expect(served.cell(2, 2)).to_have_class("typed")
    expect(served.cell(1, 2)).to_have_text("Zuse")
    expect(served.page.locator("#outdated")).to_contain_text("1 typed cell")


def test_no_file_is_replaced_unasked_or_after_it_has_changed(served, ostend):
    page = served.open(PEOPLE)
    served.type("Lovelace")
    page.keyboard.press("Control+s")
    for name, message in [("t.csv", "exists already"), ("../t.csv", "plain name")]:
        page.fill("#table-name", name)
        served.click("Save table")
        expect(page.locator("#saved")).to_contain_text(message)
    ostend.write("t.csv", PEOPLE + "Bo Li,Rome\n")
    served.click("Save over the original instead")
    expect(page.locator("#saved")).to_contain_text("changed on disk")
    assert ostend.read("t.csv") == PEOPLE + "Bo Li,Rome\n"


def test_cells_stay_text_and_an_input_method_is_not_cut_short(served):
    page = served.open("<b>name</b>\n<img src=x onerror=alert(1)>\nשלום עולם\n")
    expect(served.cell(1, 0)).to_have_text("<img src=x onerror=alert(1)>")
    assert served.cell(2, 0).evaluate("cell => getComputedStyle(cell).direction") == "rtl"
    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": "にほ", "selectionStart": 2, "selectionEnd": 2})
    page.keyboard.press("ArrowDown")
    keys.send("Input.insertText", {"text": "日本"})
    served.type("")
    expect(served.cell(1, 1)).to_have_text("日本")


def test_without_a_table_it_offers_a_sample_and_takes_a_workbook(served, ostend):
    book = openpyxl.Workbook()
    book.active.append(["notes"])
    people = book.create_sheet("People")
    for row in [("name", "last"), ("Ada Byron", "Byron"), ("Bo Li", "Li"), ("Cy Young", None)]:
        people.append(row)
    book.save(ostend.folder / "book.xlsx")
    served.start()
    page = served.visit()
    served.click("Try a sample")
    expect(served.cell(1, 0)).to_have_text("Amara Okafor")
    page.set_input_files("#file", ostend.folder / "book.xlsx")
    expect(served.cell(3, 1)).to_have_text("Young")
    served.save()
    assert (
        openpyxl.load_workbook(ostend.folder / "book-filled.xlsx")["People"]["B4"].value == "Young"
    )


def test_what_a_workbook_hides_is_given_as_the_reason(served, ostend):
    book = openpyxl.Workbook()
    for row in [("kg", "g"), (2, 2000), (31, 31000), (7, 7000), (45, 45000), (5.4,), (8.4,)]:
        book.active.append(row)
        book.active.cell(book.active.max_row, 1).number_format = "0"
    book.save(ostend.folder / "book.xlsx")
    page = served.open(None, "book.xlsx")
    served.settle()
    served.cell(6, 1).click()
    expect(page.locator("aside")).to_contain_text("8000")
    expect(page.locator("aside")).to_contain_text("hidden decimals")


def test_a_zero_byte_in_a_workbook_moves_no_cell(served, ostend):
    with xlsxwriter.Workbook(ostend.folder / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("code", "town"), ("a\0b", "Oslo"), ("c", "Lima")]):
            sheet.write_row(number, 0, row)
    served.open(None, "book.xlsx")
    expect(served.cell(1, 1)).to_have_text("Oslo")


def test_formulas_without_values_are_given_as_the_reason(served, ostend):
    book = openpyxl.Workbook()
    for row in [("name", "loud"), ('="ada"', "ADA"), ('="bob"', "BOB"), ('="cy"',), ('="di"',)]:
        book.active.append(row)
    book.save(ostend.folder / "book.xlsx")
    expect(served.open(None, "book.xlsx").locator("aside")).to_contain_text("without its value")


def test_advice_says_how_to_open_the_table(served, ostend):
    ostend.write("t.csv", "a;b,c\n1;2,3\n4;5,6\n")
    served.start()
    page = served.visit()
    page.set_input_files("#file", ostend.folder / "t.csv")
    expect(page.locator("body")).to_contain_text("start ostend open on the file; give --delimiter")


def test_only_the_page_itself_is_served(served, ostend):
    ostend.write("t.csv", PEOPLE)
    served.start("t.csv")
    address = urllib.parse.urlsplit(served.address)
    assert address.hostname == "127.0.0.1"

    def ask(path, body='{"after": 0}', **headers):
        with contextlib.closing(http.client.HTTPConnection(address.netloc, timeout=20)) as link:
            link.request("POST", path, body, headers)
            return link.getresponse()

    state = address.path + "state"
    assert "default-src 'none'" in ask(state).headers["Content-Security-Policy"]
    assert ask(state).status == 200
    assert ask("/state").status == ask(state.replace("/", "/0", 1)).status == 403
    assert ask(state, Host="other.example").status == 403
    assert ask(state, Origin="http://other.example").status == 403
    assert ask(state, "", **{"Content-Length": str(17 << 20)}).status == 413
    for body in ("[" * 100_000, "{}", json.dumps({"id": 1, "view": 3})):
        assert ask(address.path + "rows", body).status == 400


def test_a_request_past_a_limit_is_refused_at_once(served):
    served.start()

    def refusal(path, body):
        with pytest.raises(urllib.error.HTTPError) as refused:
            urllib.request.urlopen(served.address + path, body.encode(), timeout=20)
        return json.load(refused.value)["error"]

    assert "limit of 100 objects" in refusal("state", "[" + "{}," * 5_000_000)
    assert "limit of 8 levels" in refusal("state", "[" * 10)
    assert "limit of 2 GiB" in refusal(f"upload?name=t.csv&first=1&size={2**31 + 1}", "a,b\n")
