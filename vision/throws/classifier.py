"""Gives each track the probability that its die was thrown, placed, or only moved.

A small recurrent network takes in a track one frame at a time, so no frames are kept. After each
frame it says whether the track is a loose die. When the dice rest, its memory is weighed with how
each die lies, and with the dice that came to rest beside it. `tools/fitting` fits it to simulated
films.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from vision.frames import Image
from vision.networks import MODELS, sigmoid
from vision.results import Arrival, Die
from vision.throws.motion_detector import Observation
from vision.throws.tracker import Tracker
from vision.throws.tracks import RestingDie, Track

WEIGHTS = MODELS / "track_classifier.npz"
NETWORKS = 3  # fitted apart. Their mean is less often sure and wrong than any one of them.
MEMORY = 48  # numbers that each keeps for each track


class TrackClassifier:
    """Its arrays have a plane for each network, and a row for each track."""

    def step(self, track: Track, features: Image) -> None:
        """One step of a gated recurrent unit, as PyTorch defines it."""
        state = _state(track)
        new, old = _layer("input", features[None]), _layer("memory", state)
        gates = sigmoid(new + old)
        reset, keep = gates[..., :MEMORY], gates[..., MEMORY:-MEMORY]
        proposal = np.tanh(new[..., -MEMORY:] + reset * old[..., -MEMORY:])
        track.state = keep * state + (1 - keep) * proposal
        track.p_loose = float(sigmoid(_layer("loose", track.state).mean()))

    def classify(self, tracks: Sequence[Track], features: Image) -> list[dict[Arrival, float]]:
        """For tracks that came to rest together, each with a row of `rest_features`."""
        states = np.concatenate([_state(track) for track in tracks], axis=1)
        own = np.maximum(_layer("own", np.dstack([states, [features] * NETWORKS])), 0)
        others = [np.delete(own, n, axis=1).max(axis=1, initial=0) for n in range(len(tracks))]
        together = _layer("together", np.dstack([own, np.stack(others, axis=1)]))
        scores = _layer("answer", np.maximum(together, 0))
        odds = np.exp(scores - scores.max(axis=2, keepdims=True))
        chances = (odds / odds.sum(axis=2, keepdims=True)).mean(axis=0)
        return [dict(zip(Arrival, row, strict=True)) for row in chances.tolist()]


def frame_features(track: Track, tracker: Tracker, elapsed: float) -> Image:
    """What the latest frame shows of a track."""
    seen, hands, is_seen = track.last, tracker.hands, track.seen_at == tracker.at
    towards_hand, hand_velocity = hands.direction_from(seen.centre), hands.velocity / seen.size
    velocity, leap = track.velocity / seen.size, (seen.centre - seen.previous) / seen.size
    speed, hand_speed = math.hypot(*velocity), math.hypot(*hand_velocity)

    def nearness(place: Image, widths: float) -> float:
        return math.exp(-math.dist(place, seen.centre) / seen.size / widths)

    def tumbling(other: Observation) -> float:
        return other.score * other.motion.tumbling * (1 - other.motion.held)

    # A fast die's track may break, and a struck die has a fast one beside it.
    others = [each.last for each in tracker.tracks if each is not track and not each.is_settled]
    features: list[float | Image] = [min(10 * elapsed, 2), is_seen, track.resting is not None]
    features += [is_seen * each for each in (seen.score, *seen.motion, track.error)]
    features += [is_seen * math.exp(-track.rival), _squash(speed / 5), _squash(math.hypot(*leap))]
    features += [
        velocity @ towards_hand / (speed + 2),
        leap @ towards_hand / (math.hypot(*leap) + 0.2),
        velocity @ hand_velocity / (speed + 2) / (hand_speed + 2),
        _squash(hand_speed / 20),
        _squash(4 * min(hands.present_for, 3)),
        is_seen * 4 * track.growth,
        4 * hands.area,
        10 * hands.growth,
        math.exp(-max(min(*seen.centre, *(tracker.bounds - seen.centre)), 0) / seen.size),
        max((nearness(each.place, 2) for each in tracker.lost), default=0),
        max((tumbling(each) * nearness(each.centre, 5) for each in others), default=0),
    ]
    for widths in 0.6, 1.5, 3.5:
        now, before, seconds = hands.around(seen.centre, widths * seen.size)
        features += [now, before, _squash(4 * seconds)]
    return np.array(features, np.float32)


def rest_features(
    arrived: Mapping[Track, Die | None], lost: Sequence[RestingDie], now: float
) -> Image:
    """For each track, how its die lies, compared with the dice that have left their places."""
    rows, faces = [], Counter(die.face for die in arrived.values() if die)
    kept_faces = (faces & Counter(each.die.face for each in lost)).total()
    for track, die in arrived.items():
        free_at, size = min(track.free_at, now), track.last.size
        alike = [each for each in lost if die and each.die.face == die.face]
        own = [each for each in lost if math.dist(each.place, track.start) < 0.6 * size]
        # Dice that could still have lain there when this one appeared, and that no other explains.
        starts = [other.start for other in arrived if other is not track and arrived[other]]
        unexplained = [
            each
            for each in lost
            if each.emptied_at > free_at - 0.1
            and all(math.dist(each.place, start) > 0.6 * size for start in starts)
        ]
        counts = [*map(len, (alike, lost, unexplained)), faces.total(), kept_faces]
        counts.append(faces[die.face] if die else 0)
        row = [die is not None, _squash(math.dist(track.start, track.last.centre) / size)]
        row += [min(count, 4) / 3 for count in counts]
        row += [max((_likeness(die, each) for each in some), default=0) for some in (alike, lost)]
        for some in own, alike, unexplained, lost:
            row += _comparison(track, die, some, free_at)
        rows.append(row)
    return np.array(rows, np.float32)


def _comparison(
    track: Track, die: Die | None, among: Sequence[RestingDie], free_at: float
) -> list[float]:
    """With the nearest of those dice."""
    if not among:
        return [0] * 11
    nearest = min(among, key=lambda each: math.dist(each.place, track.last.centre))
    shift = (track.last.centre - nearest.place) / track.last.size
    gap, times = math.hypot(*shift), (nearest.lost_at or free_at, nearest.emptied_at)
    return [
        1,
        die is not None and die.face == nearest.die.face,
        _likeness(die, nearest),
        *(math.exp(-gap / widths) for widths in (0.3, 1, 4)),
        shift @ track.hand_direction / (gap + 0.3),
        *(_squash(5 * min(max(free_at - each, 0), 3)) for each in times),
        nearest.is_hidden,
        nearest.was_hidden,
    ]


def _likeness(die: Die | None, other: RestingDie) -> float:
    """Of their angles. A die that is slid or tipped over mostly keeps its own."""
    return math.exp(-abs((die.angle - other.die.angle + 45) % 90 - 45) / 12) if die else 0


def _state(track: Track) -> Image:
    return np.zeros((NETWORKS, 1, MEMORY)) if track.state is None else track.state


def _squash(value: float) -> float:
    return math.log1p(value) / 2


def _layer(name: str, inputs: Image) -> Image:
    outputs: Image = inputs @ _weights()[name][:, :-1] + _weights()[name][:, -1:]
    return outputs


@cache
def _weights() -> dict[str, Image]:
    """Each layer's matrix has its bias as the last row."""
    with np.load(WEIGHTS) as saved:
        return {name: saved[name].astype(float) for name in saved}
