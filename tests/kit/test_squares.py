from fraylog_server.kit.squares import SquareMap, distance, paths


def test_on_open_ground_each_path_is_as_long_as_the_distance():
    found = paths(SquareMap(9, 9), (4, 4), 3, ())
    assert len(found) == 7 * 7 - 1
    assert all(len(path) == distance((4, 4), to) and path[-1] == to for to, path in found.items())
    assert found[4, 1] == ((4, 3), (4, 2), (4, 1))


def test_a_path_goes_round_walls_and_figures_and_not_between_two_corners():
    grid = SquareMap(3, 3, walls=((0, 1), (1, 0)))
    assert paths(grid, (0, 0), 9, ()) == {}
    assert paths(SquareMap(3, 3, walls=((1, 0),)), (0, 0), 9, {(1, 1)})[2, 0] == (
        (0, 1),
        (1, 2),
        (2, 1),
        (2, 0),
    )
