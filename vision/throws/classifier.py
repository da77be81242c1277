"""Keeps the model's state for each track, and says what it makes of the tracks and of a reading."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from vision.frames import Image
from vision.results import GroupKind
from vision.throws import model
from vision.throws.inventory import Comparison
from vision.throws.model import Beliefs
from vision.throws.tracker import Tracks

# Probabilities.
# The first two are of a throw's likeliest die; lowering them trades questions for false rolls.
SURELY_NEW = 0.9  # that it was thrown or placed
SEEN_THROWN = 0.55  # it can be low, since "placed" also takes in the throws that a hand hid
# From which a die joins such a throw, or else is asked about. One too many spoils the count, which
# is asked about too, so raising it is what risks false rolls.
MAYBE_THROWN = 0.15
MAYBE_NEW = 0.1  # from which a die is offered; raising it loses throws that a hand hid


class Classification(NamedTuple):
    """With a row of each for every candidate."""

    kinds: list[GroupKind | None]  # None if it is no die at rest
    matches: Image  # the chance that it is each die of the last reading
    is_surely_new: Image


class Classifier:
    """It averages networks that were fitted apart, and so is less often sure and wrong."""

    def __init__(self) -> None:
        self._states = [np.zeros((0, model.MEMORY)) for _ in model.fitted()]
        self.beliefs = Beliefs(*np.zeros((len(Beliefs._fields), 0)))
        self.sources = np.zeros((0, 2))  # for each track, a vector towards where it came from
        self._onsets = np.zeros((0, 1))  # how lately each track began to move

    def follow(self, tracks: Tracks) -> None:
        links, inputs = tracks.links, (tracks.features, *tracks.neighbours())
        networks, moved = model.fitted(), links @ self.beliefs.moves
        self._states = [
            model.step(layers, links @ states, *inputs)
            for layers, states in zip(networks, self._states, strict=True)
        ]
        chances = sum(map(networks[0].sigmoid, map(model.believe, networks, self._states)))
        self.beliefs = Beliefs(*np.transpose(chances)[: len(Beliefs._fields)] / len(networks))
        begins = np.maximum(self.beliefs.moves - moved, 0)[:, None]
        self._onsets = begins + links @ self._onsets / 2  # the first frames count most
        self.sources = links @ self.sources * (1 - begins) + self._onsets * tracks.sources()

    def classify(self, comparison: Comparison) -> Classification:
        _, pairing, own, missing = comparison
        answers = [
            model.classify(layers, pairing, own @ states, missing @ states)
            for layers, states in zip(model.fitted(), self._states, strict=True)
        ]
        matches, arrivals = (np.mean(each, axis=0) for each in zip(*answers, strict=True))
        faces = [e.die.face if e.die and not e.die.doubt else "" for e in comparison.candidates]
        _settle_like_faces(faces, matches, arrivals[:, 0])
        moves = self.beliefs.moves
        arrivals[(own @ moves > 0.5) & (matches.sum(axis=1) < 0.5)] = 0, 0, 0, 1
        thrown, placed = arrivals[:, :2].T
        is_surely_new = thrown + placed > SURELY_NEW
        is_a_throw = bool(((thrown > SEEN_THROWN) & is_surely_new).any())
        is_a_throw &= moves.max(initial=0) < 0.5  # a die that still moves may be part of it
        rows = zip(arrivals.tolist(), faces, strict=True)
        kinds = [_kind(row, is_a_throw, is_read=bool(face)) for row, face in rows]
        return Classification(kinds, matches, is_surely_new)


def _settle_like_faces(faces: list[str], matches: Image, thrown: Image) -> None:
    """If one of two like faces was thrown and the other lay there, either choice is right."""
    for new, old in combinations(np.argsort(-thrown).tolist(), 2):
        if faces[new] and faces[new] == faces[old] and matches[old].any():
            former = matches[old].argmax()
            share = min(matches[new, former], thrown[old])
            thrown[[new, old]] += share, -share
            matches[[new, old], former] += -share, share


def _kind(chances: list[float], is_a_throw: bool, is_read: bool) -> GroupKind | None:
    thrown, placed, _, nothing = chances
    if thrown > MAYBE_THROWN:
        return GroupKind.THROWN if is_a_throw else GroupKind.UNCERTAIN
    if nothing > 0.5 and not is_read:
        return None
    if thrown + placed > MAYBE_NEW:
        return GroupKind.PLACED
    return None if nothing > 0.5 else GroupKind.MOVED
