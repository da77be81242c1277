"""Pictures that show what the reader found, and why it decided as it did."""

from pathlib import Path

import cv2
import numpy as np

from vision.errors import VisionError
from vision.frames import Image
from vision.reader import Finding, Inspection
from vision.results import Die

WIDTH = 960  # pixels
ROW = 84  # pixels high, for each die
SURE, UNSURE, PASSED_OVER, TEXT = (90, 220, 90), (40, 160, 255), (150, 150, 150), (235, 235, 235)


def save_explanation(inspection: Inspection, path: Path) -> None:
    """Outlines on the picture, and beneath it each die's face, its ink and its scores."""
    picture = inspection.view.picture
    zoom = WIDTH / max(picture.shape[:2])
    marked = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    for finding in inspection.findings:
        _trace(marked, finding, zoom, PASSED_OVER, 1)
    rows = []
    for number, (die, top) in enumerate(zip(inspection.reading.dice, inspection.tops, strict=True)):
        colour = UNSURE if die.doubt else SURE
        _trace(marked, top, zoom, colour, 2)
        x, y = top.face.outline.corners().min(axis=0) * zoom
        _write(marked, f"#{number + 1}", round(x), round(y) - 4, colour)
        rows.append(_row(f"#{number + 1}", die, top, picture))
    marked = cv2.copyMakeBorder(marked, 0, 0, 0, WIDTH - marked.shape[1], cv2.BORDER_CONSTANT)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(".png", np.vstack([marked, *rows]))[1].tobytes())
    except OSError as error:
        raise VisionError(f"Cannot save {path}: {error.strerror}.") from error


def _row(name: str, die: Die, top: Finding, picture: Image) -> Image:
    row = np.full((ROW, WIDTH, 3), 25, np.uint8)
    face, side = top.face, ROW - 8
    row[4:-4, 4 : 4 + side] = face.outline.seen_squarely(picture, 1, side)
    row[4:-4, ROW + 4 : ROW + 4 + side] = cv2.resize(face.ink, (side, side))[..., None]
    left = 2 * ROW + 12
    _write(
        row, f"{name}  {die.face}: {die.doubt or 'sure'}", left, 24, UNSURE if die.doubt else SURE
    )
    _write(row, "   ".join(f"{m.face} {m.score:.2f}" for m in top.matches), left, 48, TEXT)
    looks = (
        f"{die.size:.0f} px wide, aspect {face.outline.aspect:.2f}, likeness {face.likeness:.1f}"
    )
    _write(row, f"{looks}, stray ink {face.stray:.1f}", left, 72, PASSED_OVER)
    return row


def _trace(
    canvas: Image, finding: Finding, zoom: float, colour: tuple[int, ...], width: int
) -> None:
    corners = (finding.face.outline.corners() * zoom).round().astype(np.int32)
    cv2.polylines(canvas, [corners], True, colour, width, cv2.LINE_AA)


def _write(canvas: Image, text: str, x: int, y: int, colour: tuple[int, ...]) -> None:
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.55, colour, 1, cv2.LINE_AA)
