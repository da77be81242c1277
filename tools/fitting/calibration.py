"""Finds the weights of the reader's two scores, by logistic regression on fresh scenes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pi_table.paths import bundled
from tools.fitting.examples import IN_SIGHT
from tools.fitting.rendering.printings import FOREIGN, Printing
from tools.fitting.rendering.scenes import Scene, Truth
from vision import scores
from vision.dice_set import DiceSet, load_dice_set
from vision.finding.inking import lift_ink
from vision.finding.measuring import Top, measure
from vision.finding.pyramid import Pyramid
from vision.finding.search import spots_in
from vision.frames import Image
from vision.matching import Matcher, resemblances
from vision.reader import Finding
from vision.teaching import MAX_COVERED, MAX_RESEMBLANCE, as_template

RIDGE = 0.05  # keeps a weight finite where the examples do not
TAUGHT_FROM = 2  # dice, for each face of a taught set
STRAY = 0.2  # how much foreign dice and other things count, since real trays hold fewer of them
LEGIBLE = 26  # pixels across the dice that are taught from

Case = tuple[scores.Evidence, bool, float]  # with the truth, and how much it counts


@dataclass(frozen=True, eq=False)
class Find:
    top: Top
    truth: Truth | None  # the die that it is
    ink: Image | None  # if the gauge takes it for a die


def calibrate(scenes: Sequence[Scene]) -> None:
    finds = [find for scene in scenes for find in finds_in(scene)]
    likeness = [(find.top.evidence, find.truth is not None, 1) for find in finds]
    scores.weights()["likeness"] = regression(likeness)  # which is evidence for the other
    scores.weights()["sureness"] = regression([*built_in(finds), *taught(finds)])
    scores.WEIGHTS.write_text(json.dumps(scores.weights(), indent=2) + "\n")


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


def finds_in(scene: Scene) -> Iterator[Find]:
    """Each spot, measured. A die counts once, and not at all if it is half hidden."""
    pyramid = Pyramid(scene.picture)
    whole = np.array([0, 0, *scene.picture.shape[1::-1]])
    tops = [measure(pyramid, spot) for spot in spots_in(pyramid, whole, scene.die_width)]
    found: set[Truth | None] = set()
    for top in sorted(tops, key=lambda top: -top.evidence["gauge"]):
        truth = next((die for die in scene.dice if die.outline.depth(top.outline.centre) < 1), None)
        if truth is None or (truth.covered < IN_SIGHT and truth not in found):
            found.add(truth)
            ink = lift_ink(pyramid, top.outline) if top.evidence["gauge"] > 0 else None
            yield Find(top, truth, ink)


def built_in(finds: Sequence[Find]) -> Iterator[Case]:
    """Each find as its built-in set would read it, and whether that is right."""
    paths = bundled("assets", "dice").glob("*.json")
    matchers = {path.stem: Matcher(load_dice_set(path)) for path in paths}
    for find in finds:
        if find.ink is not None:
            truth = find.truth
            match = matchers[truth.make.dice_set if truth else "lcr"].match(find.ink)
            face = truth.make.names[truth.side] if truth else FOREIGN
            evidence = Finding(find.top, find.ink, match).evidence
            yield evidence, face == match.face, STRAY if face == FOREIGN else 1


def taught(finds: Sequence[Find]) -> Iterator[Case]:
    """The same for dice that no built-in set has, taught from the clearest finds of each face."""
    makes: dict[Printing, dict[int, list[tuple[Top, Image]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for find in finds:
        if find.truth and find.ink is not None and FOREIGN in find.truth.make.names:
            makes[find.truth.make][find.truth.side].append((find.top, find.ink))
    for make, sides in makes.items():
        twins = resemblances(make.marks) > MAX_RESEMBLANCE  # such as 6 and 9, which are refused
        lessons = {
            str(side): _clearest(seen)
            for side, seen in sides.items()
            if not twins[side, :side].any() and _clearest(seen)
        }
        if len(lessons) < 2:
            continue
        matcher = Matcher(
            DiceSet({f: tuple(map(as_template, inks)) for f, inks in lessons.items()})
        )
        for face, inks in lessons.items():
            for top, ink in sides[int(face)]:
                if not any(ink is each for each in inks):
                    match = matcher.match(ink)
                    yield Finding(top, ink, match).evidence, match.face == face, 1


def _clearest(seen: Sequence[tuple[Top, Image]]) -> list[Image]:
    whole = [
        each for each in seen if each[0].covered < MAX_COVERED and each[0].outline.size > LEGIBLE
    ]
    return [ink for _, ink in sorted(whole, key=lambda each: -each[0].log_odds)[:TAUGHT_FROM]]
