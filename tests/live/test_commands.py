"""What one command does: it is stored once, or refused with nothing written."""

from concurrent.futures import ThreadPoolExecutor

from fraylog_client.commands import command
from tests.live.scenes import STANDOFF, TWO_MOVERS, answer, flight
from tests.support.wire import both_transports, open_seats, refused


@both_transports
def test_an_illegal_stale_or_foreign_command_writes_nothing(server, transport):
    seats = open_seats(server, STANDOFF, transport)
    red, blue = seats["red"], seats["blue"]
    first = red.decision().id
    answer(red, "pass")
    before = red.export()

    with refused("illegal") as illegal:
        answer(blue, "move", path=[(15, 15)])
    with refused("stale") as stale:
        red.give("pass", first)
    with refused("not-yours") as foreign:
        answer(red, "pass")

    codes = [caught.value.code for caught in (illegal, stale, foreign)]
    assert codes == ["FAILED_PRECONDITION", "ABORTED", "PERMISSION_DENIED"]
    assert illegal.value.rule and foreign.value.rule == "table.seat"
    assert red.export() == before


@both_transports
def test_a_repeat_gets_its_first_receipt(server, transport):
    """A repeated click must not answer the next question: a repeat has one effect."""
    seats = open_seats(server, STANDOFF, transport)
    red, blue = seats["red"], seats["blue"]
    move = flight(red)
    first = red.submit(move, "mine")
    answer(blue, "strike")
    before = red.export()

    again = red.submit(move, "mine")

    assert (again.seq, again.hash) == (first.seq, first.hash)
    assert again.repeated and not first.repeated
    assert red.export() == before


def test_an_answer_names_its_decision(server):
    """A second click, even under a new id, must not answer the same seat's next question."""
    seats = open_seats(server, TWO_MOVERS)
    click = seats["red"].decision().default_command
    seats["red"].submit(click)
    assert seats["red"].decision().seat == "red"

    with refused("stale"):
        seats["red"].submit(click)


def test_unrelated_records_make_no_command_stale(server):
    """Simultaneous moves must not be dropped: each figure's decision outlives other records."""
    seats = open_seats(server, TWO_MOVERS)
    moves = [decision.default_command for decision in seats["red"].latest().view.decisions]
    seats["spectator"].note()

    with ThreadPoolExecutor() as pool:
        receipts = list(pool.map(seats["red"].submit, moves))

    assert sorted(receipt.seq for receipt in receipts) == [2, 3]


def test_copies_sent_at_once_are_stored_once(server):
    red = open_seats(server)["red"]

    with ThreadPoolExecutor(8) as pool:
        receipts = list(pool.map(lambda _: red.note(command_id="mine"), range(8)))

    assert {receipt.seq for receipt in receipts} == {1} == {red.latest().seq}
    assert [receipt.repeated for receipt in receipts].count(False) == 1


def test_an_id_is_for_one_command_of_one_seat(server):
    seats = open_seats(server, STANDOFF)
    seats["red"].note("One.", "mine")

    for other in (command("note", on=0, text="Two."), flight(seats["red"]), command("nonsense")):
        with refused("id-reused"):
            seats["red"].submit(other, "mine")

    assert seats["blue"].note("Two.", "mine").seq == 2
