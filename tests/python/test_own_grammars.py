"""SyGuS problems, and grammars of Python's own types."""

import doctest
import pickle
from collections.abc import Callable
from pathlib import Path

import pytest

import ostend

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "grammars"
Numbers = list[int]


@pytest.fixture
def lists():
    grammar = ostend.Grammar({"xs": Numbers}, int)
    grammar.constant(0)
    grammar.constant(lambda n: n < 0, Callable[[int], bool], name="negative")
    grammar.function(sum, [Numbers], int)
    grammar.function(max, [Numbers], int)

    @grammar.function
    def keep(test: Callable[[int], bool], items: Numbers) -> Numbers:
        return [item for item in items if test(item)]

    return grammar


def test_the_guide_prints_what_it_shows(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "grammars.md").read_text().replace("```", "")
    runner = doctest.DocTestRunner()
    results = runner.run(doctest.DocTestParser().get_doctest(page, {}, "grammars.md", None, 0))
    assert results.attempted > 0 and results.failed == 0


def test_an_expression_is_called_saved_and_pickled(tmp_path):
    average = ostend.learn(EXAMPLES / "average.sl")
    average.save(tmp_path / "average.json")
    for copy in (ostend.load(tmp_path / "average.json"), pickle.loads(pickle.dumps(average))):
        assert copy == average and copy(255, 253) == 254
    for wrong in [(256, 0), ("1", 2), (1,), (1, 2, 3)]:
        with pytest.raises(ostend.Error):
            average(*wrong)


def test_a_problem_without_an_answer_raises():
    with pytest.raises(ostend.NoFitError, match="no program can fit"):
        ostend.learn_sygus("(synth-fun f () Int ((Start Int (1)))) (constraint (= f 2))")


def test_functions_take_functions(lists):
    found = lists.learn([([3, -1, -4], -5), ([-2, 7], -2), ([5], 0)])
    assert (str(found), found.size, found([-9, 1, -1])) == ("sum(keep(negative, xs))", 4, -10)


def test_a_branch_avoids_an_error_and_an_oracle_is_only_tested(lists):
    lists.function(bool, [Numbers], bool, name="any")
    lists.branch(int)
    found = lists.learn([[1, 5], [], [-3, -2]], oracle=lambda xs: max(xs, default=0))
    assert (str(found), found.outcome.status) == ("if(any(xs), max(xs), 0)", "tested")


def test_an_inverse_reaches_past_enumeration():
    grammar = ostend.Grammar({"a": str, "b": str}, str)
    grammar.function(str.upper, [str], str)
    grammar.function(str.__add__, [str, str], str, name="join", inverse=str.removeprefix)
    examples = [((a, b), (a + b.upper() + a + a + b) * 3) for a, b in ["xy", ("pq", "r")]]
    assert grammar.learn(examples, evaluations=300_000)("m", "n") == "mNmmn" * 3


def test_a_mistake_in_a_function_is_raised(lists):
    lists.function(lambda items: items.size, [Numbers], int)
    with pytest.raises(AttributeError):
        lists.learn([([1, 2], 99)])


def test_a_function_needs_types(lists):
    with pytest.raises(ostend.Error, match="annotate"):
        lists.function(lambda items: items)


def test_a_finite_grammar_is_exhausted(lists):
    with pytest.raises(ostend.NoFitError) as raised:
        lists.learn([([1, 2], 99)])
    assert raised.value.outcome.status == "impossible"
