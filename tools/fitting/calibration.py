"""Finds the weights of the reader's scores, by logistic regression on fresh scenes."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pi_table.paths import bundled
from tools.fitting.examples import IN_SIGHT
from tools.simulator.printings import FOREIGN, Printing
from tools.simulator.stills import Still, Truth
from vision.frames import Image
from vision.reading import scores
from vision.reading.detector import detect_in
from vision.reading.dice_set import DiceSet, load_dice_set
from vision.reading.findings import LIKELY, Finding
from vision.reading.geometry import Pyramid
from vision.reading.matching import Matcher, resemblances
from vision.reading.pose_estimator import Candidate, measure
from vision.reading.search import FAINTEST, MIN_PRIOR
from vision.reading.segmenter import segment_ink
from vision.reading.teaching import MAX_COVERED, MAX_RESEMBLANCE, as_template

RIDGE = 0.05  # keeps a weight finite where the examples do not
TAUGHT_FROM = 2  # dice, for each face of a taught set
STRAY = 0.2  # how much foreign dice and other things count, since real trays hold fewer of them
BESIDE = 1.3  # die widths from a die or a thing, beyond which a find is part of the table
SMALLEST = 24  # pixels across the dice that the reader is meant for
LEGIBLE = 26  # the same, for those that are taught from

Case = tuple[scores.Evidence, bool, float]  # with the truth, and how much it counts


@dataclass(frozen=True, eq=False)
class Find:
    top: Candidate
    truth: Truth | None  # the die that it is
    pyramid: Pyramid
    is_table: bool  # which an empty view would show
    usual_size: float

    @cached_property
    def ink(self) -> Image:
        return segment_ink(self.pyramid, self.top.outline)

    @property
    def face(self) -> str:
        return self.truth.make.names[self.truth.side] if self.truth else FOREIGN

    @property
    def is_well_outlined(self) -> bool:
        assert self.truth
        own, true = self.top.outline, self.truth.outline
        return true.depth(own.centre) < 0.3 and abs(math.log(own.size / true.size)) < 0.18

    def read_by(self, matcher: Matcher) -> Finding:
        return Finding(self.top, matcher.match(self.ink), is_new=False, usual_size=self.usual_size)


def calibrate(scenes: Sequence[Still]) -> None:
    """Each score is evidence for the next."""
    weights = scores.weights()
    finds = [find for scene in scenes if scene.die_width >= SMALLEST for find in finds_in(scene)]
    weights["prior"] = regression([(f.top.evidence, f.truth is not None, 1) for f in finds])
    finds = [find for find in finds if find.top.prior > MIN_PRIOR]
    readings = [*built_in(finds)]
    weights["p_die"] = regression([*dice_and_others(readings)])
    weights["p_outline"] = regression(
        [
            (read.evidence_of_outline, find.is_well_outlined, 1)
            for find, read in readings
            if find.face != FOREIGN and read.p_die > LIKELY
        ]
    )
    faces = [
        (read.evidence_of_face, read.match.face == face, STRAY if face == FOREIGN else 1)
        for read, face in [*((read, find.face) for find, read in readings), *taught(finds)]
        if read.p_die > LIKELY
    ]
    weights["confidence"] = regression(faces)
    scores.WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


def regression(cases: Sequence[Case]) -> dict[str, float]:
    """By Newton's method."""
    inputs = np.array([[1, *case[0].values()] for case in cases])
    truths, counts = np.array([case[1:] for case in cases]).T
    weights, counted = np.zeros(inputs.shape[1]), inputs.T * counts
    for _ in range(30):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        curvature = counted * (chances * (1 - chances)) @ inputs + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, counted @ (truths - chances) - RIDGE * weights)
    return dict(zip(["bias", *cases[0][0]], weights.round(3).tolist(), strict=True))


def finds_in(scene: Still) -> Iterator[Find]:
    """Each spot, measured. A die counts once, and not at all if it is half hidden."""
    pyramid = Pyramid(scene.picture)
    whole = np.array([0, 0, *scene.picture.shape[1::-1]])
    spots = detect_in(pyramid, whole, scene.die_width)
    tops = [measure(pyramid, spot) for spot in spots if spot.log_odds > FAINTEST]
    things = [*scene.clutter, *(die.outline.centre for die in scene.dice)]
    found: set[Truth | None] = set()
    # Not by prior, whose weights are yet to be found.
    tops.sort(key=lambda top: -sum(top.evidence.values()))
    for top in tops:
        truth = next((die for die in scene.dice if die.outline.depth(top.outline.centre) < 1), None)
        if truth is None or (truth.covered < IN_SIGHT and truth not in found):
            found.add(truth)
            gaps = (math.dist(top.outline.centre, thing) for thing in things)
            is_table = all(gap > BESIDE * scene.die_width for gap in gaps)
            yield Find(top, truth, pyramid, is_table, usual_size=tops[0].outline.size)


def built_in(finds: Sequence[Find]) -> Iterator[tuple[Find, Finding]]:
    """Each find as its built-in set would read it."""
    paths = bundled("assets", "dice").glob("*.json")
    matchers = {path.stem: Matcher(load_dice_set(path)) for path in paths}
    for find in finds:
        yield find, find.read_by(matchers[find.truth.make.dice_set if find.truth else "lcr"])


def dice_and_others(readings: Sequence[tuple[Find, Finding]]) -> Iterator[Case]:
    """Each find with no empty view, and again with one, unless that would have hidden it."""
    for find, finding in readings:
        is_die = find.truth is not None
        weight = STRAY if is_die and find.face == FOREIGN else 1
        yield finding.evidence_of_die, is_die, weight
        if not find.is_table:
            yield replace(finding, is_new=True).evidence_of_die, is_die, weight


def taught(finds: Sequence[Find]) -> Iterator[tuple[Finding, str]]:
    """Dice that no built-in set has, taught from the clearest finds of each face, and the truth."""
    makes: dict[Printing, dict[int, list[Find]]] = defaultdict(lambda: defaultdict(list))
    for find in finds:
        if find.truth and FOREIGN in find.truth.make.names:
            makes[find.truth.make][find.truth.side].append(find)
    for make, sides in makes.items():
        twins = resemblances(make.marks) > MAX_RESEMBLANCE  # such as 6 and 9, which are refused
        lessons = {
            str(side): _clearest(seen)
            for side, seen in sides.items()
            if not twins[side, :side].any() and _clearest(seen)
        }
        if len(lessons) < 2:
            continue
        templates = {
            face: tuple(as_template(find.ink) for find in lesson)
            for face, lesson in lessons.items()
        }
        matcher = Matcher(DiceSet(templates))
        for face, lesson in lessons.items():
            yield from ((f.read_by(matcher), face) for f in sides[int(face)] if f not in lesson)


def _clearest(seen: Sequence[Find]) -> list[Find]:
    whole = [f for f in seen if f.top.covered < MAX_COVERED and f.top.outline.size > LEGIBLE]
    return sorted(whole, key=lambda find: -find.top.log_odds)[:TAUGHT_FROM]
