import pytest

from fraylog_server.kit.fights import give
from tests.support.fights import first_edition, open_fight

TFT = ("duel", {"preset": "wolf", "facing": "n"})
LLCF = ("ambush", {"preset": "knight"})


def add_twice(fight, arguments):
    for at in ((0, 3), (0, 4)):
        give(fight, "gm", "add-figure", name="Old Tom", side="blue", at=at, why="x", **arguments)
    return [(each.id, each.name) for each in fight.table.fight.board.everyone()[-2:]]


@pytest.mark.parametrize(("sample", "arguments"), [TFT, LLCF])
def test_a_name_that_is_taken_is_numbered(sample, arguments):
    added = add_twice(open_fight(sample), arguments)
    assert added == [("old-tom", "Old Tom"), ("old-tom-2", "Old Tom 2")]


def test_in_the_first_edition_tft_numbers_only_the_id():
    with first_edition():
        fight = open_fight(TFT[0])
    assert add_twice(fight, TFT[1]) == [("old-tom", "Old Tom"), ("old-tom-2", "Old Tom")]
