"""Reads the dice in one picture: finds their tops, lifts the ink, matches it, and judges it."""

from dataclasses import dataclass, replace

import cv2

from vision.frames import Image, View, require_same_shape
from vision.reading.background import Background
from vision.reading.detector import Detection
from vision.reading.dice_set import DiceSet
from vision.reading.findings import FAINT, Finding, dice_among
from vision.reading.geometry import Outline, Pyramid
from vision.reading.matching import Matcher
from vision.reading.pose_estimator import Candidate, measure, measure_again
from vision.reading.search import Search
from vision.reading.segmenter import segment_ink, without_hairlines
from vision.reading.stopwatch import Stopwatch
from vision.results import Doubt, Reading, Region

SETTLED = 0.93  # confidence that needs no second, careful look; raising it costs time
WELL_MATCHED = 0.92  # score that needs no look in a mirror; the same
UNMATCHED = 0.7  # score below which hairlines are left out; raising it loses faint pips
MIRRORED = 0.07  # score by which a face must fit better in a mirror; lowering it risks misreads
PRINTED = 0.7  # widths of a face that may bear ink; raising it asks about dice near the edge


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
        self._prepared: tuple[Image, object, Background] | None = None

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
        empty_view = self._prepare(empty, image, view, region)
        search = Search(Pyramid(view.picture), empty_view, size, watch)
        examined = [
            self._examine(
                search.pyramid, top, bool(search.empty), search.tops[0].outline.size, watch
            )
            for top in search.tops
        ]
        findings = dice_among(examined, search.pyramid)
        dice = tuple(finding.placed(view) for finding in findings)
        return Inspection(Reading(dice), view, search, findings, watch.seconds)

    def examine(self, pyramid: Pyramid, square: Outline) -> Finding:
        """Whatever is at a place where something else has seen a die arrive."""
        top = measure(pyramid, Detection(square, 0))
        return self._examine(pyramid, top, True, square.size, Stopwatch())

    def _examine(
        self, pyramid: Pyramid, top: Candidate, is_new: bool, usual: float, watch: Stopwatch
    ) -> Finding:
        def ink_of(top: Candidate, careful: bool) -> Image:
            with watch.timing("ink"):
                return segment_ink(pyramid, top.outline, careful)

        def judge(top: Candidate, ink: Image) -> Finding:
            with watch.timing("match"):
                is_whole = pyramid.holds(top.outline, PRINTED)
                return Finding(top, self._matcher.match(ink), is_new, usual, is_whole)

        finding = judge(top, ink_of(top, careful=False))
        if finding.p_die < FAINT:
            return finding
        if finding.doubt or finding.confidence < SETTLED:
            with watch.timing("measure"):
                top = measure_again(pyramid, top)
            finding = judge(top, ink_of(top, careful=True))
        if finding.match.score < UNMATCHED:
            bold = judge(top, without_hairlines(pyramid, top.outline, finding.match.ink))
            finding = bold if bold.match.score > WELL_MATCHED else finding
        if finding.match.score > WELL_MATCHED and finding.doubt is not Doubt.UNCLEAR:
            return finding
        return _either_way(finding, judge(top, cv2.flip(finding.match.ink, 1)))

    def _prepare(
        self, empty: Image | None, image: Image, view: View, region: Region | None
    ) -> Background | None:
        if empty is None:
            return None
        key = image.shape, region
        if self._prepared is None or self._prepared[0] is not empty or self._prepared[1] != key:
            require_same_shape(image, empty)
            self._prepared = empty, key, Background(view.of_empty(empty, region))
        return self._prepared[2]


def _either_way(direct: Finding, mirrored: Finding) -> Finding:
    """Some webcams mirror their picture, and then LEFT with its arrow is much like RIGHT."""
    own, other = direct.match, mirrored.match
    if other.score > own.score + MIRRORED and mirrored.confidence > SETTLED:
        return replace(mirrored, match=replace(other, ink=own.ink))
    if other.score > own.score and other.face != own.face:
        rivalled = replace(own, runner_up=other.face, runner_up_score=other.score)
        return replace(direct, match=rivalled)
    return direct
