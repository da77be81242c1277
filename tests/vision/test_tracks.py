"""The tracker and the fitted model, on detections that are written out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vision.results import Die, GroupKind
from vision.throws import model
from vision.throws.classifier import Classifier
from vision.throws.hands import Hands
from vision.throws.inventory import Candidate, Inventory
from vision.throws.motion_detector import Detections, Motion
from vision.throws.scanner import Scan
from vision.throws.tracker import Tracks

WIDTH, SIZE = 12.0, np.array([192, 144])
LYING = Motion(seen_before=1, still=1, rolled=0, tumbling=0, held=0, new=0)
TUMBLING = Motion(seen_before=0.95, still=0, rolled=0.9, tumbling=0.9, held=0, new=1)


def lying(x, y):
    return x, y, 0, 0, WIDTH, 0.9, *LYING


def tumbling(x, y, step):
    return x, y, step, 0, WIDTH, 0.9, *TUMBLING


class Tray:
    def __init__(self):
        self.tracks = Tracks(self._scan(0, [], covered=False))
        self.classifier, self.inventory = Classifier(), Inventory()

    def _scan(self, at, rows, covered):
        hands = Hands(np.full((36, 48), 255 * covered, np.uint8), np.array([4, 4]))
        return Scan(at, Detections(np.reshape(rows, (-1, 12)).astype(float)), hands, SIZE)

    def show(self, *rows, covered=False, frames=1):
        for _ in range(frames):
            scan = self._scan(self.tracks.scan.at + 1 / 20, rows, covered)
            self.tracks.follow(scan, model.link(model.fitted()[0], self.tracks.pairing(scan)))
            self.classifier.follow(self.tracks)
            self.inventory.follow(self.tracks)

    def read(self, **places):
        """Gives the kind of each face that is new or has moved."""
        found = [
            Candidate(np.array(place), WIDTH, Die(face, *place, WIDTH, 0, 1, 1))
            for face, place in places.items()
        ]
        comparison = self.inventory.compare(found, self.tracks)
        kinds, matches, _ = self.classifier.classify(comparison)
        changed = self.inventory.update(comparison.candidates, kinds, matches, self.tracks)
        return {self.inventory.dice[id].face: kinds[row] for id, row in changed.items()}


@pytest.fixture
def tray():
    """An L lies in it."""
    it = Tray()
    it.show(lying(140, 40), frames=5)
    it.read(L=(140, 40))
    return it


def test_a_die_that_tumbles_in_is_thrown_and_the_spare_is_left_out(tray):
    for x, step in (20, 18), (36, 16), (50, 14), (60, 10), (66, 6), (69, 3):
        tray.show(lying(140, 40), tumbling(x, 100, step))
    assert tray.classifier.beliefs.moves[:2].round().tolist() == [0, 1]
    tray.show(lying(140, 40), lying(69, 100), frames=3)
    assert tray.classifier.beliefs.landed[:2].round().tolist() == [0, 1]
    assert tray.read(L=(140, 40), R=(69, 100)) == {"R": GroupKind.THROWN}
    assert tray.read(L=(140, 40), R=(69, 100)) == {}


def test_a_die_under_a_hand_stays_on_the_list_and_keeps_its_id(tray):
    before = tray.inventory.dice
    tray.show(covered=True, frames=100)
    assert (tray.read(), tray.inventory.hidden) == ({}, set(before))
    tray.show(lying(140, 40), frames=5)
    assert (tray.read(L=(140, 40)), tray.inventory.dice) == ({}, before)


def test_a_die_that_a_hand_took_leaves_the_list(tray):
    tray.show(covered=True, frames=10)
    tray.show(frames=10)
    assert (tray.read(), tray.inventory.dice) == ({}, {})


PLACES = st.tuples(st.floats(-10, 200), st.floats(-10, 150))
DICE = st.lists(
    st.builds(lambda place, step: tumbling(*place, step), PLACES, st.floats(-60, 60))
    | PLACES.map(lambda place: lying(*place)),
    max_size=12,
)


@given(st.lists(st.tuples(DICE, st.booleans()), max_size=8))
def test_whatever_is_detected_tracks_stay_few_and_every_answer_is_a_probability(frames):
    it = Tray()
    for rows, covered in frames:
        it.show(*rows, covered=covered)
        answers = np.concatenate([it.tracks.links.sum(axis=1), *it.classifier.beliefs])
        assert len(it.tracks) <= 24
        assert ((answers >= 0) & (answers <= 1 + 1e-9)).all()


@given(DICE, DICE, st.randoms())
def test_the_order_of_the_detections_changes_no_belief(first, second, random):
    order = random.sample(range(len(second)), len(second))
    one, other = Tray(), Tray()
    for it, rows in (one, second), (other, [second[n] for n in order]):
        it.show(*first)
        it.show(*rows)
    beliefs = [np.array(it.classifier.beliefs)[:, : len(second)] for it in (one, other)]
    assert beliefs[0][:, order] == pytest.approx(beliefs[1], abs=1e-6)
