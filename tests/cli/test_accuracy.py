"""Floors on the project's own tables. The weights are fitted on these, so the figures are no
forecast; they catch a learner that gets worse, and a judge that doubts too much or too little."""

import os

import pytest

from accuracy import Scorer

pytestmark = pytest.mark.needs_speed


@pytest.fixture
def folder(ostend):
    return lambda name: ostend.root / "tests/text" / name


def scorer(**settings):
    return Scorer(threads=os.cpu_count(), **settings)


@pytest.mark.parametrize(
    ("name", "examples", "all_right", "coverage", "silent_errors"),
    [("corpus", 3, 47, 62, 2), ("tables", 4, 92, 74, 1)],
)
def test_from_the_first_rows(folder, name, examples, all_right, coverage, silent_errors):
    figures = scorer(examples=examples).first(folder(name))
    assert figures["all right"] >= all_right
    assert figures["coverage"] >= coverage
    assert figures["silent errors"] <= silent_errors
    assert figures["made up"] <= 2


def test_answering_every_question_ends_right(folder):
    figures = scorer().review(folder("traps"))
    assert figures["misled"] <= 4
    assert figures["done right"] >= 92
    assert figures["mean answers"] <= 2.5
