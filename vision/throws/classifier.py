"""Gives each track the probability that its die was thrown, placed, or only moved.

A small recurrent network takes in a track one frame at a time, so no frames are kept. When the dice
rest, its memory is weighed with how each die lies, and with the dice that came to rest beside it.
`tools/fitting` fits it to simulated films.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from vision.frames import Image
from vision.networks import MODELS, sigmoid
from vision.results import Arrival, Die
from vision.throws.hands import HandMap
from vision.throws.tracker import RestingDie, Track

WEIGHTS = MODELS / "track_classifier.npz"
MEMORY = 48  # numbers for each track


class TrackClassifier:
    def step(self, track: Track, features: Image) -> None:
        """One step of a gated recurrent unit, as PyTorch defines it."""
        state = np.zeros(MEMORY) if track.state is None else track.state
        new, old = _layer("input", features).reshape(3, -1), _layer("memory", state).reshape(3, -1)
        reset, keep = sigmoid(new[:2] + old[:2])
        track.state = keep * state + (1 - keep) * np.tanh(new[2] + reset * old[2])

    def classify(self, tracks: Sequence[Track], features: Image) -> list[dict[Arrival, float]]:
        """For tracks that came to rest together, each with a row of `rest_features`."""
        states = [np.zeros(MEMORY) if track.state is None else track.state for track in tracks]
        own = np.maximum(_layer("own", np.hstack([states, features])), 0)
        others = [np.delete(own, row, axis=0).max(axis=0, initial=0) for row in range(len(own))]
        scores = _layer("answer", np.maximum(_layer("together", np.hstack([own, others])), 0))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return [dict(zip(Arrival, (row / row.sum()).tolist(), strict=True)) for row in odds]


def frame_features(
    track: Track,
    hands: HandMap,
    lost: Sequence[RestingDie],
    bounds: Image,
    now: float,
    elapsed: float,
) -> Image:
    """What one frame shows of a track. `bounds` is the picture's width and height."""
    seen, is_seen = track.last, track.seen_at == now
    velocity, towards = track.velocity / seen.size, hands.direction_from(seen.centre)
    speed, leap = math.hypot(*velocity), (seen.centre - seen.previous) / seen.size
    gaps = [math.dist(each.place, seen.centre) / seen.size for each in lost]
    covers = [hands.around(seen.centre, widths * seen.size) for widths in (0.6, 1.5, 3.5)]
    return np.array(
        [
            *(min(10 * elapsed, 2), is_seen, track.resting is not None),
            *np.multiply([seen.score, *seen.motion, track.error, math.exp(-track.rival)], is_seen),
            *(_squash(speed / 5), _squash(math.hypot(*leap)), velocity @ towards / (speed + 2)),
            *(
                leap @ towards / (math.hypot(*leap) + 0.2),
                velocity
                @ hands.velocity
                / (speed + 2)
                / (math.hypot(*hands.velocity) + 2 * seen.size),
            ),
            *(
                _squash(math.hypot(*hands.velocity) / seen.size / 20),
                4 * hands.area,
                10 * hands.growth,
            ),
            *(
                value
                for now, before, seconds in covers
                for value in (now, before, _squash(4 * seconds))
            ),
            math.exp(-max(min(*seen.centre, *(bounds - seen.centre)), 0) / seen.size),
            math.exp(-min(gaps, default=math.inf) / 2),
        ],
        np.float32,
    )


def rest_features(track: Track, die: Die | None, lost: Sequence[RestingDie], now: float) -> Image:
    """How a track's die lies, compared with the dice that have left their places."""
    alike = [each for each in lost if die and each.die.face == die.face]
    own = [each for each in lost if each is track.resting]
    comparisons = [_comparison(track, die, among, now) for among in (own, alike, lost)]
    counts = min(len(alike), 3) / 3, min(len(lost), 3) / 3
    return np.array([die is not None, *counts, *np.ravel(comparisons)], np.float32)


def _comparison(
    track: Track, die: Die | None, among: Sequence[RestingDie], now: float
) -> list[float]:
    """With the nearest of those dice."""
    if not among:
        return [0] * 9
    nearest = min(among, key=lambda each: math.dist(each.place, track.last.centre))
    shift = (track.last.centre - nearest.place) / track.last.size
    gap, age = math.hypot(*shift), track.began_at - (nearest.lost_at or now)
    is_alike = die is not None and die.face == nearest.die.face
    turn = abs((die.angle - nearest.die.angle + 45) % 90 - 45) if die else 45
    nearness = (math.exp(-gap / widths) for widths in (0.3, 1, 4))
    towards_hand = shift @ track.hand_direction / (gap + 0.3)
    return [
        1,
        is_alike,
        math.exp(-turn / 12),
        *nearness,
        towards_hand,
        _squash(2 * max(age, 0)),
        nearest.is_hidden,
    ]


def _squash(value: float) -> float:
    return math.log1p(value) / 2


def _layer(name: str, inputs: Image) -> Image:
    outputs: Image = inputs @ _weights()[name][:-1] + _weights()[name][-1]
    return outputs


@cache
def _weights() -> dict[str, Image]:
    """Each layer's matrix has its bias as the last row."""
    with np.load(WEIGHTS) as saved:
        return {name: saved[name].astype(float) for name in saved}
