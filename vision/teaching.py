"""Learns a dice set from one picture of each face."""

import math
from collections.abc import Mapping
from itertools import permutations

from vision.dice_set import DiceSet
from vision.errors import VisionError
from vision.finding.faces import Face
from vision.finding.search import Search, pyramid
from vision.finding.tops import bonus, choose_tops
from vision.frames import Image
from vision.matching import Matcher
from vision.results import FACES, Region
from vision.view import View, require_same_shape

MIN_LIKENESS = 0.9  # of a face to learn from; lower than the reader's, as one is known to be there
GOOD_LIKENESS = 2.4  # of what is surely a face
MAX_STRAY = 0.1  # unexplained ink on a face, in marks
SIZE_SPREAD = 1.3  # by which a face may be larger or smaller than the rest
MAX_CANDIDATES = 48
MIN_AGREEMENT = 0.85  # score between two dice that show the same face
MAX_RESEMBLANCE = 0.93  # score between different faces; raising it admits sets that always ask
MAX_EXAMPLES = 8  # of one face


def teach(
    pictures: Mapping[str, Image], empty: Image | None = None, region: Region | None = None
) -> DiceSet:
    """Every die in a picture must show the face that is its key."""
    if unknown := [face for face in pictures if face not in FACES]:
        raise VisionError(f"{unknown[0]!r} is not a face. The faces are {', '.join(FACES)}.")
    if len(pictures) < 2:
        raise VisionError("A dice set needs pictures of at least two different faces.")
    found = {face: _likely_faces(picture, empty, region) for face, picture in pictures.items()}
    size = _common_size([*found.values()])
    templates = {face: _examples(face, _sized(faces, size)) for face, faces in found.items()}
    for one, other in permutations(templates, 2):
        if max(_resemblances(templates[one], templates[other])) > MAX_RESEMBLANCE:
            raise VisionError(
                f"The faces {one} and {other} look too alike to tell apart. "
                "Check that each picture shows its own face, sharply."
            )
    return DiceSet(templates)


def _likely_faces(picture: Image, empty: Image | None, region: Region | None) -> list[Face]:
    view = View.of(picture, region)
    if empty is not None:
        require_same_shape(picture, empty)
    search = Search(view.picture, None if empty is None else pyramid(view.of_empty(empty, region)))
    faces = [f for f in search if f.likeness > MIN_LIKENESS and not f.round and f.stray < MAX_STRAY]
    faces = [face for face in faces if not any(_is_whole_die(face, inner) for inner in faces)]
    return sorted(faces, key=lambda face: -face.likeness)[:MAX_CANDIDATES]


def _common_size(pictures: list[list[Face]]) -> float:
    """The size of face that is best found in all the pictures."""

    def support(size: float) -> float:
        return sum(max(map(_merit, _sized(faces, size)), default=0) for faces in pictures)

    return max((face.outline.size for faces in pictures for face in faces), key=support, default=1)


def _sized(faces: list[Face], size: float) -> list[Face]:
    return [face for face in faces if 1 / SIZE_SPREAD < face.outline.size / size < SIZE_SPREAD]


def _merit(face: Face) -> float:
    """Always well above zero, so that each die that agrees counts, however poor its picture."""
    squarely = math.log(face.outline.aspect) - math.log(face.outline.size / 56)
    return 4 + face.likeness + bonus(face) + 1.2 * squarely + math.log(face.contrast / 128)


def _is_whole_die(face: Face, inner: Face) -> bool:
    """Whether a good face within shows this one to be a top and a side together."""
    smaller = (
        0.55 < inner.outline.size / face.outline.size < 0.88
        and inner.outline.aspect > face.outline.aspect - 0.03
    )
    return smaller and inner.likeness > 2 and face.outline.depth(inner.outline.centre) < 0.6


def _examples(name: str, faces: list[Face]) -> tuple[Image, ...]:
    """With no templates to go by, the ink that most dice agree on is taken for the face."""
    if not faces:
        raise VisionError(
            f"No die was found in the picture of {name}. Lay the dice flat and apart, in good light."
        )
    inks = tuple(face.ink for face in faces)

    def agreeing(model: Face) -> list[Face]:
        scores = zip(faces, _resemblances((model.ink,), inks), strict=True)
        tops = choose_tops({face: face.likeness for face, score in scores if score > MIN_AGREEMENT})
        return list(tops)

    dice = choose_tops({face: face.likeness for face in faces})
    best = max(map(agreeing, faces), key=lambda tops: sum(map(_merit, tops)))
    if 2 * len(best) <= sum(face.likeness > GOOD_LIKENESS for face in dice) or not best:
        raise VisionError(f"The dice in the picture of {name} do not all show the same face.")
    return tuple(face.ink for face in best[:MAX_EXAMPLES])


def _resemblances(templates: tuple[Image, ...], inks: tuple[Image, ...]) -> list[float]:
    matcher = Matcher(DiceSet({"dot": templates}))
    return [matcher.match(ink)[0].score for ink in inks]
