"""The fitted model, which links tracks, follows what they do, and says how each die arrived.

It is a few small layers. `tools/fitting` runs these same functions on PyTorch's arrays, to fit them
to simulated films.
"""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from vision.networks import MODELS, sigmoid

WEIGHTS = MODELS / "throws.npz"
MEMORY = 64  # numbers in a track's state
ROUNDS = 8  # of Sinkhorn's method

Array = Any  # NumPy's or PyTorch's


class Layers:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights

    def linear(self, name: str, *inputs: Array) -> Array:
        return np.concatenate(inputs, -1) @ self.weights[name] + self.weights[f"{name}_bias"]

    def relu(self, name: str, *inputs: Array, plus: Array = 0) -> Array:
        return np.maximum(self.linear(name, *inputs) + plus, 0)

    sigmoid: Any = staticmethod(sigmoid)
    exp: Any = staticmethod(np.exp)

    @staticmethod
    def most(values: Array, axis: int) -> Array:
        return values.max(axis, initial=0)


@cache
def fitted() -> list[Layers]:
    """Several networks, of which the first also has the linker."""
    networks: dict[str, dict[str, Array]] = defaultdict(dict)
    with np.load(WEIGHTS) as saved:
        for key in sorted(saved):
            number, name = key.split("/")
            networks[number][name] = saved[key].astype(float)
    return [*map(Layers, networks.values())]


class Pairing(NamedTuple):
    """Features of the dice that are seen now, of those that were there before, and of each pair.

    Each row begins with a 1, so that rows of zeros can pad a batch.
    """

    now: Array
    before: Array
    pairs: Array


class Beliefs(NamedTuple):
    """Probabilities, with one of each for every track."""

    is_die: Array
    moves: Array  # by itself, and has yet to come to rest
    landed: Array  # it has just come to rest in plain view, or been uncovered
    waits: Array  # for another die that came with it, which is hidden or still moves


def link(layers: Layers, pairing: Pairing) -> Array:
    """For each detection and each track, the probability that they are the same thing."""
    pairs = _paired(layers, "link", *pairing)
    return _matched(layers, layers.linear("link_score", layers.relu("link_again", pairs)), pairing)


def step(layers: Layers, states: Array, features: Array, near: Array, far: Array) -> Array:
    """The tracks' states after a frame. `near` and `far` weigh each track's neighbours."""
    own, half = layers.relu("track", features, states), MEMORY // 2
    gates = layers.sigmoid(
        layers.linear("gates", own, near @ own[:, :half], far @ own[:, half:], states)
    )
    return states + gates[:, :MEMORY] * (2 * gates[:, MEMORY:] - 1 - states)


def believe(layers: Layers, states: Array) -> Array:
    """Log odds: first those of `Beliefs`, and then some that only help in fitting."""
    return layers.linear("beliefs", layers.relu("belief", states))


def classify(
    layers: Layers, pairing: Pairing, states: Array, states_before: Array
) -> tuple[Array, Array]:
    """For each die of a reading, the probabilities that it is each die of the last reading.

    What those leave over is shared among the kinds of `Arrival`, and last its being no die at rest.
    """
    is_now, is_before = pairing.now[..., :1], pairing.before[..., :1]
    now = layers.relu("now", pairing.now, states) * is_now
    before = layers.relu("before", pairing.before, states_before) * is_before
    pairs = _paired(layers, "compare", now, before, pairing.pairs) * pairing.pairs[..., :1]
    tray = layers.linear("tray", layers.most(now, -2), layers.most(before, -2))[..., None, :]
    now = layers.relu("now_again", now, layers.most(pairs, -2), plus=tray)
    before = layers.relu("before_again", before, layers.most(pairs, -3), plus=tray)
    scores = layers.linear("compare_score", _paired(layers, "compare_again", now, before, pairs))
    matches, odds = _matched(layers, scores, pairing), _odds(layers, layers.linear("arrival", now))
    return matches, odds / odds.sum(-1)[..., None] * (1 - matches.sum(-1))[..., None]


def _paired(layers: Layers, name: str, now: Array, before: Array, pairs: Array) -> Array:
    rows, columns = layers.linear(f"{name}_now", now), layers.linear(f"{name}_before", before)
    return layers.relu(name, pairs, plus=rows[..., None, :] + columns[..., None, :, :])


def _matched(layers: Layers, scores: Array, pairing: Pairing) -> Array:
    """Sinkhorn's method, by which no row and no column adds up to more than one die."""
    odds, columns = _odds(layers, scores[..., 0]) * pairing.pairs[..., 0], 1
    for _ in range(ROUNDS):
        rows = 1 / (1 + (odds * columns).sum(-1))[..., None]
        columns = 1 / (1 + (odds * rows).sum(-2))[..., None, :]
    odds = odds * columns
    return odds / (1 + odds.sum(-1))[..., None]


def _odds(layers: Layers, scores: Array) -> Array:
    """They are bounded smoothly, so that nothing overflows."""
    return layers.exp(30 * layers.sigmoid(scores / 4) - 15)
