"""Reads the dice in one picture: finds likely faces, matches each, and says whether it is sure."""

import math
from dataclasses import dataclass

from vision.dice_set import DiceSet
from vision.finding.faces import Face
from vision.finding.search import Pyramid, Search, pyramid
from vision.finding.tops import choose_tops
from vision.frames import Image
from vision.matching import Match, Matcher
from vision.results import Die, Doubt, Reading, Region
from vision.view import View, require_same_shape

# Raising any of these four trades misreads for questions.
MIN_SCORE = 0.8
MIN_LEAD = 1.7  # the second best face's shortfall from a perfect score, over the best one's
MIN_TOP_ASPECT = 0.6  # a narrower face may be the side of a die whose top was missed
MIN_ROUND_SCORE = 0.96  # for something shaped like a chip to count as a die
MAX_STRAY = 0.35  # unexplained ink on a face, in marks

SCORE_WEIGHT = 5  # merit for each unit of score
MIN_MERIT = 1.5  # of a die; lowering it asks about more things that are not dice
SETTLED_MERIT = 2.8  # of a die whose marks need no other trial; raising it costs time


@dataclass(frozen=True, eq=False)
class Finding:
    """A likely face, and what it may say."""

    face: Face
    matches: list[Match]  # the best first

    @property
    def clear(self) -> bool:
        best, second = self.matches[:2]
        fits = best.score >= MIN_SCORE and 1 - second.score > MIN_LEAD * (1 - best.score)
        return fits and self.face.stray < MAX_STRAY and self.face.outline.aspect > MIN_TOP_ASPECT

    @property
    def merit(self) -> float:
        """How much it is a die, by its looks and by its ink together."""
        score = self.matches[0].score
        if (self.face.round and score < MIN_ROUND_SCORE) or (self.face.ringed and not self.clear):
            return 0.0
        return self.face.likeness + SCORE_WEIGHT * (score - MIN_SCORE)


@dataclass(frozen=True, eq=False)
class Inspection:
    """A reading, with the evidence for it."""

    reading: Reading
    view: View
    tops: list[Finding]  # one for each die of the reading
    findings: list[Finding]  # all that were weighed


class Reader:
    def __init__(self, dice_set: DiceSet) -> None:
        self._matcher = Matcher(dice_set)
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
        search = Search(view.picture, self._prepare(empty, image, view, region))
        findings: dict[Face, Finding] = {}
        for face in search:
            findings[face] = finding = Finding(face, self._matcher.match(face.ink))
            if finding.clear and finding.merit > SETTLED_MERIT:
                search.settle(face)
        tops = choose_tops({f.face: f.merit for f in findings.values() if f.merit > MIN_MERIT})
        dice = tuple(_die(findings[face], cocked, view) for face, cocked in tops.items())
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


def _die(finding: Finding, cocked: bool, view: View) -> Die:
    outline, (best, second) = finding.face.outline, finding.matches[:2]
    x, y = view.in_whole(outline.centre)
    turn = math.radians(best.angle)
    across, down = outline.axes @ (math.cos(turn), math.sin(turn))
    return Die(
        face=best.face,
        x=float(x),
        y=float(y),
        size=outline.size * view.zoom,
        angle=math.degrees(math.atan2(down, across)) % 360,
        score=best.score,
        margin=best.score - second.score,
        doubt=Doubt.COCKED if cocked else None if finding.clear else Doubt.UNCLEAR,
    )
