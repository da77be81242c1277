"""Learns a dice set from one picture of each face."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, compress

import numpy as np

from vision.dice_set import DiceSet
from vision.errors import VisionError
from vision.finding.faces import Face
from vision.finding.search import Search, pyramid
from vision.finding.tops import SHARP_SIZE, bonus, choose_tops
from vision.frames import Image
from vision.matching import Matcher, resemblances
from vision.reader import Reader
from vision.results import FACES, Region
from vision.view import View, require_same_shape

MIN_LIKENESS = 0.9  # of a face to learn from; low, since one is known to be there
GOOD_LIKENESS = 2.0  # of what is surely a face
MAX_STRAY = 0.1  # unexplained ink on a face, in marks
MAX_CANDIDATES = 48  # in one picture
SIZE_SPREAD = 1.3  # by which a face may be larger or smaller than the rest
FAMILIAR_SCORE = 0.88  # against a known way of printing the face
FAMILIAR_MERIT = 2.0
MIN_AGREEMENT = 0.85  # score between two dice that show the same face
MAX_RESEMBLANCE = 0.93  # score between different faces; raising it admits sets that always ask
MAX_EXAMPLES = 8  # of one face


def teach(
    pictures: Mapping[str, Image],
    empty: Image | None = None,
    region: Region | None = None,
    known: Sequence[DiceSet] = (),
) -> DiceSet:
    """Every die in a picture must show the face that is its key.

    The `known` sets only help to pick out the ink: a word with its arrow, say, not the arrow alone.
    """
    if unknown := [name for name in pictures if name not in FACES]:
        raise VisionError(f"{unknown[0]!r} is not a face. The faces are {', '.join(FACES)}.")
    if len(pictures) < 2:
        raise VisionError("A dice set needs pictures of at least two different faces.")
    found = {
        name: _merits(_likely_faces(picture, empty, region), name, known)
        for name, picture in pictures.items()
    }
    size = _common_size([*found.values()])
    dice_set = DiceSet({name: _examples(name, _sized(found[name], size)) for name in found})
    if confused := _confused_faces(dice_set, pictures, empty, region):
        raise VisionError(
            f"The faces {confused[0]} and {confused[1]} look too alike to tell apart. "
            "Check that each picture shows only its own face, sharply."
        )
    return dice_set


def _likely_faces(picture: Image, empty: Image | None, region: Region | None) -> list[Face]:
    view = View.of(picture, region)
    if empty is not None:
        require_same_shape(picture, empty)
    search = Search(view.picture, None if empty is None else pyramid(view.of_empty(empty, region)))
    return [f for f in search if f.likeness > MIN_LIKENESS and not f.round and f.stray < MAX_STRAY]


def _merits(faces: list[Face], name: str, known: Sequence[DiceSet]) -> dict[Face, float]:
    """Each is well above zero, so that every die that agrees counts, however poor its picture."""
    printings = tuple(ink for each in known for ink in each.templates.get(name, ()))
    matcher = Matcher(DiceSet({name: printings})) if printings else None
    merits = {}
    for face in faces:
        familiar = matcher is not None and matcher.match(face.ink)[0].score > FAMILIAR_SCORE
        if familiar or not any(_is_whole_die(face, inner) for inner in faces):
            # A top with a side is longer and larger than the top; marbling is fainter than ink.
            compact = 1.2 * math.log(face.outline.aspect * SHARP_SIZE / face.outline.size)
            looks = face.likeness + bonus(face) + compact + math.log(face.contrast / 128)
            merits[face] = 4 + looks + FAMILIAR_MERIT * familiar
    return dict(sorted(merits.items(), key=lambda each: -each[1])[:MAX_CANDIDATES])


def _is_whole_die(face: Face, inner: Face) -> bool:
    """Whether a good face within shows this one to be a top and a side together."""
    return (
        inner.likeness > GOOD_LIKENESS
        and 0.55 < inner.outline.size / face.outline.size < 0.88
        and inner.outline.aspect > face.outline.aspect - 0.03
        and face.outline.depth(inner.outline.centre) < 0.6
    )


def _common_size(pictures: list[dict[Face, float]]) -> float:
    """The size of face that is best found in all the pictures."""

    def support(size: float) -> float:
        return sum(max(_sized(merits, size).values(), default=0) for merits in pictures)

    return max((f.outline.size for merits in pictures for f in merits), key=support, default=1)


def _sized(merits: dict[Face, float], size: float) -> dict[Face, float]:
    return {f: merits[f] for f in merits if 1 / SIZE_SPREAD < f.outline.size / size < SIZE_SPREAD}


def _examples(name: str, merits: dict[Face, float]) -> tuple[Image, ...]:
    """The ink that most of the dice agree on."""
    if not merits:
        raise VisionError(
            f"No die was found in the picture of {name}. Lay dice flat and apart, in good light."
        )

    def tops(faces: Iterable[Face]) -> list[Face]:
        return list(choose_tops({face: merits[face] - bonus(face) for face in faces}))

    agreements = np.unique(resemblances([face.ink for face in merits]) > MIN_AGREEMENT, axis=0)
    parties = (tops(compress(merits, row)) for row in agreements)
    best = max(parties, key=lambda party: sum(merits[face] for face in party))
    if 2 * len(best) <= sum(face.likeness > GOOD_LIKENESS for face in tops(merits)):
        raise VisionError(f"The dice in the picture of {name} do not all show the same face.")
    return tuple(face.ink for face in best[:MAX_EXAMPLES])


def _confused_faces(
    dice_set: DiceSet, pictures: Mapping[str, Image], empty: Image | None, region: Region | None
) -> tuple[str, str] | None:
    """Two faces whose templates are alike, or of which one is read in the other's picture."""
    for one, other in combinations(dice_set.faces, 2):
        first, second = dice_set.templates[one], dice_set.templates[other]
        if resemblances(first + second)[: len(first), len(first) :].max() > MAX_RESEMBLANCE:
            return one, other
    reader = Reader(dice_set)
    for name, picture in pictures.items():
        for die in reader.read(picture, empty, region).dice:
            if die.face != name and not die.doubt:
                return name, die.face
    return None
