"""`fraylog rule` and `fraylog rules`."""

import json
from pathlib import Path

import pytest

from fraylog_server.rules import BUILT_IN
from tests.support.scenes import FACE_TO_FACE

DOCS = Path(__file__).parents[2] / "docs"
TACKLE = """
[[step]]
who = "ada"
do = "tackle"
target = "bram"
dice = { ada = [3, 3, 4], bram = [4, 4, 3] }
expect.needs = { bram = [%d] }
"""


@pytest.fixture
def cases(fraylog):
    Path("right.toml").write_text(FACE_TO_FACE + TACKLE % 14)
    Path("wrong.toml").write_text(FACE_TO_FACE + TACKLE % 9)


def test_rule_prints_each_ruling_with_its_rules(fraylog, cases):
    told = fraylog("rule", "right.toml")
    assert "Bram rolls 11, needs 14" in told
    assert "tackle.direction" in told


def test_a_failed_expectation_is_status_1_with_both_values(fraylog, cases):
    done = fraylog.run("rule", "wrong.toml", "right.toml")
    assert done.status == 1
    assert "expected [9], got [14]" in done.out


def test_an_unreadable_file_is_status_2_and_the_others_still_run(fraylog, cases):
    done = fraylog.run("rule", "missing.toml", "wrong.toml", "right.toml", "--json")
    assert done.status == 2
    assert [json.loads(line)["file"] for line in done.out.splitlines()] == [
        "wrong.toml",
        "right.toml",
    ]


def test_rules_marks_our_readings(fraylog):
    listed = fraylog.json("rules")
    assert {rule["rules"] for rule in listed} == set(BUILT_IN)
    assert {rule["ours"] for rule in listed} == {True, False}
    assert all(rule["ours"] == ("Our reading:" in rule["text"]) for rule in listed)
    book = fraylog("rules", "TFT")
    assert all(rule["id"] in book for rule in listed if rule["rules"] == "tft")
    assert "contest = " in book


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_rule_books_in_the_docs_are_current(fraylog, name):
    remedy = f"run: fraylog rules {name} --markdown > docs/rules-{name}.md"
    kept = (DOCS / f"rules-{name}.md").read_text("utf-8")
    assert fraylog("rules", name, "--markdown") == kept, remedy
