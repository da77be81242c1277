"""Learns a dice set from one picture of each face."""

import statistics
from collections.abc import Mapping, Sequence
from itertools import combinations, compress

import cv2
import numpy as np

from vision.errors import VisionError
from vision.frames import Image, View, require_same_shape
from vision.reading.background import Background
from vision.reading.dice_set import DiceSet
from vision.reading.geometry import Pyramid
from vision.reading.matching import Matcher, is_blank, resemblances
from vision.reading.pose_estimator import Candidate
from vision.reading.search import Search
from vision.reading.segmenter import segment_ink
from vision.reading.stopwatch import Stopwatch
from vision.results import FACES, Region

MIN_PRIOR = 0.6  # of a die with a new face; lowering it lets other things be learnt
MAX_COVERED = 0.2  # share of its face; raising it lets half a mark be learnt
MIN_AGREEMENT = 0.7  # score between two dice that show the same face; raising it refuses more
MAX_RESEMBLANCE = 0.95  # score between different faces; raising it admits sets that always ask
FAMILIAR = 0.8  # score against a known set; lowering it brings in templates of other dice
MAX_EXAMPLES = 8  # of one face

Inks = tuple[Image, ...]


def teach(
    pictures: Mapping[str, Image],
    empty: Image | None = None,
    region: Region | None = None,
    known: Sequence[DiceSet] = (),
) -> DiceSet:
    """Every die in a picture must show the face that is its key.

    A face that one of the `known` sets can read keeps that set's templates too, so that teaching
    only ever adds to what could be read before.
    """
    if unknown := [name for name in pictures if name not in FACES]:
        raise VisionError(f"{unknown[0]!r} is not a face. The faces are {', '.join(FACES)}.")
    if len(pictures) < 2:
        raise VisionError("A dice set needs pictures of at least two different faces.")
    matchers = {Matcher(each): each for each in known}
    examples, templates = {}, {}
    found = {name: _finds(picture, empty, region) for name, picture in pictures.items()}
    sizes = [top.outline.size for each in found.values() for top in each if top.prior > MIN_PRIOR]
    for name, picture in pictures.items():
        # The other pictures give away the size of a die, which helps to find faint ones.
        finds = _finds(picture, empty, region, statistics.median(sizes)) if sizes else found[name]
        inks = tuple(as_template(ink) for top, ink in finds.items() if top.prior > MIN_PRIOR)
        examples[name], familiar = _recognised(name, [*finds.values()], matchers)
        if 2 * len(examples[name]) <= len(inks):
            examples[name], familiar = _agreeing(name, inks), ()
        templates[name] = examples[name][:MAX_EXAMPLES] + familiar
    for one, other in combinations(examples, 2):
        first, second = examples[one], examples[other]
        scores = resemblances(first + second)[: len(first), len(first) :]
        if np.median(scores) > MAX_RESEMBLANCE:
            raise VisionError(
                f"The faces {one} and {other} look too alike to tell apart. "
                "Check that each picture shows only its own face, sharply."
            )
    return DiceSet(templates)


def _finds(
    picture: Image, empty: Image | None, region: Region | None, size: float | None = None
) -> dict[Candidate, Image]:
    view, empty_view = View.of(picture, region), None
    if empty is not None:
        require_same_shape(picture, empty)
        empty_view = Background(view.of_empty(empty, region))
    pyramid = Pyramid(view.picture)
    tops = Search(pyramid, empty_view, size, Stopwatch()).tops
    return {
        top: segment_ink(pyramid, top.outline, True) for top in tops if top.covered < MAX_COVERED
    }


def as_template(ink: Image) -> Image:
    """Blank, or at full contrast, as the stored format asks."""
    if is_blank(ink):
        return np.zeros_like(ink)
    return cv2.normalize(ink, np.empty_like(ink), 0, 255, cv2.NORM_MINMAX)


def _recognised(
    name: str, finds: list[Image], known: Mapping[Matcher, DiceSet]
) -> tuple[Inks, Inks]:
    """The inks that the best of the known sets reads as this face, and its templates of it."""
    best: tuple[float, Inks, Inks] = 0, (), ()
    for matcher, dice_set in known.items():
        matches = [matcher.match(ink) for ink in finds]
        own = [match for match in matches if match.face == name and match.score > FAMILIAR]
        if (total := sum(match.score for match in own)) > best[0]:
            best = total, tuple(as_template(match.ink) for match in own), dice_set.templates[name]
    return best[1:]


def _agreeing(name: str, inks: Inks) -> Inks:
    """The inks that most of the dice agree on."""
    if not inks:
        raise VisionError(
            f"No die was found in the picture of {name}. Lay dice flat and apart, in good light."
        )
    party = max(resemblances(inks) > MIN_AGREEMENT, key=sum)
    if 2 * party.sum() <= len(inks):
        raise VisionError(f"The dice in the picture of {name} do not all show the same face.")
    return tuple(compress(inks, party))
