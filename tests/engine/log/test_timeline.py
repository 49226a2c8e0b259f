from fraylog_server.engine.log.timeline import Undone, line_through, line_to


def records(line):
    return [seq for stretch in line for seq in stretch]


def test_a_rewind_leaves_what_it_passed_over():
    assert records(line_to(8, [(6, 2)])) == [0, 1, 2, 7, 8]
    assert [seq for seq in range(9) if seq in Undone(8, [(6, 2)])] == [3, 4, 5, 6]


def test_a_redo_brings_the_old_line_back():
    jumps = [(6, 2), (9, 5)]
    assert records(line_to(10, jumps)) == [0, 1, 2, 3, 4, 5, 10]
    assert [seq for seq in range(11) if seq in Undone(10, jumps)] == [6, 7, 8, 9]


def test_a_rewind_to_a_rewind_follows_it():
    assert records(line_to(9, [(6, 2), (9, 6)])) == [0, 1, 2]


def test_an_abandoned_record_is_followed_along_the_line_it_was_played_on():
    assert records(line_through(4, 8, [(6, 2)])) == [0, 1, 2, 3, 4, 5]
    assert records(line_through(2, 8, [(6, 2)])) == [0, 1, 2, 7, 8]


def test_an_objection_is_upheld_only_by_a_later_rewind_that_stands():
    assert Undone(8, [(6, 2)]).upholds(5, on=4)
    assert not Undone(8, [(6, 2)]).upholds(5, on=2)
    assert not Undone(8, [(6, 2)]).upholds(7, on=4)
    assert not Undone(10, [(6, 2), (9, 5)]).upholds(5, on=4)
