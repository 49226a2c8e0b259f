from itertools import product
from math import dist, sqrt
from random import Random

from fraylog_server.kit import hexes
from fraylog_server.kit.hex_rows import MARGIN, touching

CELLS = [cell for cell in product(range(-7, 8), repeat=2) if hexes.distance(cell, (0, 0)) <= 7]


def test_a_line_takes_the_hexes_nearest_to_it_and_both_where_two_are_as_near():
    def point(q, r):
        return 1.5 * q, sqrt(3) * (r + q / 2)

    for end in CELLS:
        length, lines = hexes.distance((0, 0), end), hexes.lines((0, 0), end)
        for step in range(1, length):
            exact = point(end[0] * step / length, end[1] * step / length)
            nearest = {cell for cell in CELLS if dist(point(*cell), exact) < sqrt(3) / 2 + 1e-9}
            assert {line[step - 1] for line in lines} == nearest


def test_the_first_hex_in_sight_is_the_first_with_a_clear_line():
    rng = Random(1)
    for _ in range(200):
        grid = hexes.HexMap(7, tuple(rng.sample(CELLS, 50)))
        start, *ends = rng.sample(CELLS, 8)
        clear = (end for end in ends if any(map(grid.wall_set.isdisjoint, hexes.lines(start, end))))
        assert hexes.first_in_sight(grid, start, ends) == next(clear, None)


def test_two_bodies_are_as_far_apart_as_their_nearest_hexes():
    rng = Random(2)
    for _ in range(300):
        one, other = (tuple(rng.sample(CELLS, rng.randint(1, 6))) for _ in range(2))
        least = min(hexes.distance(a, b) for a in one for b in other)
        assert hexes.least_apart(one, other) <= hexes.apart(one, other) == least


def test_rows_say_where_a_body_meets_a_wall_or_the_edge():
    grid, body = hexes.HexMap(5, ((1, 1), (-3, 0))), ((0, 0), (-1, 2), (0, 1))
    unfit = touching(grid.solid_rows, body)
    for q, r in CELLS:
        cells = hexes.placed(body, (q, r), "n")
        fits = all(hexes.on_map(grid, each) and each not in grid.walls for each in cells)
        assert unfit[r] >> q + MARGIN & 1 != fits
