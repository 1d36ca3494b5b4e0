"""Tables as they really come, and the files that they are written to."""

import os
import struct
import subprocess

import pytest

HEAD = "part,count,weight,label\n"
EXAMPLES = "left hinge,3,1.5,HINGE\nbig valve,12,20.25,VALVE\nold pump,7,120.1,PUMP\n"
OPEN = "new dowel,10,0.9,{}\ntop shelf,4,3.25,{}\n"
EMPTY, FULL = OPEN.format("", ""), OPEN.format("DOWEL", "SHELF")


@pytest.mark.parametrize(
    ("above", "between", "below"),
    [
        (",[pcs],[kg],\n", "", ""),
        (",,$,\n", "", ""),
        ("name,pieces,kg,\n", "", ""),
        ("----,-----,------,-----\n", "", "====,=====,======,=====\n"),
        ("", HEAD, ""),
        ("", "# moved to hall 2, bay 4\n", ""),
        ("", "", "Grand total,36,146,\n"),
        ("", "Subtotal A,22,141.85,\n", "Subtotal B,14,4.15,\nTotal sum,36,146.00,\n"),
        ("", "", ",36,146,\n"),
        ("", "", "Mean value,7.2,29.2,\n"),
    ],
)
def test_rows_without_data_are_no_examples_and_are_not_filled(ostend, above, between, below):
    table = HEAD + above + EXAMPLES + between + "{}" + below
    done = ostend("fill", stdin=table.format(EMPTY), code=0)
    assert done.stdout == table.format(FULL)
    assert "Rows that hold no data" in done.stderr


def test_a_row_that_is_only_called_total_is_data(ostend):
    table = HEAD + EXAMPLES + EMPTY + "total gasket,5,2.5,\n"
    assert ostend("fill", stdin=table).stdout.endswith("total gasket,5,2.5,GASKET\n")


@pytest.mark.parametrize(
    "table",
    [
        "item,size,up\nshirt,L,{}\nshoe,42,SHOE\nboot,44,BOOT\nsock,40,SOCK\n",
        "item,n,note,up\n" + "ab,3,x,AB\ncd,4,y,CD\n" * 2 + "ef,1,z,\ntotal shirt,5,,{}\n",
    ],
)
def test_one_sign_alone_makes_no_row_an_aside(ostend, table):
    assert ostend.json("fill", "--column", "up", stdin=table.format(""))["asides"] == []


@pytest.mark.parametrize(
    "head",
    ['"word","n","up"\n', "Words,,Counts,\nid,word,n,up\n"],
    ids=["row names", "groups of columns"],
)
def test_the_header_is_found_though_it_is_short_or_second(ostend, head):
    rows = '"1","ann",5,"ANN"\n"2","bob",7,"BOB"\n"3","cyd",6,\n'
    assert ostend("fill", stdin=head + rows, code=0).stdout == head + rows[:-1] + "CYD\n"


def test_an_answer_fills_a_row_that_was_taken_for_totals(ostend):
    ostend.write("r.csv", "row,answer\n6,ALL\n")
    table = HEAD + EXAMPLES + EMPTY + "total all,36,146,\n"
    assert ostend("fill", "--review", "r.csv", stdin=table).stdout.endswith("36,146,ALL\n")


def test_na_is_empty_only_where_the_file_shows_that(ostend):
    assert ostend("fill", stdin=HEAD + EXAMPLES + OPEN.format("NA", "NA")).stdout.endswith(FULL)
    codes = "land,code\nnorway,NO\nnamibia,NA\nfrance,FR\nitaly,{}\n"
    assert ostend.json("fill", stdin=codes.format(""))["counts"]["examples"] == 3
    assert "--missing" in ostend.error("fill", stdin=codes.format("IT"))
    regions = "key,region\nann-EU,EU\nbob-AS,AS\ncy-AF,AF\neve-US,NA\nfay-CA,NA\n"
    assert "--missing" in ostend.error("fill", stdin=regions)
    table = HEAD + "new dowel,10,0.9,?\n" + EXAMPLES
    assert "0.9,DOWEL\n" in ostend("fill", "--missing", "?", stdin=table, code=0).stdout


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_tells_the_encoding_which_is_kept(ostend, encoding):
    table = "\ufeff" + (HEAD + EXAMPLES + "{}").replace(",", "\t").replace("old", "ältere")
    path = ostend.write("t.txt", table.format(EMPTY.replace(",", "\t")).encode(encoding))
    ostend("fill", path, "-o", path, code=0)
    assert path.read_bytes() == table.format(FULL.replace(",", "\t")).encode(encoding)


def test_the_column_is_found_beside_debits_credits_and_a_last_gap(ostend):
    rows = ["ab,x,1,,AB", "cd,y,,2,CD", "ef,z,3,,", "gh,w,4,,", "ij,,,5,"]
    assert ostend.json("fill", stdin="\n".join(["word,note,out,in,up", *rows]))["column"] == "up"


def test_a_short_row_that_is_not_filled_stays_short(ostend):
    table = "name,last\nAda Lovelace,Lovelace\nBo Li,Li\nCy Young,Young\n12345\n"
    assert ostend("fill", stdin=table, code=1).stdout == table


def test_dev_stdout_shares_its_place_in_a_file_with_the_messages(ostend):
    ostend.write("t.csv", HEAD + EXAMPLES + EMPTY)
    with open(ostend.folder / "log", "w") as log:
        streams = {"stdout": log, "stderr": subprocess.STDOUT}
        assert ostend.start("fill", "t.csv", "-o", "/dev/stdout", **streams).wait() == 0
    assert ostend.read("log").startswith(HEAD + EXAMPLES + FULL + "Rule:")
    assert "both write" in ostend.error("fill", "t.csv", "--json", "-o", "/dev/stdout")


def test_a_link_to_a_file_that_is_yet_to_be_stays_a_link(ostend):
    (ostend.folder / "link.csv").symlink_to("real.csv")
    ostend("fill", "-o", "link.csv", stdin=HEAD + EXAMPLES + EMPTY, code=0)
    assert (ostend.folder / "link.csv").is_symlink()
    assert ostend.read("real.csv").endswith(FULL)


def test_an_access_control_list_is_kept(ostend):
    path = ostend.write("t.csv", HEAD + EXAMPLES + EMPTY)
    # The owner and user 4242 may read and write; the group may not, though the mask allows it.
    entries = [(1, 6, -1), (2, 6, 4242), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    rights = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, "system.posix_acl_access", rights)
    except OSError:
        pytest.skip("this file system has no access control lists")
    ostend("fill", path, "-o", path, code=0)
    assert os.getxattr(path, "system.posix_acl_access") == rights


def test_the_suffix_of_the_output_is_never_a_lie(ostend):
    table = HEAD + EXAMPLES + EMPTY
    assert "not as .ods" in ostend.error("fill", "-o", "out.ods", stdin=table)
    ostend("fill", "-o", "out.xlsx", stdin=table, code=0)
    assert (ostend.folder / "out.xlsx").read_bytes().startswith(b"PK")


def test_a_contrary_date_far_down_unsettles_the_rows_above_in_any_output(ostend):
    days = "day,iso\n25/12/2023,2023-12-25\n01/02/2024,2024-02-01\n30/11/2021,\n"
    ostend("fill", "--save", "rule.json", "--guess", stdin=days, code=0)
    ostend.write("t.csv", "day\n" + "04/05/2025\n" * 30_000 + "05/30/2025\n")
    streamed = ostend("run", "rule.json", "t.csv", code=1).stdout
    ostend("run", "rule.json", "t.csv", "-o", "out.csv", code=1)
    assert ostend.read("out.csv") == streamed
    assert "2025-05-04" not in streamed
