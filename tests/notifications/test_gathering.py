from fraylog_eventlog.store import Address
from fraylog_server.api.notifications.gathering import Gathering

ADDRESS = Address("t", "", "json://127.0.0.1", 1, 0, b"")


def test_a_message_waits_for_quiet():
    gathering = Gathering(2)
    looks = [(2, 0), (3, 1), (3, 2.9), (3, 3)]
    assert [gathering.due([(ADDRESS, n)], now) for n, now in looks] == [[], [], [], [ADDRESS]]


def test_steady_play_does_not_hold_it_back_for_ever():
    gathering = Gathering(2)
    assert [now for now in range(21) if gathering.due([(ADDRESS, now + 2)], now)] == [20]
    assert gathering.due([(ADDRESS._replace(told=22), 23)], 21) == []
