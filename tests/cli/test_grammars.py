"""`learn`, `run` and `compare` on SyGuS files."""

import json
import os
import resource

import pytest

SEARCHES = ["brute", "astar", "metropolis", "vlns", "mcts", "genetic"]
X = "(declare-var x Int)"


def integers(rules, constraints, parameters="(x Int)"):
    return f"(synth-fun f ({parameters}) Int ((Start Int ({rules}))))\n{constraints}"


def examples(*pairs):
    return "\n".join(f"(constraint (= (f {given}) {wanted}))" for given, wanted in pairs)


def body(ostend, problem, *options):
    """Of the answer, from its sort on."""
    printed = ostend("learn", *options, stdin=problem, code=0).stdout
    return printed[printed.index(")) ") + 3 : -3]


# No small term fits, and no operator can be undone.
HOPELESS = integers(
    "x 1 2 (mod Start Start) (div Start Start) (abs (+ Start Start))",
    examples(*((n, pow(n, 77, 99_991)) for n in range(1000, 1020))),
)


@pytest.mark.parametrize(
    ("name", "table", "results"),
    [
        ("initials", "name\nAlan Turing\nØystein Ore\n", "A. Turing\nØ. Ore\n"),
        ("average", "y,x\n255,#xfd\n0x10,-1\n", "#xfe\n#x87\n"),
        ("largest", "a,b,c\n1,-5,0\n2,9,10\n", "1\n10\n"),
    ],
)
def test_an_answer_is_saved_and_runs_on_new_rows(ostend, name, table, results):
    problem = ostend.examples / "grammars" / f"{name}.sl"
    assert ostend("learn", problem, "--save", "f.json", code=0).stdout.startswith("((define-fun ")
    assert ostend("run", "f.json", stdin=table, code=0).stdout == results


def test_run_gives_one_line_for_each_row(ostend):
    ostend.write("f.sl", "(define-fun f ((x Int)) Int (+ x 1))")
    assert ostend("run", "f.sl", stdin="x,y\n1,a\n\n2,b\n\n", code=0).stdout == "2\n3\n"
    ostend.write("f.sl", "(define-fun f ((s String)) String s)")
    table = 's,y\n"a\nb",1\nc,2\n'
    done = ostend("run", "f.sl", stdin=table, code=1)
    assert (done.stdout, "line break" in done.stderr) == ("\nc\n", True)
    assert '["a\\nb","c"]' in ostend("run", "f.sl", "--json", stdin=table, code=0).stdout


def test_version_1_starts_at_start_and_keeps_its_macros(ostend):
    problem = """
        (define-fun twice ((a (BitVec 4))) (BitVec 4) (let ((b (BitVec 4) a)) (bvadd b b)))
        (synth-fun f ((x (BitVec 4))) (BitVec 4)
          ((Leaf (BitVec 4) ((Variable (BitVec 4)))) (Start (BitVec 4) (Leaf (twice Start)))))
        (constraint (= #xC (f (_ bv3 4))))"""
    assert body(ostend, problem) == "(_ BitVec 4) (twice (twice x))"


@pytest.mark.parametrize(("listing", "length"), [("", 6), ("((Start Int))", 1)])
def test_strings_have_escapes_from_version_2(ostend, listing, length):
    function = f"(synth-fun f ((s String)) Int {listing} ((Start Int ((str.len s)))))"
    ostend("learn", stdin=function + examples((r'"\u00e9"', length)), code=0)


def test_any_constant_is_deduced(ostend):
    for rules in ("x (Constant Int) (+ Start Start)", "(+ (Variable Int) (Constant Int))"):
        problem = integers(rules, examples((1, -9876), (7, "(- 9870)")))
        assert body(ostend, problem) == "Int (+ x (- 9877))"
    problem = "(synth-fun f ((x String)) String)" + examples(('"a"', '"<""a"'), ('"bc"', '"<""bc"'))
    assert body(ostend, problem) == 'String (str.++ "<""" x)'


def test_z3_finds_what_random_tests_miss(ostend):
    wanted = "(ite (= (* 3 x) 370371) 0 x)"
    problem = integers(
        "x 0 123457 (ite (= Start Start) Start Start)", f"{X}(constraint (= (f x) {wanted}))"
    )
    assert "123457" in body(ostend, problem)


def test_a_reference_is_followed_as_far_as_the_grammar_allows(ostend):
    """No search would find this term, and the grammar has neither its literals nor its minus."""
    wanted = "(* x x)"
    for divisor in (7, 5, 3):
        wanted = f"(div (* (+ {wanted} (- x)) (mod x 9)) {divisor})"
    rules = (
        "x 1 (+ Start Start) (- Start Start) (* Start Start) (div Start Start) (mod Start Start)"
    )
    problem = integers(rules, f"{X}(constraint (= (f x) {wanted}))")
    options = ["--evaluations", 300_000, "--time", 100, "--set", "grammar.patience=0"]
    ostend("learn", *options, stdin=problem, code=0)
    ostend("learn", *options, "--set", "grammar.reference=false", stdin=problem, code=1)


def test_calls_may_be_related_to_each_other(ostend):
    laws = "(constraint (= (f 0) 1)) (constraint (= (f (+ x 1)) (+ (f x) 2)))"
    ostend("learn", "--save", "f", stdin=integers("x 1 (+ Start Start)", X + laws), code=0)
    assert ostend("run", "f", "--lines", stdin="20\n").stdout == "41\n"


def test_assumptions_narrow_the_constraints(ostend):
    problem = integers("x (- Start)", f"{X}(assume (< x 0)) (constraint (= (f x) (abs x)))")
    assert body(ostend, problem) == "Int (- x)"


def test_without_z3_an_answer_is_only_tested(ostend):
    problem = ostend.examples / "grammars" / "average.sl"
    answer = ostend.json("learn", problem, code=1, env=os.environ | {"PATH": ""})
    assert answer["status"] == "tested" and answer["program"]
    assert "z3 command is not installed" in answer["notes"][0]


def test_overflow_gives_no_wrong_answer(ostend):
    wraps_to_zero = integers("(* x x)", examples((2**32, 0)))
    answer = ostend.json("learn", stdin=wraps_to_zero, code=1)
    assert (answer["status"], answer["program"]) == ("limit", None)

    differs_past_64_bits = f"{X}(constraint (= (f x) (ite (> (- x {2**62}) {2**62}) 0 x)))"
    answer = ostend.json("learn", stdin=integers("x", differs_past_64_bits), code=1)
    assert answer["status"] == "tested"

    ostend.write("f.txt", "((define-fun f ((x Int)) Int (* x x)))")
    done = ostend("run", "f.txt", stdin=f"x\n3\n{2**32}\nthree\n", code=1)
    assert done.stdout == "9\n\n\n" and ":3: there is no result" in done.stderr


@pytest.mark.parametrize(
    ("problem", "note"),
    [
        (integers("x 1", examples((1, 1), (1, 2))), "lines 2 and 3 contradict"),
        (integers("x 1 (- Start)", examples((1, 5))), "every term of the grammar fails"),
        (integers("(- Start)", examples((1, 1))), "derives no term"),
        (integers("x", f"{X}(constraint (= (f x) 1 2))"), "no function meets"),
    ],
)
def test_infeasible_is_said_with_its_reason(ostend, problem, note):
    done = ostend("learn", stdin=problem, code=1)
    assert done.stdout == "infeasible\n" and note in done.stderr


def test_the_smallest_answer_comes_on_request(ostend):
    problem = integers("x 1 (+ Start Start) (* Start Start)", examples((2, 27), (3, 64), (9, 1000)))
    answer = ostend.json("learn", "--set", "grammar.smallest=true", stdin=problem, code=0)
    assert (answer["size"], answer["smallest"]) == (11, True)


def test_held_out_constraints_are_scored(ostend):
    ostend.write("more.sl", integers("x", examples((5, 5), (6, 7))))
    answer = ostend.json("learn", "--test", "more.sl", stdin=integers("x", examples((1, 1))))
    assert answer["test"] == {"correct": 1, "total": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(synth-fun g () Int)", "several functions"),
        ("(synth-inv inv ((x Int)))", "invariants"),
        ("(declare-datatypes ((L 0)) (((nil))))", "datatypes"),
        ("(declare-var r Real)", "the sort 'Real' is not supported"),
        ("(declare-var b (_ BitVec 65))", "limit of 64 bits"),
        (f"(constraint (= (f 1) {2**63}))", "limit of 64 bits"),
        ("(constraint (= (f (f 1)) 1))", "in its own arguments"),
        ("(constraint (forall ((y Int)) true))", "quantifiers"),
        ('(constraint (= (f 1) (str.length "")))', "'str.length' is neither defined nor supported"),
        ("(constraint (= (f 1) y))", "'y' is not declared"),
        ("(constraint (= (f true) 1))", "'f' takes Int, not Bool"),
        ('(constraint (= (f 1) "1"))', "'=' cannot take Int, String"),
        ("(constraint (f 1))", "of sort Int, where Bool is needed"),
        ("(constraint (= (f 1) (div 1 0)))", "divides by zero"),
        ("(constraint (= (f 1) 1)", "never closed"),
        ('(constraint "', "never closed"),
        ("(solve)", "expected a command"),
    ],
)
def test_what_is_wrong_or_not_supported_is_named_with_its_line(ostend, text, cause):
    ostend.write("bad.sl", integers("x", text))
    message = ostend.error("learn", "bad.sl")
    assert "bad.sl:2: " in message and cause in message


@pytest.mark.parametrize("search", ["auto", *SEARCHES])
def test_every_search_solves_and_replays(ostend, search):
    problem = integers("x 1 (+ Start Start) (* Start Start)", examples((2, 5), (3, 10), (5, 26)))
    options = ["--search", search, "--threads", 2, "--evaluations", 400_000, "--time", 100]
    first, second = (ostend.json("learn", *options, stdin=problem, code=0) for _ in range(2))
    assert first["program"] == second["program"]


@pytest.mark.parametrize("search", ["auto", "astar", "vlns"])
def test_a_limit_leaves_no_answer_on_standard_output(ostend, search):
    options = ["--search", search, "--evaluations", 3000]
    assert ostend("learn", *options, stdin=HOPELESS, code=1).stdout == "fail\n"
    answer = ostend.json("learn", *options, stdin=HOPELESS)
    assert answer["stop"] == "evaluations" and answer["evaluations"] <= 3000 and answer["program"]


@pytest.mark.weighs_memory
def test_auto_keeps_to_its_memory(ostend):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (96 << 20, 96 << 20))

    options = ["--memory", "64M", "--threads", 1, "--time", 100]
    answer = ostend.json("learn", *options, stdin=HOPELESS, code=1, preexec_fn=cap)
    assert answer["stop"] == "memory"


@pytest.mark.needs_speed
def test_compare_takes_a_folder(ostend):
    folder = ostend.examples / "grammars"
    options = ["--search", "auto,vlns", "--evaluations", 500_000, "--time", 100]
    assert ostend.json("compare", folder, *options, "-o", "sweep", code=0)["runs"] == 6
    rows = [json.loads(line) for line in ostend.read("sweep/results.jsonl").splitlines()]
    assert {row["domain"] for row in rows} == {"grammar"}
    assert [row["status"] for row in rows if row["search"] == "auto"] == 3 * ["solved"]
