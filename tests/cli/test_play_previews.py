"""What the terminal table shows of a command before it is given."""

from tests.cli.test_play import person
from tests.support.heavy import sprinter
from tests.support.scenes import IN_ARMOR


def test_an_attack_shows_its_damage_under_its_odds(server):
    with person(server.open_table(IN_ARMOR["tft"], bots=("blue", "gm"))["red"]) as ada:
        ada.types("1")
        ada.picks("Attack Bram with bare hands")
        ada.sees(r"Chance to hit[^\n]*\n *Damage, if it succeeds:\s+Ada rolls 1d6 \(-")


def test_a_partial_list_of_places_says_so_and_a_path_can_go_on_from_one(server):
    with person(server.open_table(sprinter())["red"]) as hero:
        hero.picks("Move")
        hero.sees("Only some of the choices are shown")
        hero.types("0,20; 1,20; 2,20")
        hero.picks(r"\S* ?North\b")
        hero.sees(r"Hero \w+ 22 hexes")
