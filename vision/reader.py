"""Reads the dice in one picture: finds likely faces, matches each, and says whether it is sure."""

import math
import statistics
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.dice_set import DiceSet
from vision.finding.faces import Face
from vision.finding.search import Pyramid, Search, pyramid
from vision.finding.tops import MIN_TOP_ASPECT, ODDLY_SMALL, choose_tops
from vision.frames import Image
from vision.matching import Match, Matcher
from vision.results import Die, Doubt, Reading, Region
from vision.view import View, require_same_shape

# Raising any of these trades misreads for questions.
MIN_SCORE = 0.8
MIN_SPOT_SCORE = 0.9  # any blob is something like a dot
MIN_LEAD = 1.7  # the second best face's shortfall from a perfect score, over the best one's
SURE_MERIT = 2.1
MIN_SURE_SIZE = 20  # pixels across a face

MAX_STRAY = 0.35  # unexplained ink on a sure face, in marks
MAX_BLUR = 5.0  # pixels across an edge of its ink. In worse blur, other dice may go unseen.
MAX_BLUR_SHARE = 0.095  # of its width, if that is more
COCKED_SIDE = 0.75  # of a side, beside the top; lowering it troubles tilted cameras
MIN_MERIT = 1.0  # of a die; lowering it asks about more things that are not dice
MIN_SIDE_MERIT = 1.5  # the same for a face that is seen nearly edge on
SETTLED_MERIT = 2.8  # of a die whose marks need no other trial; raising it costs time
SETTLED_LIKENESS = 1.7  # likewise; a poor outline may take in a neighbour's marks
SETTLED_CONTRAST = 50  # grey levels, likewise; fainter ink may show better in another shade
SCORE_MERIT = (0, 0.8, 0.95, 1), (-4, 0, 0.75, 1.7)  # scores, and the merit that each adds
MAX_SPOT_MERIT = 0.8  # a round spot fits perfectly wherever it lies, even as one pip of several
WIDE_SCORE = 0.86  # that a wide ring needs to be a C and not a chip
WIDE_SPOT_SCORE = 0.97  # that a wide blob needs, which only a taught one reaches
# Scores, and how square a die's silhouette must be at each.
MIN_SQUARENESS = (0.7, 0.85, 0.96, 0.98), (0.07, 0.05, 0.045, 0.025)


@dataclass(frozen=True, eq=False)
class Finding:
    """A likely face, and what it may say."""

    face: Face
    matches: list[Match]  # the best two

    @cached_property
    def sure(self) -> bool:
        face, size = self.face, self.face.outline.size
        whole = face.stray < MAX_STRAY and face.outline.aspect > MIN_TOP_ASPECT
        sharp = size >= MIN_SURE_SIZE and face.blur < max(MAX_BLUR, MAX_BLUR_SHARE * size)
        return whole and sharp and self._legible and self.merit > SURE_MERIT

    @cached_property
    def merit(self) -> float:
        """How much it is a die, by its looks and by its ink together."""
        if self._is_chip:
            return 0.0
        for_ink = float(np.interp(self.matches[0].score, *SCORE_MERIT))
        return self.face.likeness + (min(for_ink, MAX_SPOT_MERIT) if self.face.spot else for_ink)

    @property
    def beyond_doubt(self) -> bool:
        plain = self.face.likeness > SETTLED_LIKENESS and self.face.contrast > SETTLED_CONTRAST
        return plain and self.sure and self.merit > SETTLED_MERIT

    @property
    def is_die(self) -> bool:
        narrow = self.face.outline.aspect < MIN_TOP_ASPECT
        return self.merit > (MIN_SIDE_MERIT if narrow else MIN_MERIT)

    @property
    def _legible(self) -> bool:
        best, second = self.matches
        needed = MIN_SPOT_SCORE if self.face.spot else MIN_SCORE
        return best.score >= needed and 1 - second.score > MIN_LEAD * (1 - best.score)

    @property
    def _is_chip(self) -> bool:
        face, score = self.face, self.matches[0].score
        if face.wide and score < (WIDE_SPOT_SCORE if face.spot else WIDE_SCORE):
            return True
        return bool(face.squareness < np.interp(score, *MIN_SQUARENESS))


@dataclass(frozen=True, eq=False)
class Inspection:
    """A reading, with the evidence for it."""

    reading: Reading
    view: View
    tops: list[Finding]  # one for each die of the reading
    findings: list[Finding]  # all that were weighed


class Reader:
    def __init__(self, dice_set: DiceSet) -> None:
        cv2.setNumThreads(1)  # on crops this small, waking threads costs more than they save
        self._matcher = Matcher(dice_set)
        self._single_marks = all(
            cv2.connectedComponents((ink > 32).view(np.uint8))[0] == 2  # the ink and the body
            for inks in dice_set.templates.values()
            for ink in inks
        )
        self._prepared: tuple[Image, object, Pyramid] | None = None

    def read(
        self, image: Image, empty: Image | None = None, region: Region | None = None
    ) -> Reading:
        """`empty` is the same view without dice. It makes reading quicker and surer.

        It is prepared once, so pass a new array when it changes.
        """
        return self.inspect(image, empty, region).reading

    def inspect(
        self, image: Image, empty: Image | None = None, region: Region | None = None
    ) -> Inspection:
        view = View.of(image, region)
        search = Search(view.picture, self._prepare(empty, image, view, region), self._single_marks)
        findings: dict[Face, Finding] = {}
        for face in search:
            findings[face] = finding = Finding(face, self._matcher.match(face.ink))
            if finding.beyond_doubt:
                search.settle(face)
        tops = choose_tops({f.face: f.merit for f in findings.values() if f.is_die})
        usual = statistics.median_high([face.outline.size for face in tops] or [0])
        dice = tuple(_die(findings[face], side, usual, view) for face, side in tops.items())
        return Inspection(Reading(dice), view, [findings[f] for f in tops], [*findings.values()])

    def _prepare(
        self, empty: Image | None, image: Image, view: View, region: Region | None
    ) -> Pyramid | None:
        if empty is None:
            return None
        key = image.shape, region
        if self._prepared is None or self._prepared[0] is not empty or self._prepared[1] != key:
            require_same_shape(image, empty)
            self._prepared = empty, key, pyramid(view.of_empty(empty, region))
        return self._prepared[2]


def _die(finding: Finding, side: float, usual: float, view: View) -> Die:
    outline, (best, second) = finding.face.outline, finding.matches
    x, y = view.in_whole(outline.centre)
    across, down = outline.axes[:, 0]
    sure = finding.sure and outline.size > ODDLY_SMALL * usual
    return Die(
        face=best.face,
        x=float(x),
        y=float(y),
        size=outline.size * view.zoom,
        angle=math.degrees(math.atan2(down, across)) % 90,
        score=best.score,
        margin=best.score - second.score,
        doubt=Doubt.COCKED if side > COCKED_SIDE else None if sure else Doubt.UNCLEAR,
        side=side,
        ink=finding.face.ink.tobytes(),
    )
