"""Reading a run of fights: its chapters, exports, disputes, copies and party."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client.commands import command
from fraylog_eventlog.archive import unpack_with_images
from fraylog_server.api import page
from fraylog_server.api.offline import OfflineFight
from tests.support.evenings import (
    CRYPT_FILES,
    GATE_FILES,
    ROAD,
    SECRETS,
    bring_in,
    gate_then_crypt,
    spans,
    understanding,
)
from tests.support.fights import scenario_of
from tests.support.images import by_hash, fetch, hash_of, open_pictured, seats_at
from tests.support.replays import whole_records
from tests.support.wire import host_of, refused

FRAY, HTML = pb.EXPORT_FORMAT_FRAY, pb.EXPORT_FORMAT_HTML
JSONL, MARKDOWN, CASE = pb.EXPORT_FORMAT_JSONL, pb.EXPORT_FORMAT_MARKDOWN, pb.EXPORT_FORMAT_CASE


@pytest.fixture
def evening(server):
    return gate_then_crypt(server)


def rewind(gm, to):
    return gm.give("rewind", to=to, why="Again.").seq


def verdict_of(file):
    return asyncio.run(OfflineFight(file).verify())


def headings(seat, **fields):
    text = seat.export(format=MARKDOWN, **fields).decode()
    return [line for line in text.splitlines() if line.startswith("#")]


def test_rewinds_across_chapters_make_spans_that_every_seat_can_list(evening):
    seats, began = evening
    gm = seats["gm"]
    within = rewind(gm, began)
    back = rewind(gm, 1)
    road = bring_in(gm, ROAD)
    expected = [(1, 0, began - 1, False), (2, began, within, True), (1, back, back, False)]
    assert spans(seats["spectator"]) == [*expected, (3, road, road, False)]

    again = rewind(gm, began + 1)
    assert spans(gm)[1:] == [
        *((2, began, within, False), (1, back, back, False)),
        *((3, road, road, True), (2, again, again, False)),
    ]
    assert headings(gm) == [
        *(r"# The \*gate\*", r"## Chapter 1: The \*gate\*", "### Turn 1"),
        *("## Chapter 2: The crypt", "### Turn 1"),
        *(r"## Chapter 1: The \*gate\* (after a rewind)", "### Turn 1"),
        *("## Chapter 3: The road (undone)", "### Exploring"),
        *("## Chapter 2: The crypt (after a rewind)", "### Turn 1"),
    ]
    lines = [json.loads(each) for each in gm.export(format=JSONL, chapter=2).splitlines()]
    assert [each["seq"] for each in lines] == [*range(began, within + 1), again]
    assert {(each["chapter"], each["chapter_title"]) for each in lines} == {(2, "The crypt")}
    offline = asyncio.run(OfflineFight(gm.export()).list_chapters())
    assert offline == list(gm.call("ListChapters").spans)


def test_a_player_gets_the_open_chapter_and_nothing_of_the_hidden_one(evening):
    seats, began = evening
    player = seats["Sam"]
    for chapter in (None, 1):
        records, images = unpack_with_images(archive := player.export(chapter=chapter))
        assert (len(records), images) == (began, by_hash(GATE_FILES))
        html = player.export(format=HTML, chapter=chapter)
        assert OfflineFight(html).archive == archive
        assert verdict_of(archive).ok and verdict_of(html).ok
    for kind in (FRAY, JSONL, MARKDOWN, CASE):
        assert b"crypt" not in player.export(format=kind, chapter=1)
    for kind in (FRAY, JSONL, HTML, CASE):
        with refused("not-yours", "revealed"):
            player.export(format=kind, chapter=2)
    story = player.export(format=MARKDOWN, chapter=2)
    assert b"It is cold." in story and b"Two guards." not in story and b"State" not in story
    assert not [each for each in SECRETS if each in story]
    verdict = player.call("Verify")
    assert not verdict.problems and [each.seq for each in verdict.unchecked] == [began]
    for chapter in (0, 3):
        with refused("invalid", f"no chapter {chapter}"):
            player.export(chapter=chapter)


def test_a_revealed_chapter_can_be_exported_while_the_next_stays_hidden(evening):
    seats, _ = evening
    third = bring_in(seats["gm"], ROAD)
    seats["gm"].give("reveal", to=third - 1)
    archive = seats["spectator"].export(chapter=2)
    records, images = unpack_with_images(archive)
    assert (len(records), images) == (third, by_hash(GATE_FILES | CRYPT_FILES))
    assert archive == seats["gm"].export(chapter=2) and verdict_of(archive).ok
    assert verdict_of(seats["Sam"].export(format=HTML, chapter=2)).ok
    with refused("not-yours"):
        seats["Sam"].export(chapter=3)


def test_a_page_shows_each_record_as_the_table_did_and_can_be_imported(server, evening):
    seats, began = evening
    gm = seats["gm"]
    road = bring_in(gm, ROAD)
    back = rewind(gm, 1)
    html = gm.export(format=HTML)
    assert verdict_of(html).ok
    replay = page.read_page(html).replay
    assert replay.table.map.width == 8
    assert [each.seq for each in replay.rules_changes] == [0, began, road, back]
    for seq, record in enumerate(whole_records(replay)):
        live = gm.call("GetState", seq=seq).update
        for decision in live.view.decisions:
            for field in ("id", "offers", "default_command"):
                decision.ClearField(field)
        assert record.update == live

    imported = host_of(server).call("ImportTable", archive=html).opened
    forked = gm.call("Fork", at_seq=began).opened
    for opened, listed in ((imported, 4), (forked, 2)):
        copy = understanding(seats_at(server, opened))
        assert len(spans(copy["Sam"])) == listed and copy["gm"].call("Verify").ok
        for image, data in by_hash(GATE_FILES | CRYPT_FILES).items():
            assert fetch(copy["gm"], image) == data
        assert len(unpack_with_images(copy["Sam"].export()).records) == began
    early = understanding(seats_at(server, gm.call("Fork", at_seq=began - 1).opened))
    assert unpack_with_images(early["Sam"].export()).images == by_hash(GATE_FILES)


def test_a_page_that_renames_a_chapter_is_found_out(evening):
    replay = page.read_page(evening[0]["gm"].export(format=HTML)).replay
    replay.parts[:] = [each.replace(b"The crypt", b"The creek") for each in replay.parts]
    problems = verdict_of(page.replay_page(replay.SerializeToString())).problems
    assert [(each.seq, each.kind) for each in problems] == [(evening[1], "story")]


def test_disputes_stop_at_the_beginning_of_a_chapter(evening):
    seats, began = evening
    gm, player = seats["gm"], seats["Sam"]
    explained = player.call("Explain", seq=began).explanation
    assert [each.id for each in explained.before.tokens] == ["ada", "bram"]
    assert [each.id for each in explained.update.view.tokens] == ["ada", "ghoul"]
    assert not [each for each in SECRETS if each in explained.SerializeToString()]

    for call in (
        lambda: gm.call("WhatIf", seq=began),
        lambda: gm.call("Adopt", command_id="a", seq=began, why="No."),
        lambda: gm.export(format=CASE, seq=began),
    ):
        with refused("invalid", "begins a chapter"):
            call()
    with refused("not-yours"):
        player.call("WhatIf", seq=began + 1)
    assert b"The crypt, record" in gm.export(format=CASE)
    assert gm.export(format=CASE, chapter=1) == gm.export(format=CASE, seq=began - 1)
    for seat in (gm, player):
        outcome = seat.call("WhatIf", seq=1)
        assert [each.seq for each in outcome.steps] == list(range(1, began))
        assert not outcome.HasField("stopped")

    heal = command("edit-figure", figure="ada", injuries=0)
    assert gm.call("WhatIf", seq=began - 1, changes=[heal]).adoption.undoes == 2
    adopted = gm.call("Adopt", command_id="b", seq=began - 1, changes=[heal], why="Healed.")
    assert spans(gm)[1:] == [(2, began, began + 1, True), (1, began + 2, adopted.last_seq, False)]
    assert gm.call("Verify").ok
    bring_in(gm, ROAD)
    with refused("invalid", "Nobody has acted yet in chapter 3"):
        gm.export(format=CASE)


def test_the_party_opens_as_a_table_and_comes_in_as_a_next_fight(server, evening):
    gm = evening[0]["gm"]
    party = gm.call("GetParty")
    files = {name: fetch(gm, image) for name, image in party.images.items()}
    assert party.ids == ["ada"] and list(files.values()) == [GATE_FILES["ada.jpg"]]
    assert next(iter(files)).endswith(".jpg")

    again = understanding(open_pictured(server, files, party.scenario))
    assert again["Sam"].latest().view.exploring
    bring_in(gm, party.scenario, files, keep={})
    for seat in (again["Sam"], gm):
        saved = seat.call("GetParty")
        assert saved.scenario.partition("\n")[2] == party.scenario.partition("\n")[2]


def test_a_seat_saves_only_the_figures_that_it_may_know(evening):
    seats, began = evening
    gm, player, spectator = seats["gm"], seats["Sam"], seats["spectator"]
    own = player.call("GetParty")
    assert own == gm.call("GetParty") and "flail" in own.scenario
    assert not [each for each in SECRETS if each in own.SerializeToString()]
    for name in ("ghoul", "lic"):
        with refused("invalid") as caught:
            player.call("GetParty", figures={"ids": [name]})
        assert "lich" not in caught.value.message
    assert player.call("GetParty", figures={"ids": ["bram"]}, seq=began - 1).ids == ["bram"]
    assert spectator.call("GetParty") == gm.call("GetParty", seq=began - 1)
    with refused("not-yours", "revealed"):
        spectator.call("GetParty", seq=began)
    with refused("invalid", "at least one"):
        gm.call("GetParty", figures={})
    foes = scenario_of(gm.call("GetParty", figures={"ids": ["Lich", "lich"]}).scenario).board
    assert foes.roster == ("lich",) and foes.catalog.weapons["soulreaver"].itm == 5

    bring_in(gm, ROAD, keep={"ids": ["ghoul"]})
    (portrait,) = spectator.call("GetParty").images.values()
    assert fetch(spectator, portrait) == GATE_FILES["ada.jpg"]
    with refused("not-found"):
        fetch(spectator, hash_of(CRYPT_FILES["lich.webp"]))


def test_a_log_that_cannot_be_loaded_keeps_its_hidden_chapter_from_players(own_server):
    seats, began = gate_then_crypt(own_server)
    whole = seats["gm"].export(chapter=1)
    own_server.kill()
    with closing(sqlite3.connect(own_server.db)) as db, db:
        cut = "UPDATE fraylog_records SET body = substr(body, 1, length(body) - 200) WHERE seq = ?"
        assert db.execute(cut, [began]).rowcount == 1
    own_server.start()
    with refused("damaged"):
        seats["gm"].export(chapter=1)
    assert seats["Sam"].export() == whole
    assert b"soulreaver" in seats["gm"].export()
