"""Fits the track classifier to the tracks that the real tracker makes of simulated films."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tools.fitting import networks
from tools.fitting.material import StoredFilm
from tools.simulator.films import DieTruth
from tools.simulator.sampling import Rng
from vision.frames import Image, JpegFrame
from vision.results import Arrival, Die, Flaw
from vision.throws import classifier
from vision.throws.motion_detector import SAME_DIE, Observation
from vision.throws.throw_detector import ThrowDetector
from vision.throws.tracks import Track
from vision.throws.tray_reader import TrayReader

READABLE = 0.85  # the share of a die that must be in sight
UNREAD = 0.02  # the share of such dice that the stand-in for the reader misses
NO_DIE = 0.2  # the share that is fitted to, of the many tracks at whose end no die was read
LONGEST = 40  # frames of a track that are fitted to: its first and its last
FRAME_FEATURES, REST_FEATURES = 34, 54
# Of each arrival. The simulator's players rake and strike dice far more often than people do.
WEIGHTS = torch.tensor([1, 1, 0.5])
BATCH, EPOCHS = 96, 30  # landings, and passes over them


class Case(NamedTuple):
    frames: Image  # a row of features for each, and at its end whether the die is loose
    rest: Image
    truth: Arrival | None  # None if the track ended before it came to rest


Landing = list[Case]


class Recorder(classifier.TrackClassifier, TrayReader):
    """Stands in for both the classifier and the reader. It knows the truth, and takes notes."""

    def __init__(self, rng: Rng, film: StoredFilm) -> None:
        self.frame, self._rng = film.frames[0], rng
        self._frames = {frame.at: frame for frame in film.frames}
        self._landings: list[Landing] = []
        self._open: dict[int, list[Image]] = {}  # the frames of tracks that have not landed
        self._events = {number: die.state.event for number, die in self.frame.dice.items()}

    @property
    def landings(self) -> list[Landing]:
        ended = (Case(_packed(frames), np.zeros(0), None) for frames in self._open.values())
        return self._landings + [[case] for case in ended]

    def start(
        self, picture: Image, frame_side: int, tracked: Sequence[Observation]
    ) -> list[Die | None]:
        return self.read(picture, tracked, None)[0]

    def step(self, track: Track, features: Image) -> None:
        frames = track.state = track.state or []
        self._open[id(frames)] = frames
        track.p_loose = float(self._is_loose(track))
        frames.append(np.append(features, track.p_loose))

    def classify(self, tracks: Sequence[Track], features: Image) -> list[dict[Arrival, float]]:
        landing = []
        numbers = self._match([track.last for track in tracks])
        for track, number, rest in zip(tracks, numbers, features, strict=True):
            truth = Arrival.MOVED
            if number is not None and not (state := self.frame.dice[number].state).held:
                truth = truth if self._events.get(number) == state.event else state.arrival
                self._events[number] = state.event
            landing.append(Case(_packed(self._open.pop(id(track.state), [])), rest, truth))
        self._landings.append(landing)
        return [{each: float(each is case.truth) for each in Arrival} for case in landing]

    def _is_loose(self, track: Track) -> bool:
        """A track that has lost its die stays loose while that die tumbles or lies in sight."""
        for number, then in self._frames[track.seen_at].dice.items():
            if math.dist(then.centre, track.last.centre) < 0.55 * then.size and then.visible > 0.2:
                die = self.frame.dice.get(number)
                is_near = (
                    die and math.dist(die.centre, then.centre) < die.size and die.visible > 0.2
                )
                return bool(die and not die.state.held and (is_near or die.is_tumbling))
        return False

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

    def guess(self, seen: Observation) -> None:
        pass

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


def _packed(frames: list[Image]) -> Image:
    return np.array(frames[: LONGEST // 2] + frames[LONGEST // 2 :][-LONGEST // 2 :], np.float16)


def record(rng: Rng, film: StoredFilm) -> list[Landing]:
    recorder = Recorder(rng, film)
    detector = ThrowDetector(recorder, None, recorder)
    height, width = film.frames[0].image.shape[:2]
    for recorder.frame in film.frames:
        jpeg = np.frombuffer(recorder.frame.jpeg, np.uint8)
        detector.see(JpegFrame(jpeg, (width, height), recorder.frame.at))
    return recorder.landings


def fit(rng: Rng, landings: Sequence[Landing], epochs: int = EPOCHS) -> networks.TrackClassifier:
    landings = [cases for cases in landings if _has_a_die(cases) or rng.random() < NO_DIE]
    # Landings of about one length share a batch, since each is padded to the longest.
    ordered = sorted(
        landings, key=lambda cases: max(len(c.frames) for c in cases) + rng.normal(0, 3)
    )
    batches = [batch_of(ordered[n : n + BATCH]) for n in range(0, len(ordered), BATCH)]
    network = networks.TrackClassifier(FRAME_FEATURES, REST_FEATURES)
    adam = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 6e-3, total_steps=epochs * len(batches))
    for _ in range(epochs):
        for index in rng.permutation(len(batches)):
            frames, lengths, rests, numbers, truths, loose = batches[index]
            noisy = frames + 0.04 * torch.randn_like(frames)  # real films differ from these
            scores, log_odds = network(noisy, lengths, rests, numbers)
            surprises = functional.binary_cross_entropy_with_logits(
                log_odds, loose, reduction="none"
            )
            loss = functional.cross_entropy(
                scores, truths, WEIGHTS, reduction="sum", ignore_index=-1
            )
            loss += 0.05 * surprises[torch.arange(loose.shape[1]) < lengths[:, None]].sum()
            adam.zero_grad()
            (loss / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            adam.step()
            schedule.step()
    return network


def _has_a_die(landing: Landing) -> bool:
    return any(case.rest[:1].any() for case in landing)


def batch_of(landings: Iterable[Landing]) -> tuple[Tensor, ...]:
    """The network's four inputs, and the truth about its two outputs."""
    numbered = [(number, case) for number, cases in enumerate(landings) for case in cases]
    numbers, cases = zip(*numbered, strict=True)
    lengths = [len(case.frames) for case in cases]
    frames = np.zeros((len(cases), max(lengths), FRAME_FEATURES + 1), np.float32)
    rests = np.zeros((len(cases), REST_FEATURES), np.float32)
    for row, case in enumerate(cases):
        frames[row, : len(case.frames)] = case.frames.reshape(-1, FRAME_FEATURES + 1)
        rests[row, : len(case.rest)] = case.rest
    truths = [[*Arrival].index(case.truth) if case.truth else -1 for case in cases]
    columns = frames[..., :-1], lengths, rests, numbers, truths, frames[..., -1]
    return tuple(torch.from_numpy(np.array(column)) for column in columns)


def save(fitted: Sequence[networks.TrackClassifier]) -> None:
    each = [_matrices(network) for network in fitted]
    layers = {name: np.array([matrices[name] for matrices in each]) for name in each[0]}
    np.savez_compressed(classifier.WEIGHTS, **layers)  # type: ignore[arg-type]


def _matrices(network: networks.TrackClassifier) -> dict[str, Image]:
    gru = network.memory
    layers = {
        "input": (gru.weight_ih_l0, gru.bias_ih_l0),
        "memory": (gru.weight_hh_l0, gru.bias_hh_l0),
    }
    layers |= {name: (each.weight, each.bias) for name, each in [*network.named_children()][1:]}
    return {name: torch.vstack([w.T, b]).detach().half().numpy() for name, (w, b) in layers.items()}
