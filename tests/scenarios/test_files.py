"""Scenario and case files as people really save them, and as they get them wrong."""

import copy
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fraylog_server.api.wire import views
from fraylog_server.engine.refusal import Reason, Refusal
from fraylog_server.kit.fights import play_smart
from fraylog_server.scenarios.runner import run_case, run_file
from fraylog_server.scenarios.scenario import load_scenario, read_scenario, samples
from tests.support.fights import open_fight
from tests.support.scenes import FACE_TO_FACE

TACKLE = f"""{FACE_TO_FACE}
[[step]]
who = "ada"
do = "tackle"
target = "bram"
dice = {{ ada = [2, 2, 3], bram = [4, 4, 4] }}
expect.needs = {{ bram = [14] }}
expect.figures.bram = {{ posture = "prone" }}
"""


def fault(text):
    with pytest.raises(Refusal) as caught:
        run_case(text if isinstance(text, bytes) else text.encode(), "my.toml")
    return caught.value


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TACKLE,
        TACKLE.replace("\n", "\r\n"),
        TACKLE.replace("\n", "\r"),
        TACKLE.replace("\n", "  \n\t"),
        TACKLE.replace('"tackle"', '" Tackle "').replace('"s"', '"S"').replace('"tft"', '"TFT"'),
        TACKLE.replace('target = "bram"', 'Target = "BRAM"').replace("[[figure]]", "[[Figure]]"),
        TACKLE.replace('failed_tackle = "own-hex"', 'Failed-Tackle = "Own_Hex"'),
        TACKLE.replace('"prone"', '"Prone"').replace("{ ada =", "{ Ada ="),
    ],
)
def test_a_file_as_it_is_really_saved_gives_the_clean_result(saved):
    result = run_case(saved.encode(), "my.toml")
    assert result.failures == []
    assert result.as_json() == run_case(TACKLE.encode(), "my.toml").as_json()


@pytest.mark.parametrize(
    ("old", "new", "place", "nearest"),
    [
        ("title", "titel", "", "title"),
        ('"tft"', '"tff"', "rules", "tft"),
        ('facing = "n"', 'facign = "n"', "figure 2 (Bram)", "facing"),
        ('facing = "n"', 'facing = "n"\nready = ["brodsword"]', "figure 2 (Bram)", "broadsword"),
        ('do = "tackle"', 'do = "takle"', "step 1", "tackle"),
        ('target = "bram"', 'target = "bran"', "step 1", "bram"),
        ('target = "bram"', 'targte = "bram"', "step 1", "target"),
        ("expect.needs", "expect.neds", "step 1", "needs"),
        ("{ posture", "{ postur", "step 1", "posture"),
    ],
)
def test_an_unknown_name_gives_the_file_the_place_and_the_nearest(old, new, place, nearest):
    message = fault(TACKLE.replace(old, new)).message
    assert message.startswith(f"my.toml: {place}")
    assert f'nearest known name is "{nearest}"' in message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[2, 2, 3]", "[2, 2]", "missing dice"),
        ("[2, 2, 3]", "[2, 2, 3, 1]", "left over"),
        ("[2, 2, 3]", "[2, 2, 7]", "from 1 to 6"),
        ("dice =", 'answers = [{ who = "bram", do = "defend" }]\ndice =', "left over"),
        ("st = 12", 'st = "twelve"', "whole number"),
        ("st = 12", "st = 12\nST = 13", "given twice"),
        ("st = 12", "st = = 12", "not valid TOML"),
        ("st = 12", "st\N{NO-BREAK SPACE}= 12", "reads: st<no-break space>= 12"),
        ('"tft"', "\N{LEFT DOUBLE QUOTATION MARK}tft", "<left double quotation mark>tft"),
        ('rules = "tft"', "", '"rules" is missing'),
    ],
)
def test_a_file_that_does_not_fit_says_why(old, new, said):
    assert said in fault(TACKLE.replace(old, new)).message


def test_a_failed_expectation_gives_both_values():
    result = run_case(TACKLE.replace("[14]", "[13]").encode(), "my.toml")
    assert result.failures == ["step 1: needs.bram: expected [13], got [14]"]


def test_other_encodings_and_missing_files_are_named(tmp_path):
    assert "UTF-8" in fault(TACKLE.encode("utf-16")).message
    with pytest.raises(Refusal, match="cannot be read"):
        run_file(tmp_path / "absent.toml")


@pytest.mark.parametrize(
    "text",
    ["#" * (2**20 + 1), "a = " + "[" * 50_000, "a" + ".a" * 100_000 + " = 1"],
    ids=["size", "lists", "keys"],
)
def test_a_file_past_a_limit_is_refused(text):
    assert fault(text).reason is Reason.OVER_LIMIT


def test_a_figure_may_name_its_seat():
    text = FACE_TO_FACE.replace('id = "ada"', 'id = "ada"\nseat = "Jo"')
    scenario = load_scenario(text.replace('id = "bram"', 'id = "bram"\nseat = "GM"').encode(), "f")
    table = open_fight(scenario).table
    assert list(table.seating.seats) == ["gm", "spectator", "Jo"]
    assert (table.seat_of("ada"), table.seat_of("bram")) == ("Jo", "gm")


DOCUMENTS = [tomllib.loads(sample.data.decode()) for sample in samples().values()]
WORDS = [
    "",
    " ",
    "gm",
    "bot",
    "giant",
    "prone",
    "1/6",
    "1/0",
    "n",
    "spear",
    "red",
    "\x00",
    "é" * 99,
]
KEYS = ["size", "ready", "carried", "wounds", "posture", "flying", "hold", "map", "speed", "seat"]
JUNK = st.recursive(
    st.integers(-3, 12) | st.integers() | st.booleans() | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=4,
)


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from containers(each)


@settings(max_examples=300)
@given(st.data())
def test_a_mangled_scenario_is_refused_clearly_or_plays(data):
    document = copy.deepcopy(data.draw(st.sampled_from(DOCUMENTS)))
    target = data.draw(st.sampled_from([each for each in containers(document) if each]))
    keys = [*target, *KEYS] if isinstance(target, dict) else range(len(target))
    target[data.draw(st.sampled_from(keys))] = data.draw(JUNK)
    try:
        (scenario := read_scenario(document)).check_can_open()
    except Refusal as refusal:
        assert refusal.message
        return
    fight = play_smart(open_fight(scenario), until=lambda fight: fight.table.seq > 10)
    assert views.view(fight.rules, fight.table).tokens


@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_noise_is_refused(data):
    assert fault(data).message.startswith("my.toml: ")
