"""Pictures that show what each stage of the reader found, and why it decided as it did."""

from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.frames import Image
from vision.reading.findings import SURE, Finding
from vision.reading.geometry import Pyramid
from vision.reading.reader import Inspection

WIDTH = 960  # pixels
ROW = 84  # pixels high, for each die
GREEN, ORANGE, BLUE = (90, 220, 90), (40, 160, 255), (255, 190, 90)
GREY, WHITE = (150, 150, 150), (235, 235, 235)

Colour = tuple[int, int, int]


def save_explanation(inspection: Inspection, path: Path) -> None:
    """The search drawn on the picture, and beneath it each die's face, its ink and its scores."""
    pyramid = Pyramid(inspection.view.picture)
    rows = [_row(number, each, pyramid) for number, each in enumerate(inspection.findings, 1)]
    times = ", ".join(f"{stage} {1000 * taken:.1f}" for stage, taken in inspection.seconds.items())
    key = np.full((30, WIDTH, 3), 25, np.uint8)
    _write(key, "changed", 6, 20, BLUE)
    _write(key, "spotted", 96, 20, GREY)
    _write(key, f"Milliseconds: {times}", 2 * ROW + 12, 20, WHITE)
    sheet = np.vstack([_search(inspection), key, *rows])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(".png", sheet)[1].tobytes())
    except OSError as error:
        raise VisionError(f"Cannot save {path}: {error.strerror}.") from error


def _search(inspection: Inspection) -> Image:
    picture = inspection.view.picture
    zoom = WIDTH / max(picture.shape[:2])
    marked = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)

    def pixel(point: Image) -> list[int]:
        return [round(zoom * each) for each in point]

    for change in inspection.search.changes:
        cv2.rectangle(marked, pixel(change[:2]), pixel(change[2:]), BLUE)
    for spot in (each.square for each in inspection.search.spots):
        cv2.circle(marked, pixel(spot.centre), round(0.8 * zoom * spot.size), GREY, 1, cv2.LINE_AA)
    for number, finding in enumerate(inspection.findings, 1):
        outline, colour = finding.top.outline, _colour(finding)
        corners = np.array([pixel(corner) for corner in outline.corners()], np.int32)
        cv2.polylines(marked, [corners], True, colour, 2, cv2.LINE_AA)
        leaning = outline.centre + 2 * outline.size * outline.lean
        cv2.line(marked, pixel(outline.centre), pixel(leaning), colour, 1, cv2.LINE_AA)
        left, top = corners.min(axis=0).tolist()
        _write(marked, f"#{number}", left, top - 4, colour)
    return cv2.copyMakeBorder(marked, 0, 0, 0, WIDTH - marked.shape[1], cv2.BORDER_CONSTANT)


def _row(number: int, finding: Finding, pyramid: Pyramid) -> Image:
    row = np.full((ROW, WIDTH, 3), 25, np.uint8)
    top, match, side, left = finding.top, finding.match, ROW - 8, 2 * ROW + 12
    row[4:-4, 4 : 4 + side] = pyramid.cut(top.outline, 1, side)
    row[4:-4, ROW + 4 : ROW + 4 + side] = cv2.resize(match.ink, (side, side))[..., None]
    verdict = f"{finding.doubt or 'sure'} (confidence {finding.confidence:.3f}, {SURE} needed)"
    scores = f"{match.face} {match.score:.2f}   {match.runner_up} {match.runner_up_score:.2f}"
    looks = f"p_die {finding.p_die:.3f}, {top.covered:.0%} covered"
    _write(row, f"#{number}  {match.face}: {verdict}", left, 24, _colour(finding))
    _write(row, scores, left, 48, WHITE)
    _write(
        row, f"{top.outline.size:.0f} px wide, side {top.outline.side:.2f}, {looks}", left, 72, GREY
    )
    return row


def _colour(finding: Finding) -> Colour:
    return ORANGE if finding.doubt else GREEN


def _write(canvas: Image, text: str, x: int, y: int, colour: Colour) -> None:
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.55, colour, 1, cv2.LINE_AA)
