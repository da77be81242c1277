import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from pi_table.display import layout
from tools.screenshots import SIZES


@pytest.mark.parametrize("size", [*SIZES, (1024, 768), (600, 1024), (1080, 1920), (2560, 1080)])
@pytest.mark.parametrize(("menu", "side"), [(False, False), (False, True), (True, True)])
def test_every_ring_fits_and_runs_clockwise(size, menu, side):
    stage = Rect((0, 0), layout.divide(size, menu, side).stage.size)
    for seats in range(2, 13):
        ring = layout.ring(stage.size, seats, layout.unit_of(size))
        assert len(ring.plates) == seats
        assert all(stage.contains(plate) for plate in ring.plates)
        assert not any(a.colliderect(b) for a, b in combinations(ring.plates, 2))
        assert min(ring.scale, ring.zoom) >= 0.65
        # With y pointing down, a rising angle is clockwise: the next seat is on a player's left.
        angles = [
            math.atan2(p.centery - stage.centery, p.centerx - stage.centerx) for p in ring.plates
        ]
        steps = [(b - a) % math.tau for a, b in zip(angles, angles[1:] + angles[:1], strict=True)]
        assert sum(steps) == pytest.approx(math.tau)


@pytest.mark.parametrize("flat", [False, True])
def test_24_guests_all_have_a_legible_plate_at_1080p(flat):
    size = (1920, 1080)
    stage, unit = (
        Rect((0, 0), layout.divide(size, False, not flat).stage.size),
        layout.unit_of(size),
    )
    for seats in range(2, 25):
        assert layout.has_room_for(stage.size, seats, unit, flat)
        ring = layout.ring(stage.size, seats, unit, flat)
        assert len(ring.plates) == seats
        assert all(stage.contains(plate) and min(plate.size) >= 80 for plate in ring.plates)
        assert not any(a.colliderect(b) for a, b in combinations(ring.plates, 2))
        assert ring.zoom >= 0.65
        for plate, turn in zip(ring.plates, ring.turns, strict=True):
            edges = {0: stage.bottom - plate.bottom, -90: plate.x, 180: plate.y}
            edges[90] = stage.right - plate.right
            assert edges[turn] < 20 if flat else turn == 0  # it faces the edge that it is at


@given(count=st.integers(13, 64), turn=st.integers(0, 63))
def test_a_crowd_shows_the_roller_between_their_neighbours(count, turn):
    turn %= count
    places = layout.seats_in_view(count, turn)
    at = places.index(turn)
    assert (places[at - 1], places[(at + 1) % 12]) == ((turn - 1) % count, (turn + 1) % count)
    assert places.count(None) == 1
    assert len(set(places)) == 12
