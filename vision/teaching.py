"""Learns a dice set from one picture of each face."""

from collections.abc import Mapping
from itertools import permutations

from vision.dice_set import DiceSet
from vision.errors import VisionError
from vision.finding.faces import Face
from vision.finding.search import Search, pyramid
from vision.finding.tops import choose_tops
from vision.frames import Image
from vision.matching import Matcher
from vision.results import FACES, Region
from vision.view import View, require_same_shape

MIN_LIKENESS = 0.9  # of a face to learn from; lower than the reader's, as one is known to be there
MAX_SHORTFALL = 0.8  # in likeness behind the best face in the picture
MIN_AGREEMENT = 0.75  # score between two dice that show the same face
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
    templates = {
        face: _examples(face, _top_faces(picture, empty, region))
        for face, picture in pictures.items()
    }
    for one, other in permutations(templates, 2):
        if max(_resemblances(templates[one], templates[other])) > MAX_RESEMBLANCE:
            raise VisionError(
                f"The faces {one} and {other} look too alike to tell apart. "
                "Check that each picture shows its own face, sharply."
            )
    return DiceSet(templates)


def _top_faces(picture: Image, empty: Image | None, region: Region | None) -> list[Face]:
    """The most likely first."""
    view = View.of(picture, region)
    if empty is not None:
        require_same_shape(picture, empty)
    search = Search(view.picture, None if empty is None else pyramid(view.of_empty(empty, region)))
    likely = {f: f.likeness for f in search if f.likeness > MIN_LIKENESS and not f.round}
    tops = [face for face, cocked in choose_tops(likely).items() if not cocked]
    return sorted(tops, key=lambda face: -face.likeness)


def _examples(name: str, faces: list[Face]) -> tuple[Image, ...]:
    if not faces:
        raise VisionError(
            f"No die was found in the picture of {name}. Lay the dice flat and apart, in good light."
        )
    inks = tuple(f.ink for f in faces if f.likeness > faces[0].likeness - MAX_SHORTFALL)
    if min(_resemblances(inks[:1], inks)) < MIN_AGREEMENT:
        raise VisionError(f"The dice in the picture of {name} do not all show the same face.")
    return inks[:MAX_EXAMPLES]


def _resemblances(templates: tuple[Image, ...], inks: tuple[Image, ...]) -> list[float]:
    matcher = Matcher(DiceSet({"dot": templates}))
    return [matcher.match(ink)[0].score for ink in inks]
