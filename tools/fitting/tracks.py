"""Runs the real tracker and inventory over scanned films, and notes what the model should say."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tools.fitting.material import ScannedFilm
from tools.fitting.truth import READABLE, STALE, Facts, facts_of
from tools.simulator.sampling import Rng, pick
from vision.frames import Image
from vision.results import Arrival, Die, Doubt, GroupKind
from vision.throws.hands import MOVEMENT, Hands
from vision.throws.inventory import Candidate, Inventory, best_pairs
from vision.throws.model import Pairing
from vision.throws.motion_detector import MIN_SCORE, Detections, distances
from vision.throws.scanner import CALM, Scan
from vision.throws.tracker import Tracks

Linker = Callable[[Pairing], Image]
Visit = tuple[int, int] | None  # None for a track that is on no die

DEGRADED = 0.3  # the share of films
NEAR = 0.6  # die widths between a detection and its die
# The stand-in for the reader: the shares of dice that it misses and doubts, and of other things
# that it takes for dice.
MISSED, DOUBTED, IMAGINED = 0.04, 0.05, 0.06


class Link(NamedTuple):
    pairing: Pairing
    truth: Image  # 1 for each pair that is the same thing


class Step(NamedTuple):
    links: Image
    near: Image
    far: Image
    features: Image
    truth: Image  # for each track, what it should believe; -1 where any answer will do


class Reading(NamedTuple):
    step: int
    pairing: Pairing
    tracks: Image
    missing: Image
    matches: Image  # the truth, as `classify` gives it
    arrivals: Image


class Recording(NamedTuple):
    steps: list[Step]
    readings: list[Reading]


def by_distance(pairing: Pairing) -> Image:
    """A linker to begin with, before any has been fitted."""
    links = np.zeros(pairing.pairs.shape[:2])
    for row, column in best_pairs(0.9 - pairing.pairs[..., 2:4].min(axis=2), 0).items():
        links[row, column] = 1
    return links


def follow(
    film: ScannedFilm, linker: Linker
) -> Iterator[tuple[Tracks, Link, list[Visit], dict[int, Facts]]]:
    """For each frame: the tracks, how they should have been linked, and the die of each."""
    tracks, visits = Tracks(film[0][0]._replace(at=0)), list[Visit]()
    for (scan, _), facts in zip(film, facts_of(film), strict=True):
        found = [each.visit if each else None for each in _dice_at(scan.dice.centres, facts)]
        is_near = distances(scan.dice.centres, tracks.dice.centres) < 0.4 * tracks.dice.sizes
        same = [[one == other for other in visits] for one in found]
        is_die = np.array([bool(each) for each in found])[:, None]
        truth = np.reshape(same, is_near.shape) * (is_die + is_near > 0)
        truth *= truth.cumsum(axis=1) == 1  # of several tracks on one die, the freshest
        tracks.follow(scan, linker(pairing := tracks.pairing(scan)))
        visits = found + [visits[row.argmax()] for row in tracks.links[tracks.seen :]]
        yield tracks, Link(pairing, truth), visits, facts


def record(rng: Rng, film: ScannedFilm, linker: Linker) -> Recording:
    recording, reader = Recording([], []), _Reader(rng)
    for tracks, _, visits, facts in follow(_degraded(rng, film), linker):
        truth = _beliefs(tracks, visits, facts)
        arrays = tracks.links, *tracks.neighbours(), tracks.features, truth
        if reading := reader.see(len(recording.steps), tracks, facts):
            recording.readings.append(reading)
        recording.steps.append(Step(*(each.astype(np.float16) for each in arrays)))
    return recording


def _degraded(rng: Rng, film: ScannedFilm) -> ScannedFilm:
    """In some films the detector is made less sure, as it is of real dice in poor light."""
    if rng.random() > DEGRADED:
        return film
    doubt, degraded = rng.uniform(0.1, 0.6), []
    shadow = rng.normal(0, 1, 2) if rng.random() < 0.4 else None
    for scan, truth in film:
        dice = Detections(scan.dice.rows.copy())
        dice.scores[:] *= 1 - doubt * rng.random(len(dice)) * (1.2 - dice.motion.still)
        dice.motion.held[:] += doubt * rng.random(len(dice)) ** 3 * (1 - dice.motion.held)
        for each in dice.motion.rolled, dice.motion.tumbling:
            each *= 1 - doubt * rng.random(len(dice))
        hands = scan.hands if shadow is None else _with_shadows(rng, scan, shadow)
        degraded.append((scan._replace(dice=dice[dice.scores > MIN_SCORE], hands=hands), truth))
    return degraded


def _with_shadows(rng: Rng, scan: Scan, way: Image) -> Hands:
    """A new die of the colour of skin, and its long shadow, may be taken for a hand."""
    mistaken, dice = np.zeros_like(scan.hands.cover), scan.dice
    cell = scan.size / mistaken.shape[::-1]
    for row in np.flatnonzero(dice.scores * dice.motion.new > 0.4):
        reaches = np.outer(rng.uniform((0, 1), (1.2, 2.5)), way / np.hypot(*way)) * dice.sizes[row]
        start, end = ((dice.centres[row] + reaches) / cell).round().astype(int).tolist()
        width = max(round(dice.sizes[row] / cell[0] * rng.uniform(0.6, 1.2)), 1)
        cv2.line(mistaken, start, end, (rng.uniform(40, 255),), width)
    return Hands(np.maximum(scan.hands.cover, mistaken), cell)


def _dice_at(places: Image, facts: dict[int, Facts]) -> list[Facts | None]:
    """Each die goes to the nearest place, if that is near enough."""
    dice: list[Facts | None] = [None] * len(places)
    gaps = [
        (math.dist(place, each.die.centre) / each.die.size, row, number)
        for row, place in enumerate(places.tolist())
        for number, each in facts.items()
        if each.die.visible > 0.05
    ]
    for gap, row, number in sorted(gaps):
        if gap < NEAR and not dice[row] and facts[number] not in dice:
            dice[row] = facts[number]
    return dice


def _beliefs(tracks: Tracks, visits: Sequence[Visit], facts: dict[int, Facts]) -> Image:
    """`Beliefs`, and then whether each die is held, how it came, and whether it moved since."""
    at, rows = tracks.scan.at, []
    by_visit: dict[Visit, Facts] = {each.visit: each for each in facts.values()}
    late = {each.die.state.event for each in facts.values() if at < each.landed_at}
    for row, visit in enumerate(visits):
        each = by_visit.get(visit) if visit not in visits[:row] else None
        if each is None:
            rows.append([0, 0, 0, 0, *[-1] * 5])
            continue
        state, is_there = (
            each.die.state,
            math.dist(each.die.centre, tracks.dice.centres[row]) < each.die.size,
        )
        landed = is_there and each.has_landed(at)
        beliefs = is_there, each.moves, landed, landed and state.event in late
        entries = (each.entry is arrival for arrival in Arrival)
        rows.append([*beliefs, state.held, *entries, state.arrival is Arrival.MOVED])
    return np.reshape(rows, (-1, 9))


class _Reader:
    """Reads the tray at about the moments when the kiosk would, and at a few others."""

    def __init__(self, rng: Rng) -> None:
        self._rng, self._inventory = rng, Inventory()
        self._stays: dict[int, tuple[int, int] | None] = {}  # by id
        self._read_at = self._active_at = self._hands = 0.0
        self._delay = 0.0

    def see(self, step: int, tracks: Tracks, facts: dict[int, Facts]) -> Reading | None:
        self._inventory.follow(tracks)
        at, dice = tracks.scan.at, facts.values()
        moves = any(each.moves for each in dice)
        if moves or abs(tracks.scan.hands.area - self._hands) > MOVEMENT:
            self._active_at = at
        self._hands = tracks.scan.hands.area
        landings = [each.landed_at for each in dice if self._read_at < each.landed_at <= at]
        is_hidden = any(each.is_free and at < each.landed_at for each in dice)
        wait = self._delay + 0.8 * (is_hidden and self._delay > 0)
        is_due = not moves and at >= max(landings, default=math.inf) + wait
        is_calm = self._read_at < self._active_at + CALM <= at
        if not (is_due or is_calm or step == 0 or self._rng.random() < 0.005):
            return None
        self._read_at, self._delay = at, pick(self._rng, (0, 0.03, 0.03, 0.03, 0.09, 0.15))
        return self._read(step, tracks, facts)

    def _read(self, step: int, tracks: Tracks, facts: dict[int, Facts]) -> Reading:
        inventory, at = self._inventory, tracks.scan.at
        candidates, pairing, own, missing = inventory.compare([*self._found(tracks, facts)], tracks)
        dice = _dice_at(np.reshape([each.place for each in candidates], (-1, 2)), facts)
        stays = [self._stays[number] for number in inventory.dice]
        matches = np.array([bool(each and each.stay == stay) for each in dice for stay in stays])
        matches = matches.reshape(len(dice), len(stays)).astype(float)
        arrivals, kinds = np.zeros((len(dice), len(Arrival) + 1)), list[GroupKind | None]()
        for row, each in enumerate(dice):
            arrival = self._arrival(each, at) if each and not each.die.state.held else None
            arrivals[row, [*Arrival, None].index(arrival)] = not matches[row].any()
            if matches[row].any():
                kinds.append(GroupKind.MOVED)
            elif each and arrival and not each.moves:
                kinds.append(GroupKind(arrival))
                guess = self._candidate(each.die.centre, each.die.size, "dot", 0, Doubt.UNCLEAR)
                candidates[row] = candidates[row]._replace(die=candidates[row].die or guess.die)
            else:
                kinds.append(None)
        for number, row in inventory.update(candidates, kinds, matches, tracks).items():
            self._stays.setdefault(number, each.stay if (each := dice[row]) else None)
        return Reading(step, pairing, own, missing, matches, arrivals)

    def _arrival(self, each: Facts, at: float) -> Arrival:
        if each.stay in self._stays.values():
            return Arrival.MOVED
        is_stale = each.entry is Arrival.THROWN and at > each.landed_at + STALE
        return Arrival.PLACED if is_stale else each.entry

    def _found(self, tracks: Tracks, facts: dict[int, Facts]) -> Iterator[Candidate]:
        rng = self._rng
        for each in facts.values():
            die, chance = each.die, rng.random()
            is_plain = die.visible > READABLE and not die.is_tumbling
            is_plain &= each.is_free or rng.random() < 0.5
            if chance > (MISSED if is_plain else 0.6) and die.visible > 0.55:
                doubt = Doubt.UNCLEAR if rng.random() < (DOUBTED if is_plain else 0.6) else None
                face = die.face if rng.random() > (0.4 if doubt else 0.003) else "?"
                x, y, _ = die.pose[1 + abs(die.pose[1:, 2]).argmin()]
                error = rng.normal(0, pick(rng, (1.5,) * 9 + (20,)))
                yield self._candidate(
                    die.centre, die.size, face, math.degrees(math.atan2(y, x)) + error, doubt
                )
        seen = tracks.dice[[*range(tracks.seen)]]
        others = [
            p for p, d in zip(seen.centres, _dice_at(seen.centres, facts), strict=True) if not d
        ]
        for place in *others, rng.random(2) * tracks.scan.size:
            if rng.random() < IMAGINED:
                doubt = Doubt.UNCLEAR if rng.random() < 0.97 else None
                yield self._candidate(place, float(np.median([*seen.sizes, 14])), "dot", 0, doubt)

    def _candidate(
        self, place: Image, size: float, face: str, angle: float, doubt: Doubt | None
    ) -> Candidate:
        place = place + self._rng.normal(0, pick(self._rng, (0.02, 0.05, 0.1)) * size, 2)
        return Candidate(place, size, Die(face, place[0], place[1], size, angle % 90, 1, 1, doubt))
