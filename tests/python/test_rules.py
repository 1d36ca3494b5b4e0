import doctest
import os
import pickle
import random
import signal
import string
import subprocess
import threading
import time
from pathlib import Path

import pytest

import ostend

ROOT = Path(__file__).resolve().parents[2]
PAIRS = [("Ada Lovelace", "Lovelace, A."), ("Alan Turing", "Turing, A."), ("Bo Li", "Li, B.")]


def hopeless_pairs():
    draw = random.Random(1)
    inputs = ["".join(draw.choices(string.ascii_letters + " ", k=60)) for _ in range(9)]
    return [(text, "".join(c for c in text if draw.random() < 0.5)) for text in inputs]


def test_the_docs_examples_run(monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    page = (ROOT / "docs" / "python.md").read_text().replace("```", "")
    runner = doctest.DocTestRunner(optionflags=flags)
    runner.run(doctest.DocTestParser().get_doctest(page, {}, "python.md", "python.md", 0))
    for results in (runner.summarize(), doctest.testmod(ostend, optionflags=flags)):
        assert results.attempted > 0
        assert results.failed == 0


def test_a_rule_is_called_printed_saved_and_pickled(tmp_path):
    rule = ostend.learn(PAIRS)
    rule.save(tmp_path / "rule.json")
    copies = [pickle.loads(pickle.dumps(rule)), ostend.load(tmp_path / "rule.json")]
    assert copies == [rule, rule]
    for each in [*copies, ostend.Rule.parse(str(rule))]:
        assert each("Kurt Gödel") == "Gödel, K."
    command = [ROOT / "build" / "ostend", "run", tmp_path / "rule.json", "--lines"]
    assert subprocess.check_output(command, input="Emmy Noether", text=True) == "Noether, E.\n"


def test_a_doubt_gives_none_and_can_be_explained():
    rule = ostend.learn([("03/03/2021", "2021-03-03"), ("11/11/2020", "2020-11-11")])
    assert rule("04/05/2022") is None
    assert set(rule.explain("04/05/2022").candidates) >= {"2022-04-05", "2022-05-04"}
    assert rule("04/05/2022", guess=True) == rule.explain("04/05/2022").candidates[0]


def test_several_inputs_go_by_position_or_by_name():
    by_position = ostend.learn([((7, "ada"), "ADA"), ((8, "bo"), "BO"), ((9, "cyd"), "CYD")])
    assert by_position(1, "eve") == "EVE"
    by_name = ostend.learn([({"a": "x", "b": "yy"}, "yy-x"), ({"a": "uv", "b": "w"}, "w-uv")])
    assert by_name(a="p", b="q") == "q-p"
    with pytest.raises(TypeError, match="needs a value for b"):
        by_name(a="p")


def test_notebooks_show_text_as_text():
    shown = ostend.learn([("a", "<b>a"), ("cd", "<b>cd")])._repr_html_()
    assert "&lt;b&gt;" in shown


def test_errors_name_their_cause():
    with pytest.raises(ostend.NoFitError, match="example 2: 'x' is not a subsequence") as caught:
        ostend.learn([("#a", "a"), ("#b", "x")], domain="string")
    assert str(pickle.loads(pickle.dumps(caught.value)).best) == "[Drop]"
    with pytest.raises(ostend.Error, match=r"did you mean 'metropolis.alpha'"):
        ostend.learn(PAIRS, metropolis_alpa=2)
    with pytest.raises(ostend.Error, match=r"missing.csv: cannot read"):
        ostend.learn("missing.csv")


def test_a_typo_gives_a_warning():
    with pytest.warns(UserWarning, match="example 5: 'Hoper, G.' looks mistyped"):
        ostend.learn([*PAIRS, ("Emmy Noether", "Noether, E."), ("Grace Hopper", "Hoper, G.")])


def test_token_programs_come_from_pairs_and_files():
    program = ostend.learn(
        [("12ab", "ab"), ("7c", "c"), ("345d", "d")], domain="string", search="vlns", seed=3
    )
    assert (program.outcome.search, program.outcome.seed) == ("vlns", 3)
    assert pickle.loads(pickle.dumps(program))("345d") == "d"
    robot = ostend.learn(ROOT / "examples" / "tokens" / "robot.pl")
    assert robot("w(1,1,3,2,0,4)") == "w(2,4,1,4,0,4)"


def test_other_threads_run_during_a_search_and_ctrl_c_ends_it():
    def interrupt():
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts its background jobs deaf to Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ostend.learn(hopeless_pairs(), domain="string", time=1e6)


def counter():
    return ostend.Domain(
        "counter",
        actions={"Up": lambda n: n + 1, "Halve": lambda n: None if n % 2 else n // 2},
        conditions={"IsEven": lambda n: n % 2 == 0},
        cost=lambda n, goal: abs(n - goal),
    )


@pytest.mark.parametrize("search", ["brute", "astar", "metropolis", "vlns", "mcts", "genetic"])
def test_every_search_runs_on_a_domain_in_python(search, tmp_path):
    domain = counter()
    program = domain.learn([(12, 4), (40, 6), (7, 8), (96, 4)], search=search, time=100)
    program.save(tmp_path / "p.json")
    assert [domain.load(tmp_path / "p.json")(n) for n in (12, 40, 7, 96)] == [4, 6, 8, 4]


def test_a_loop_body_is_built_in_a_domain_in_python():
    def change(how):
        return lambda s: ((*s[0][: s[1]], how(s[0][s[1]]), *s[0][s[1] + 1 :]), s[1])

    lists = ostend.Domain(
        "lists",
        actions={
            "Next": lambda s: (s[0], s[1] + 1) if s[1] + 1 < len(s[0]) else None,
            "Halve": change(lambda n: n // 2),
            "Triple": change(lambda n: 3 * n),
            "Up": change(lambda n: n + 1),
        },
        conditions={
            "IsEven": lambda s: s[0][s[1]] % 2 == 0,
            "AtLast": lambda s: s[1] + 1 == len(s[0]),
        },
        cost=lambda s, goal: sum(a != b for a, b in zip(s[0], goal, strict=True)),
        per_token=0.3,
    )
    draw = random.Random(1)
    starts = [tuple(draw.choices(range(5, 99), k=draw.randint(4, 9))) for _ in range(24)]
    goals = [tuple(3 * n + 1 if n % 2 else n // 2 for n in start) for start in starts]
    examples = [((start, 0), goal) for start, goal in zip(starts, goals, strict=True)]
    program = lists.learn(examples[:4], time=30, evaluations=140_000, auto_patience=1000)
    assert [program((start, 0))[0] for start in starts] == goals


def test_a_wrong_output_is_named_beside_the_program_of_the_rest():
    with pytest.raises(ostend.NoFitError, match=r"typo\.csv:6: set aside") as raised:
        ostend.learn(ROOT / "examples" / "tokens" / "typo.csv", domain="string", time=100)
    assert raised.value.best("elm123") == "elm"


def test_an_exception_in_a_domain_reaches_the_caller():
    domain = ostend.Domain("broken", actions={"Go": lambda n: 1 // n}, cost=lambda n, goal: 1)
    with pytest.raises(ZeroDivisionError):
        domain.learn([(0, 1)])


def test_a_sketch_is_solved_from_python_values():
    model = (
        "key = Param(5)\nx = Input(5)\ny = Output(5)\n"
        "@Runtime([5, 5], 5)\ndef Add(a, b): return (a + b) % 5\ny.set_to(Add(x, key))\n"
    )

    def data(*pairs):
        return [{"batch_name": "train", "instances": [{"x": x, "y": y} for x, y in pairs]}]

    solution = ostend.solve(model, data((1, 4)))
    assert solution.params == {"key": 3}
    assert pickle.loads(pickle.dumps(solution))(x=4) == {"y": 2}
    with pytest.raises(ostend.NoFitError, match="no program can fit"):
        ostend.solve(model, data((1, 4), (2, 4)))


def test_a_rule_is_exported_and_checked_on_a_frame_or_a_file(tmp_path):
    import polars as pl

    rule = ostend.learn(PAIRS)
    frame = pl.DataFrame({"input": ["Grace Hopper", "Emmy Noether", "Hypatia", None]})
    frame.write_csv(tmp_path / "names.csv")
    frame.write_parquet(tmp_path / "names.parquet")
    for table in (frame, tmp_path / "names.csv", tmp_path / "names.parquet"):
        code = rule.export("python", check=table)
        assert code.coverage == (3, 2, 2, 0)
        module = {}
        exec(code, module)
        assert [module["transform"](row) for row in frame.to_dicts()] == [
            "Hopper, G.",
            "Noether, E.",
            None,
            None,
        ]
    assert rule.export("duckdb").coverage is None
    with pytest.raises(ostend.Error, match="'to_roman' has no faithful translation"):
        ostend.Rule.parse("x.number().to_roman()").export("postgres")


def test_a_sketch_is_minimized_with_wrong_labels():
    model = ROOT / "examples" / "sketches" / "automaton.py"
    data = model.with_name("automaton-noisy.data.json")
    request = {"hyper": {"numStates": 4, "wordLength": 4}, "errors": 2, "minimize": "numStates"}
    seen = []
    solution = ostend.solve(model, data, **request, on_smaller=seen.append)
    assert [answer.least.value for answer in seen] == [4, 3]
    assert solution.least == ("numStates", 3, True)
    assert solution.wrong == ([9, 22], True)
    assert str(solution).startswith("state 0: accept")
    assert solution.unread == []
    with pytest.raises(ZeroDivisionError):
        ostend.solve(model, data, **request, on_smaller=lambda _: 1 / 0)
    with pytest.raises(ostend.Error, match="negative"):
        ostend.solve(model, data, errors=-1)
