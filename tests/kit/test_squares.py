from itertools import product
from random import Random

from fraylog_server.kit.squares import SquareMap, direction, distance, paths, wall_between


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


def stepped_into_a_wall(walls, a, b):
    """The line followed one square at a time."""
    (x, y), (step_x, step_y) = a, direction(a, b)
    across, down = abs(b[0] - x), abs(b[1] - y)
    lean = across - down
    while (x, y) != b:
        if lean == 0 and {(x + step_x, y), (x, y + step_y)} <= walls:
            return True
        sideways, lengthways = lean >= 0, lean <= 0
        x, y = x + sideways * step_x, y + lengthways * step_y
        lean += 2 * (lengthways * across - sideways * down)
        if (x, y) in walls:
            return True
    return False


def test_a_wall_is_found_on_just_the_lines_that_step_into_it():
    rng, cells = Random(1), list(product(range(9), repeat=2))
    for count in (4, 12, 25):
        grid = SquareMap(9, 9, tuple(sorted(rng.sample(cells, count))))
        for a, b in product(cells, repeat=2):
            assert wall_between(grid, a, b) == stepped_into_a_wall(grid.wall_set, a, b), (a, b)
