"""Fits the throw model: first its linker, and then the rest, to the tracks that this one makes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.fitting import tracks
from tools.fitting.material import ScannedFilm
from tools.fitting.training import Optimiser
from tools.simulator.sampling import Rng
from vision.frames import Image
from vision.throws import model
from vision.throws.model import MEMORY, Layers, Pairing

WIDTHS = {  # of the layers that are not as wide as a track's state
    **dict.fromkeys(("link", "link_now", "link_before", "link_again", "belief"), 32),
    **{"link_score": 1, "compare_score": 1, "gates": 2 * MEMORY, "beliefs": 9, "arrival": 4},
}
LINK_BATCH, LINK_EPOCHS = 256, 7  # frames, and passes over them
BATCH, EPOCHS = 24, 20  # films; the same
DROPPED, DROPOUT = ("track", "now", "before", "now_again"), 0.1
RATE, LINK_DECAY, DECAY = 8e-3, 0.05, 0.3  # of learning, and of the weights
NOISE = 0.04  # that is added to the features, since real films differ from these
BELIEF_WEIGHTS = torch.tensor([0.3, 1, 1, 0.7, 0.3, 0.7, 0.5, 0.5, 0.3]) / 40  # beside a reading's


class TorchLayers(Layers):
    """It makes each layer when that is first used."""

    def __init__(self, dropped: Sequence[str] = ()) -> None:
        super().__init__({})
        self.dropped = dropped

    def linear(self, name: str, *inputs: Tensor) -> Tensor:
        joined = torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]
        if name not in self.weights:
            layer = torch.nn.Linear(joined.shape[-1], WIDTHS.get(name, MEMORY))
            self.weights |= {name: layer.weight, f"{name}_bias": layer.bias}
            if name == "gates":  # so that a state lasts from the start
                layer.bias.data[:MEMORY] = torch.linspace(-3.5, 0.5, MEMORY)
        return functional.linear(joined, self.weights[name], self.weights[f"{name}_bias"])

    def relu(self, name: str, *inputs: Tensor, plus: Any = None) -> Tensor:
        outputs = self.linear(name, *inputs)
        outputs = (outputs if plus is None else outputs + plus).relu()
        return functional.dropout(outputs, DROPOUT) if name in self.dropped else outputs

    sigmoid, exp, most = map(staticmethod, (torch.sigmoid, torch.exp, torch.amax))

    def saved(self) -> dict[str, Image]:
        return {name: each.detach().half().numpy().T for name, each in self.weights.items()}


class Batch(NamedTuple):
    """Films side by side. In each step, their tracks are stacked as if they were of one film."""

    counts: list[int]  # of the tracks in each step
    places: Tensor  # where the weights of links and neighbours go, in the steps' matrices
    weights: Tensor
    features: Tensor
    beliefs: Tensor
    rows: Tensor  # of each reading's tracks, among all
    readings: list[Tensor]


def fit_linker(rng: Rng, films: Iterable[ScannedFilm], linker: tracks.Linker) -> dict[str, Image]:
    links = [link for film in films for _, link, _, _ in tracks.follow(film, linker)]
    # Where nothing moves there is little to learn.
    links = [
        e for e in links if e.truth.size and (e.pairing.now[:, 3].min() < 1 or rng.random() < 0.1)
    ]
    links.sort(key=lambda each: each.truth.shape)
    parts = (links[start : start + LINK_BATCH] for start in range(0, len(links), LINK_BATCH))
    batches = [_padded((*each.pairing, each.truth) for each in part) for part in parts]
    return _fit(rng, _link_loss, batches, LINK_EPOCHS, LINK_DECAY)


def linker_of(weights: dict[str, Image]) -> tracks.Linker:
    return partial(model.link, Layers({name: each.astype(float) for name, each in weights.items()}))


def fit_classifier(rng: Rng, batches: Sequence[Batch], epochs: int = EPOCHS) -> dict[str, Image]:
    return _fit(rng, _loss, batches, epochs, DECAY)


def _fit(
    rng: Rng,
    loss_of: Callable[[TorchLayers, Any], Tensor],
    batches: Sequence[Any],
    epochs: int,
    decay: float,
) -> dict[str, Image]:
    loss_of(layers := TorchLayers(DROPPED), batches[0])
    inner = [each for each in layers.weights.values() if each.ndim > 1 and len(each) > 16]
    optimiser = Optimiser([*layers.weights.values()], inner, epochs * len(batches), RATE, decay)
    for _ in range(epochs):
        for index in rng.permutation(len(batches)):
            optimiser.step(loss_of(layers, batches[index]))
    return layers.saved()


def _link_loss(layers: TorchLayers, batch: list[Tensor]) -> Tensor:
    *inputs, truth = (each.float() for each in batch)
    links = model.link(layers, Pairing(*map(_noisy, inputs)))
    chances = (links * truth).sum(-1) + (1 - truth.amax(-1)) * (1 - links.sum(-1))
    return -((chances + 1e-5).log() * inputs[0][..., 0]).sum() / len(truth)


def _loss(layers: TorchLayers, batch: Batch) -> Tensor:
    states, matches, arrivals = run(layers, batch, _noisy)
    truth = batch.beliefs.float()
    surprises = functional.binary_cross_entropy_with_logits(
        model.believe(layers, states), truth.relu(), BELIEF_WEIGHTS * (truth >= 0), reduction="sum"
    )
    now, *_, true_matches, true_arrivals = batch.readings
    chances = (matches * true_matches).sum(-1) + (arrivals * true_arrivals).sum(-1)
    return (surprises - ((chances + 1e-5).log() * now[..., 0]).sum()) / BATCH


def run(
    layers: TorchLayers, batch: Batch, alter: Callable[[Tensor], Tensor]
) -> tuple[Tensor, Tensor, Tensor]:
    """Every track's state in every step, and what the model says of each reading."""
    counts, state, states = batch.counts, torch.zeros(0, MEMORY), []
    widths = [before + 2 * now for before, now in zip([0, *counts], counts, strict=False)]
    sizes = [rows * columns for rows, columns in zip(counts, widths, strict=True)]
    matrices = torch.zeros(sum(sizes)).index_put_((batch.places.long(),), batch.weights.float())
    features = alter(batch.features.float()).split(counts)
    for matrix, width, own in zip(matrices.split(sizes), widths, features, strict=True):
        links, near, far = matrix.view(len(own), width).split([len(state), len(own), len(own)], 1)
        states.append(state := model.step(layers, links @ state, own, near, far))
    every = torch.cat(states)
    *inputs, own, missing, _, _ = (each.float() for each in batch.readings)
    read = every[batch.rows.long()]
    return every, *model.classify(layers, Pairing(*map(alter, inputs)), own @ read, missing @ read)


def batches_of(films: Iterator[tracks.Recording]) -> Iterator[Batch]:
    """Films of about one length share a batch."""
    while some := sorted(islice(films, 4 * BATCH), key=lambda film: len(film.steps)):
        yield from (batch_of(some[n : n + BATCH]) for n in range(0, len(some), BATCH))


def batch_of(films: Sequence[tracks.Recording]) -> Batch:
    length = max(len(film.steps) for film in films)
    counts = np.zeros((length + 1, len(films)), int)  # with none before the first step
    for column, film in enumerate(films):
        counts[1 : len(film.steps) + 1, column] = [len(step.links) for step in film.steps]
    totals, firsts = counts.sum(axis=1), counts.cumsum(axis=1) - counts
    places, weights, steps, start = [], [], [], 0
    for index in range(length):
        before, now = totals[index : index + 2]
        matrix = np.zeros((now, before + 2 * now), np.float16)
        for column, film in enumerate(films):
            for step in film.steps[index : index + 1]:
                earlier, top = firsts[index : index + 2, column]
                lefts = earlier, before + top, before + now + top
                for left, block in zip(lefts, step, strict=False):
                    matrix[top : top + len(block), left : left + block.shape[1]] = block
                steps.append(step)
        filled = np.flatnonzero(matrix.view(np.int16) > np.float16(0.002).view(np.int16))
        places.append(start + filled)
        weights.append(matrix.ravel()[filled])
        start += matrix.size
    readings = [(each, column) for column, film in enumerate(films) for each in film.readings]
    offsets = totals.cumsum()[:-1, None] + firsts[1:]
    (rows,) = _padded(
        [offsets[each.step, column] + np.arange(each.tracks.shape[1])] for each, column in readings
    )
    parts = places, weights, [each.features for each in steps], [each.truth for each in steps]
    where, values, features, beliefs = (torch.from_numpy(np.concatenate(each)) for each in parts)
    arrays = _padded((*each.pairing, *each[2:]) for each, _ in readings)
    return Batch(totals[1:].tolist(), where.int(), values, features, beliefs, rows, arrays)


def _padded(examples: Iterable[Sequence[Image]]) -> list[Tensor]:
    """A tensor for each of the examples' arrays, with zeros where one is smaller than another."""
    tensors = []
    for arrays in zip(*examples, strict=True):
        shape = np.max([each.shape for each in arrays], axis=0, initial=1)
        kind = np.int32 if arrays[0].dtype == np.int64 else np.float16
        whole = np.zeros((len(arrays), *shape), kind)
        for row, each in enumerate(arrays):
            whole[row][tuple(slice(length) for length in each.shape)] = each
        tensors.append(torch.from_numpy(whole))
    return tensors


def _noisy(features: Tensor) -> Tensor:
    """The first of each row stays, since it marks the rows that are no padding."""
    noise = NOISE * torch.randn_like(features)
    noise[..., 0] = 0
    return features + noise
