"""Reads the dice in one picture: finds their tops, lifts the ink, matches it, and judges it."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2

from vision.dice_set import DiceSet
from vision.finding.empty_view import EmptyView
from vision.finding.inking import lift_ink
from vision.finding.measuring import Top, measure_again, roundness
from vision.finding.pyramid import Pyramid
from vision.finding.search import Search
from vision.frames import Image
from vision.matching import FaceMatch, Matcher
from vision.results import Die, Doubt, Reading, Region
from vision.scores import Evidence, chance, weigh
from vision.stopwatch import Stopwatch
from vision.view import View, require_same_shape

SURE = 0.85  # sureness; raising it trades misreads for questions
SETTLED = 0.93  # sureness that needs no second, careful look; raising it costs time
WORTH_CARE = 0.4  # likeness that gets one; lowering it costs time
UNREAD_LIKENESS = 0.6  # from which a thing that cannot be read is a die; raising it loses dice
LEGIBLE = 0.85  # score from which a less likely one is too; the same
CHIP = 0.7  # roundness of an unread thing that is none; raising it asks about printed chips
COCKED_SIDE = 0.9  # of a side, beside the top: 42°. Lowering it troubles tilted cameras.


@dataclass(frozen=True, eq=False)
class Finding:
    """The evidence for one die."""

    top: Top
    ink: Image
    match: FaceMatch

    @cached_property
    def evidence(self) -> Evidence:
        match = self.match

        def lead_over(score: float) -> float:
            return math.log((1.01 - score) / (1.01 - match.score))

        # Past these limits, more is no better.
        return {
            "fit": match.score,
            "lead": min(lead_over(match.runner_up_score), 0.6),
            "lead_over_stranger": min(lead_over(match.stranger_score), 1),
            "likeness": min(self.top.log_odds, 3),
        }

    @cached_property
    def sureness(self) -> float:
        """The chance that the face is right."""
        return chance(weigh("sureness", self.evidence))

    @property
    def doubt(self) -> Doubt | None:
        if self.top.has_rival or self.top.outline.side > COCKED_SIDE:
            return Doubt.COCKED
        return None if self.sureness > SURE else Doubt.UNCLEAR

    def placed(self, view: View) -> Die:
        outline, match = self.top.outline, self.match
        x, y = view.in_whole(outline.centre).tolist()
        margin, ink = match.score - match.runner_up_score, self.ink.tobytes()
        return Die(
            match.face, x, y, outline.size, outline.angle, match.score, margin, self.doubt, ink
        )


@dataclass(frozen=True, eq=False)
class Inspection:
    """A reading, and how each stage came to it."""

    reading: Reading
    view: View
    search: Search
    findings: list[Finding]  # one for each die of the reading
    seconds: dict[str, float]  # for each stage


class Reader:
    def __init__(self, dice_set: DiceSet) -> None:
        cv2.setNumThreads(1)  # on crops this small, waking threads costs more than they save
        self._matcher = Matcher(dice_set)
        self._prepared: tuple[Image, object, EmptyView] | None = None

    def read(
        self,
        image: Image,
        empty: Image | None = None,
        region: Region | None = None,
        size: float | None = None,
    ) -> Reading:
        """`empty` is the same view without dice, and `size` a die's width in pixels.

        Each makes reading quicker and surer. The empty view is prepared once, so pass a new array
        when it changes.
        """
        return self.inspect(image, empty, region, size).reading

    def inspect(
        self,
        image: Image,
        empty: Image | None = None,
        region: Region | None = None,
        size: float | None = None,
    ) -> Inspection:
        watch, view = Stopwatch(), View.of(image, region)
        pyramid = Pyramid(view.picture)
        search = Search(pyramid, self._prepare(empty, image, view, region), size, watch)
        examined = [self._examine(pyramid, top, watch) for top in search.tops]
        findings = [finding for finding in examined if _is_die(finding, pyramid)]
        dice = tuple(finding.placed(view) for finding in findings)
        return Inspection(Reading(dice), view, search, findings, watch.seconds)

    def _examine(self, pyramid: Pyramid, top: Top, watch: Stopwatch) -> Finding:
        finding = self._match(pyramid, top, watch, careful=False)
        if top.likeness < WORTH_CARE or (finding.sureness > SETTLED and not finding.doubt):
            return finding
        with watch.timing("measure"):
            top = measure_again(pyramid, top)
        return self._match(pyramid, top, watch, careful=True)

    def _match(self, pyramid: Pyramid, top: Top, watch: Stopwatch, careful: bool) -> Finding:
        with watch.timing("ink"):
            ink = lift_ink(pyramid, top.outline, careful)
        with watch.timing("match"):
            return Finding(top, ink, self._matcher.match(ink))

    def _prepare(
        self, empty: Image | None, image: Image, view: View, region: Region | None
    ) -> EmptyView | None:
        if empty is None:
            return None
        key = image.shape, region
        if self._prepared is None or self._prepared[0] is not empty or self._prepared[1] != key:
            require_same_shape(image, empty)
            self._prepared = empty, key, EmptyView(view.of_empty(empty, region))
        return self._prepared[2]


def _is_die(finding: Finding, pyramid: Pyramid) -> bool:
    if finding.sureness > SURE or finding.match.score > LEGIBLE:
        return True
    return finding.top.likeness > UNREAD_LIKENESS and roundness(pyramid, finding.top.outline) < CHIP
