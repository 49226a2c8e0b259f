"""Each SDK against the real server, at a table that goes from chapter to chapter."""

import time

from fraylog_client import Table, command, opening_figures
from tests.client.scenes import CELLAR, INN, about_to_act
from tests.conformance.driver import LANGUAGES


def test_an_open_table_turns_to_hiding_under_those_who_watch(server, drivers):
    links, sdks = server.open_table(INN, seed=1), list(map(drivers, LANGUAGES))
    script = [
        command("roll", formula="2d6", why="Darts"),
        command("next-fight", scenario=CELLAR),
        command("roll", formula="2d6", secret=True, why="Behind the screen"),
        command("rewind", to=1, why="One more ale"),
        command("next-fight", scenario=CELLAR),
        command("reveal", to=4),
        command("reveal"),
    ]
    for sdk in sdks:
        sdk.send("watch", link=links["red"], until=len(script))
    with Table(links["gm"]) as gm, Table(links["red"]) as early:
        for seq, each in enumerate(script):
            for sdk in sdks:
                sdk.wait_for(seq)
            gm.submit(each)
            if seq == 2:
                assert early.get_state().update.HasField("sealed")
        assert [each.id for each in opening_figures(early.opened()[2])] == ["ada", "rat"]
    for sdk in sdks:
        assert sdk.answer() == {"ok": None}
        assert sdk.updates == sdks[0].updates
    updates = sdks[0].updates
    assert [each["seq"] for each in updates if "unchecked" in each] == [2, 3, 4, 5, 6]
    assert [each["seq"] for each in updates if each.get("hide")] == [2, 4, 5]
    assert "Rat" not in str(updates)
    for sdk in sdks:
        assert sdk.ask("watch", link=links["gm"], start=2, until=7) == {"ok": None}
        assert sdk.ask("watch", link=links["gm"], until=7, as_side="red") == {"ok": None}


def test_it_brings_in_a_chapter_once_and_remembers_how_far_it_read(sdk, server):
    links = server.open_table(INN, seed=1)
    assert sdk.ask("move_on", link=links["gm"], scenario=CELLAR, id="once")["ok"] == {
        "kept": ["ada"],
        "repeated": True,
        "titles": ["The inn", "The cellar"],
        "party": ["ada"],
        "lines": 1,
    }
    assert sdk.ask("watch", link=links["red"], start=1, until=1, remember=True) == {"ok": None}
    with Table(links["red"]) as red:
        while red.get_table().left_at_seq != 1:
            time.sleep(0.01)


def test_a_bot_sits_out_the_exploring_and_then_fights(sdk, server):
    two_sides = INN.replace("}]", '}, { id = "bram", side = "blue", at = [4, 0] }]')
    walled = two_sides.replace("2 }", "1, barriers = [[[2, 0], [3, 0]]] }") + "explore = true"
    links = server.open_table(walled, seed=1, bots=["gm"])
    sdk.send("bot", link=links["red"])
    with Table(links["gm"]) as gm:
        assert gm.get_state().update.view.exploring
        gm.submit(command("next-fight", scenario="ambush", keep=[], bots=["blue"]))
        last = sdk.answer()["ok"]["seq"]
        assert gm.get_state(1).update.kind == "next-fight"
        assert gm.get_state(last).update.view.HasField("result")


def test_it_leaves_a_plan_and_takes_it_back(sdk, server):
    report = sdk.ask("plan", link=about_to_act(server)["blue"], figure="bram")["ok"]
    assert (report["left"], report["cleared"]) == (1, 0)
    assert "Ada" in report["text"]
