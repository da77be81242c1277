"""Weighs the evidence for one find: is it a die, and is its face surely right?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vision.frames import View
from vision.reading.geometry import Pyramid
from vision.reading.matching import FaceMatch, is_blank
from vision.reading.pose_estimator import Candidate, roundness
from vision.reading.scores import Evidence, chance, weigh
from vision.reading.segmenter import clarity
from vision.results import Die, Doubt

LIKELY = 0.5  # share of the best p_die that a die needs; raising it trades questions for losses
FAINT = 0.2  # p_die that even the best needs; lowering it asks about crumbs
PLAIN = 0.7  # p_die of a die that can be sure; lowering it lets a printed dot be counted
SURE = 0.85  # confidence; raising it trades misreads for questions
OUTLINED = 0.85  # p_outline; the same
CLEAR = 0.4  # clarity of the ink; raising it asks about small words
SMALLEST = 10  # pixels across a face that can be sure; the scores were fitted to larger ones
LEGIBLE = 0.8  # score below which a round thing is a chip; raising it loses faces with a ring
CHIP = 0.7  # roundness of such a thing; raising it asks about printed chips
COCKED_SIDE = 0.9  # of a side, beside the top: 42°. Lowering it troubles tilted cameras.


@dataclass(frozen=True, eq=False)
class Finding:
    top: Candidate
    match: FaceMatch
    is_new: bool  # the empty view shows that it is no part of the table
    usual_size: float  # that of the picture's most promising find
    is_whole: bool = True  # the picture's edge cuts off none of its ink

    @cached_property
    def evidence_of_die(self) -> Evidence:
        return {
            "prior": self.top.log_odds,
            "legibility": max(self.match.score, 0.7),
            "new": self.is_new,
            "misfit": max(abs(math.log(self.top.outline.size / self.usual_size)), 0.15),
        }

    @cached_property
    def evidence_of_face(self) -> Evidence:
        match = self.match

        def lead_over(score: float) -> float:
            return math.log((1.01 - score) / (1.01 - match.score))

        # Past these limits, more is no better.
        return {
            "lead": min(lead_over(match.runner_up_score), 0.6),
            "lead_over_distractor": min(lead_over(match.distractor_score), 1),
            "p_die": min(weigh("p_die", self.evidence_of_die), 3),
        }

    @cached_property
    def evidence_of_outline(self) -> Evidence:
        return {
            "error": math.log(self.top.error),
            "pose_estimator": min(self.top.evidence["pose_estimator"], 8),
            "detector": min(self.top.evidence["detector"], 1),
            "offset": max(self.match.offset, 0.04),
            "misfit": max(abs(math.log(self.top.outline.size / self.usual_size)), 0.05),
            "legibility": max(self.match.score, 0.7),
        }

    @cached_property
    def p_outline(self) -> float:
        """The chance that the outline is that of the top. Half of a six reads well as a three."""
        return chance(weigh("p_outline", self.evidence_of_outline))

    @cached_property
    def p_die(self) -> float:
        """The chance that it is a die."""
        return chance(weigh("p_die", self.evidence_of_die))

    @cached_property
    def confidence(self) -> float:
        """The chance that the face is right."""
        return chance(weigh("confidence", self.evidence_of_face))

    @cached_property
    def doubt(self) -> Doubt | None:
        if self.top.has_rival or self.top.outline.side > COCKED_SIDE:
            return Doubt.COCKED
        is_sure = self.confidence > SURE and self.p_die > PLAIN and self.p_outline > OUTLINED
        is_clear = is_blank(self.match.ink) or clarity(self.match.ink) > CLEAR
        is_in_view = self.is_whole and self.top.outline.size > SMALLEST
        return None if is_sure and is_clear and is_in_view else Doubt.UNCLEAR

    def is_chip(self, pyramid: Pyramid) -> bool:
        return self.match.score < LEGIBLE and roundness(pyramid, self.top.outline) > CHIP

    def placed(self, view: View) -> Die:
        die = self.die()
        return replace(die, x=die.x + view.left, y=die.y + view.top)

    def die(self) -> Die:
        outline, match = self.top.outline, self.match
        x, y = outline.centre.tolist()
        margin, ink = match.score - match.runner_up_score, match.ink.tobytes()
        return Die(
            match.face, x, y, outline.size, outline.angle, match.score, margin, self.doubt, ink
        )


def dice_among(findings: Sequence[Finding], pyramid: Pyramid) -> list[Finding]:
    """Where even the best die is faint, as black on black, the others need show less too."""
    findings = [finding for finding in findings if not finding.is_chip(pyramid)]
    needed = max([FAINT, *(LIKELY * finding.p_die for finding in findings)])
    return [finding for finding in findings if finding.p_die > needed]
