"""Keeps the list of dice in the tray, and groups the new ones of each reading by how they came."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.frames import Image
from vision.results import Die, Doubt, Group, GroupKind, TrayState
from vision.throws.model import Pairing
from vision.throws.motion_detector import SAME_DIE, distances
from vision.throws.tracker import Tracks, cosine, squash

COVERED = 0.2  # share of a die's place under a hand, from which it may still lie there unseen
SHIFTED = 0.3  # die widths; a die that is nearer to where it lay has not moved


class Candidate(NamedTuple):
    """Something that may be a die. The reader has found it, or a track is on it, or both."""

    place: Image  # of its middle, which under a tilted camera is not that of its top face
    size: float
    die: Die | None
    track: int | None = None


class Comparison(NamedTuple):
    """Of a reading with the last one."""

    candidates: list[Candidate]
    pairing: Pairing
    tracks: Image  # for each candidate, a 1 in the column of its track
    missing: Image  # for each die of the last reading, the weight of each missing track that it had


class _Entry(NamedTuple):
    die: Die
    place: Image
    origin: Image  # the chance that it is on each track
    is_plain: bool  # it has just been read: surely, or with no hand moving over it


class Inventory:
    def __init__(self) -> None:
        self.dice: dict[int, Die] = {}
        self.hidden: frozenset[int] = frozenset()
        self._ids = itertools.count()
        self._places = np.zeros((0, 2))
        self._origins = np.zeros((0, 0))  # for each track, the chance that it is each of the dice
        self.known = np.zeros(0)  # or any die that was ever on the list
        self._thrower = np.zeros(2)  # where a hand was last seen

    def follow(self, tracks: Tracks) -> None:
        self._origins, self.known = tracks.links @ self._origins, tracks.links @ self.known
        self._thrower = tracks.scan.hands.centre if tracks.scan.hands.area else self._thrower

    def compare(self, found: Sequence[Candidate], tracks: Tracks) -> Comparison:
        candidates, old = _with_tracks(found, tracks), [*self.dice.values()]
        own = np.array([np.arange(len(tracks)) == each.track for each in candidates], float)
        own = own.reshape(len(candidates), len(tracks))
        places = np.reshape([each.place for each in candidates], (-1, 2))
        sizes, new = np.array([each.size for each in candidates]), [e.die for e in candidates]
        origins, missing = own @ self._origins, self._origins.T * (tracks.missing_for > 0)
        cover = tracks.scan.hands.around(places, sizes[:, None] * (0.4, 1.4))
        now = [*_legibility(new), own.sum(axis=1), own @ self.known, origins.sum(axis=1), cover]
        before = [*_legibility(old), missing.sum(axis=1), origins.sum(axis=0), self._cover(tracks)]
        before.append(np.array([number in self.hidden for number in self.dice]))
        gaps = distances(places, self._places) / sizes[:, None]
        likeness = np.reshape([_likeness(a, b) for a in new for b in old], (*gaps.shape, 3))
        nearness = np.exp(-gaps[..., None] / (0.12, 0.4, 1.5))
        pairs = [np.ones_like(gaps), origins, np.sqrt(origins), squash(gaps), nearness, likeness]
        # A die that is struck moves away from whoever threw.
        pairs.append(
            cosine(
                (places[:, None] - self._places) / sizes[:, None, None],
                self._places - self._thrower,
            )
        )
        pairing = Pairing(np.column_stack(now), np.column_stack(before), np.dstack(pairs))
        return Comparison(candidates, pairing, own, missing)

    def update(
        self,
        candidates: Sequence[Candidate],
        kinds: Sequence[GroupKind | None],
        matches: Image,
        tracks: Tracks,
        is_calm: bool = False,
    ) -> dict[int, int]:
        """Gives the ids of the dice that are new or have moved, each with its candidate's index.

        A candidate with no kind is no die. One that was moved takes the id of its best match.
        """
        old, changed = [*self.dice.items()], dict[int, int]()
        formers = best_pairs(matches * np.c_[[kind is GroupKind.MOVED for kind in kinds]], 0.2)
        entries: dict[int, _Entry] = {}
        for row, (place, size, die, track) in enumerate(candidates):
            origin = np.arange(len(tracks)) == track
            is_plain = bool(die and (is_calm or not die.doubt))
            if row in formers:
                (number, earlier), shift = old[formers[row]], place - self._places[formers[row]]
                is_shifted = math.hypot(*shift) > SHIFTED * size
                die = _updated(earlier, die, shift, is_shifted)
                changed |= {number: row} if is_shifted or die.face != earlier.face else {}
            elif kinds[row] and die:
                changed[number := next(self._ids)] = row
            else:
                continue
            entries[number] = _Entry(die, place, origin, is_plain)
        for column in np.flatnonzero(self._cover(tracks) > COVERED):
            (number, die), origin = old[column], self._origins[:, column] * (tracks.missing_for > 0)
            entries.setdefault(number, _Entry(die, self._places[column], origin, is_plain=False))
        self._keep(entries, tracks)
        return changed

    def _keep(self, entries: dict[int, _Entry], tracks: Tracks) -> None:
        self.dice = {number: each.die for number, each in entries.items()}
        self._places = np.reshape([each.place for each in entries.values()], (-1, 2))
        origins = np.array([each.origin for each in entries.values()], float)
        self._origins = origins.reshape(len(entries), len(tracks)).T
        self.known = np.maximum(self.known, self._origins.sum(axis=1))
        covers = zip(entries.items(), self._cover(tracks), strict=True)
        self.hidden = frozenset(n for (n, e), cover in covers if cover > COVERED and not e.is_plain)

    def state(self, at: float, groups: tuple[Group, ...] = ()) -> TrayState:
        return TrayState(at, self.dice, groups, self.hidden)

    def _cover(self, tracks: Tracks) -> Image:
        radii = np.reshape([0.4 * die.size for die in self.dice.values()], (-1, 1))
        return tracks.scan.hands.around(self._places, radii)[:, 0]


def _with_tracks(found: Sequence[Candidate], tracks: Tracks) -> list[Candidate]:
    """What the reader found, each with its track, and then the other tracks that are in sight."""
    dice, places = tracks.dice, np.reshape([each.place for each in found], (-1, 2))
    nearness = np.maximum(SAME_DIE - distances(places, dice.centres) / dice.sizes, 0)
    nearest = best_pairs(nearness * np.where(tracks.missing_for > 0, 0.1, 1), 0)
    others = (row for row in range(tracks.seen) if row not in nearest.values())
    return [
        *(each._replace(track=nearest.get(row)) for row, each in enumerate(found)),
        *(Candidate(dice.centres[row], dice.sizes[row], None, row) for row in others),
    ]


def best_pairs(scores: Image, least: float) -> dict[int, int]:
    """A column for each row, the best pairs first."""
    pairs: dict[int, int] = {}
    for row, column in sorted(np.argwhere(scores > least).tolist(), key=lambda at: -scores[*at]):
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs


def _legibility(dice: Sequence[Die | None]) -> Image:
    """Columns of ones, of whether each was read, and of whether surely."""
    return np.reshape([(1, bool(d), bool(d and not d.doubt)) for d in dice], (-1, 3)).T


def _likeness(die: Die | None, other: Die) -> tuple[float, float, float]:
    """Of their faces and angles. A die that is slid or tipped over mostly keeps its angle."""
    if die is None:
        return 0, 0, 0
    turn = abs((die.angle - other.angle + 45) % 90 - 45)
    return 1 if die.face == other.face else -1, math.exp(-turn / 5), math.exp(-turn / 20)


def _updated(earlier: Die, die: Die | None, shift: Image, is_shifted: bool) -> Die:
    """Unless a die has moved, a sure reading outlasts a doubt, and a cocked die stays cocked."""
    if die and (earlier.doubt is Doubt.UNCLEAR or not (earlier.doubt or die.doubt)):
        return die
    if die and is_shifted and (die.face != earlier.face or not die.doubt):
        return die
    return replace(earlier, x=earlier.x + shift[0], y=earlier.y + shift[1])
