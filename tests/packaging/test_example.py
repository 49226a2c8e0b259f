"""The example rule set is small, and needs nothing private."""

import ast
import re

from tests.support.installing import EXAMPLE, ROOT

SOURCES = sorted((EXAMPLE / "fraylog_d20").rglob("*.py"))


def test_it_is_at_most_300_lines():
    assert 0 < sum(len(each.read_text().splitlines()) for each in SOURCES) <= 300


def test_it_imports_only_the_kit_and_the_engines_public_modules():
    engine = ROOT / "server" / "fraylog_server" / "engine"
    public = [f"engine.{each.stem}" for each in engine.glob("*.py")]
    nodes = [node for each in SOURCES for node in ast.walk(ast.parse(each.read_text()))]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    ours = [each.partition(".")[2] for each in modules if each.startswith("fraylog")]
    assert ours
    assert [each for each in ours if each not in public and each.split(".")[0] != "kit"] == []


def test_the_walk_through_quotes_it_exactly():
    page = (ROOT / "docs" / "adding-a-rule-set.md").read_text()
    files = [*SOURCES, *EXAMPLE.rglob("*.toml"), *EXAMPLE.glob("tests/*.py")]
    text = "\n".join(each.read_text() for each in files)
    quoted = re.findall(r"```(?:python|toml)\n(.*?)```", page, re.DOTALL)
    assert quoted
    assert [each for each in quoted if each not in text] == []
