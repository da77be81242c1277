"""Fits the track classifier to the tracks that the real tracker makes of simulated films."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.fitting import networks
from tools.fitting.material import StoredFilm, StoredFrame
from tools.simulator.films import DieTruth
from tools.simulator.sampling import Rng
from vision.frames import Image, JpegFrame
from vision.results import Arrival, Die, Flaw
from vision.throws import classifier
from vision.throws.motion_detector import Observation
from vision.throws.throw_detector import ThrowDetector
from vision.throws.tracker import Track
from vision.throws.tray_reader import SAME_DIE, TrayReader

READABLE = 0.85  # the share of a die that must be in sight
UNREAD = 0.02  # the share of such dice that the stand-in for the reader misses
LONGEST = 40  # frames of a track that are fitted to: its first and its last
BATCH, EPOCHS = 96, 30  # landings, and passes over them


class Case(NamedTuple):
    frames: Image
    rest: Image
    truth: Arrival


Landing = list[Case]


class Recorder(classifier.TrackClassifier, TrayReader):
    """Stands in for both the classifier and the reader. It knows the truth, and takes notes."""

    def __init__(self, rng: Rng, first: StoredFrame) -> None:
        self.frame, self._rng = first, rng
        self.landings: list[Landing] = []
        self._events = {number: die.state.event for number, die in first.dice.items()}

    def step(self, track: Track, features: Image) -> None:
        track.state = track.state or []
        track.state.append(features)

    def classify(self, tracks: Sequence[Track], features: Image) -> list[dict[Arrival, float]]:
        landing = []
        numbers = self._match([track.last for track in tracks])
        for track, number, rest in zip(tracks, numbers, features, strict=True):
            truth = Arrival.MOVED
            if number is not None and not (state := self.frame.dice[number].state).held:
                truth = truth if self._events.get(number) == state.event else state.arrival
                self._events[number] = state.event
            frames = track.state or []
            frames = frames[: LONGEST // 2] + frames[LONGEST // 2 :][-LONGEST // 2 :]
            landing.append(Case(np.array(frames, np.float16), rest, truth))
        self.landings.append(landing)
        return [{each: float(each is case.truth) for each in Arrival} for case in landing]

    def read(
        self, picture: Image, tracked: Sequence[Observation], die_width: float | None
    ) -> tuple[list[Die | None], list[Die]]:
        dice = {
            number: self._reading(die)
            for number, die in self.frame.dice.items()
            if die.visible > READABLE and self._rng.random() > UNREAD
        }
        found = [None if n is None else dice.pop(n, None) for n in self._match(tracked)]
        return found, [*dice.values()]

    def guess(self, picture: Image, seen: Observation) -> Die:
        return Die("?", seen.centre[0], seen.centre[1], seen.size, 0, 0, 0)

    def note_upright(self, die: Die) -> None:
        pass

    def find_flaw(self, picture: Image, explained: Sequence[Die], blamed: Flaw | None) -> None:
        pass

    def learn_background(self, picture: Image) -> None:
        pass

    def _match(self, tracked: Sequence[Observation]) -> list[int | None]:
        """Each die goes to the nearest track, if that is near enough."""
        numbers: list[int | None] = [None] * len(tracked)
        gaps = sorted(
            (math.dist(seen.centre, die.centre) / die.size, index, number)
            for index, seen in enumerate(tracked)
            for number, die in self.frame.dice.items()
        )
        for gap, index, number in gaps:
            if gap < SAME_DIE and numbers[index] is None and number not in numbers:
                numbers[index] = number
        return numbers

    def _reading(self, die: DieTruth) -> Die:
        x, y, _ = die.pose[1 + abs(die.pose[1:, 2]).argmin()]
        angle = (math.degrees(math.atan2(y, x)) + self._rng.normal(0, 3)) % 90
        return Die(die.face, die.centre[0], die.centre[1], die.size, angle, 1, 1)


def record(rng: Rng, film: StoredFilm, stride: int = 1) -> list[Landing]:
    """With a `stride`, as a slower camera would film it."""
    recorder = Recorder(rng, film.frames[0])
    detector = ThrowDetector(None, None, recorder, lambda *_: recorder)  # type: ignore[arg-type]
    height, width = film.frames[0].image.shape[:2]
    for recorder.frame in film.frames[::stride]:
        jpeg = np.frombuffer(recorder.frame.jpeg, np.uint8)
        detector.see(JpegFrame(jpeg, (width, height), recorder.frame.at))
    return recorder.landings


def fit(rng: Rng, landings: Sequence[Landing], epochs: int = EPOCHS) -> networks.TrackClassifier:
    first = next(case for landing in landings for case in landing if len(case.frames))
    network = networks.TrackClassifier(first.frames.shape[1], len(first.rest))
    # Landings of about one length share a batch, since each is padded to the longest.
    ordered = sorted(
        landings, key=lambda cases: max(len(c.frames) for c in cases) + rng.normal(0, 3)
    )
    batches = [batch_of(ordered[n : n + BATCH]) for n in range(0, len(ordered), BATCH)]
    adam = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 6e-3, total_steps=epochs * len(batches))
    for _ in range(epochs):
        for index in rng.permutation(len(batches)):
            frames, *others, truths = batches[index]
            noisy = frames + 0.04 * torch.randn_like(frames)  # real films differ from these
            adam.zero_grad()
            functional.cross_entropy(network(noisy, *others), truths).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            adam.step()
            schedule.step()
    return network


def batch_of(landings: Iterable[Landing]) -> tuple[Tensor, ...]:
    numbers, cases = zip(
        *((n, case) for n, cases in enumerate(landings) for case in cases), strict=True
    )
    lengths = [len(case.frames) for case in cases]
    frames = np.zeros(
        (len(cases), max(lengths), max(c.frames.shape[-1] for c in cases)), np.float32
    )
    for row, case in zip(frames, cases, strict=True):
        row[: len(case.frames)] = case.frames.reshape(-1, row.shape[1])
    truths = [[*Arrival].index(case.truth) for case in cases]
    columns = frames, lengths, [case.rest for case in cases], numbers, truths
    return tuple(torch.from_numpy(np.array(column)) for column in columns)


def save(network: networks.TrackClassifier) -> None:
    gru = network.memory
    layers = {
        "input": (gru.weight_ih_l0, gru.bias_ih_l0),
        "memory": (gru.weight_hh_l0, gru.bias_hh_l0),
    }
    layers |= {name: (each.weight, each.bias) for name, each in [*network.named_children()][1:]}
    matrices = {
        name: torch.vstack([w.T, b]).detach().half().numpy() for name, (w, b) in layers.items()
    }
    np.savez_compressed(classifier.WEIGHTS, **matrices)
