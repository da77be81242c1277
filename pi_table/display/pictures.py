"""Draws what the camera sees: small beside the table, or large with its dice marked."""

import io
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from pi_table.camera.messages import CameraState, Preview, ThrowSeen
from pi_table.controller.snapshot import Snapshot
from pi_table.display import fonts, palette, pieces, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import ALERT, CREAM, GOLD, GOOD, MUTED, PANEL
from pi_table.i18n import _
from pi_table.i18n.rolls import flaw_title
from pi_table.ui.scenes import CameraScene
from vision.results import Region

# A picture's mean brightness, of 255. Any more, and a white tray on the screen lights the real one.
_BRIGHTEST = 130


def _without_picture() -> dict[CameraState, str]:
    return {
        CameraState.OFF: _("No camera"),
        CameraState.STARTING: _("Starting…"),
        CameraState.WATCHING: _("Starting…"),
        CameraState.FAILED: _("No camera"),
        CameraState.ENDED: _("The film has ended"),
    }


def small_view(
    canvas: Canvas, area: Rect, snapshot: Snapshot, preview: Preview, waiting: ThrowSeen | None
) -> None:
    canvas.card(area, 14, PANEL)
    place = canvas.put(_live(preview, area.size, canvas.px(14)), center=area.center)
    if waiting:
        _marks(canvas, place, waiting, None)
    flaw, label = snapshot.camera.flaw, snapshot.camera_label or _("Camera")
    colour = GOOD if snapshot.camera.state is CameraState.WATCHING and not flaw else ALERT
    corner = (place.x + canvas.px(6), place.bottom - canvas.px(6))
    canvas.tag(flaw_title(flaw) if flaw else label, 12, colour, place.width, bottomleft=corner)


def large_view(canvas: Canvas, stage: Rect, scene: CameraScene, snapshot: Snapshot) -> None:
    canvas.card(stage, 16, PANEL)
    room = stage.inflate(-canvas.px(16), -canvas.px(16))
    lines = fonts.wrap(scene.caption, canvas.px(20), room.width, most=3)
    for words in reversed(lines):
        colour = ALERT if scene.alarming else CREAM
        room.height -= canvas.text(words, 20, colour, room.width, midbottom=room.midbottom).height
    room.height -= canvas.px(6) * bool(lines)

    jpeg = scene.seen.jpeg if scene.seen else snapshot.kept_picture
    has_picture = bool(jpeg) or (scene.kept is None and snapshot.preview is not None)
    if scene.faces:
        room = _faces(canvas, room, scene, has_picture)
    if jpeg and (picture := _still(jpeg, room.size, canvas.px(12))):
        place = canvas.put(picture, center=room.center)
    elif has_picture and snapshot.preview:
        place = canvas.put(_live(snapshot.preview, room.size, canvas.px(12)), center=room.center)
    else:
        if not scene.faces and scene.kept is None:
            canvas.text(_without_picture()[snapshot.camera.state], 28, MUTED, center=room.center)
        return
    if scene.region and scene.region != Region():
        canvas.put(_mask(place.size, scene.region, canvas.px(3)), center=place.center)
    if scene.seen:
        _marks(canvas, place, scene.seen, scene.lit)


def _faces(canvas: Canvas, room: Rect, scene: CameraScene, has_picture: bool) -> Rect:
    """Draws the dice, beside the picture where the room is wide. Returns what room is left."""
    count, left = len(scene.faces), room.copy()
    column = has_picture and room.width > 1.9 * room.height
    most = canvas.px(92 if column else 62 if has_picture else 104)
    step = min(most, (room.height if column else room.width) // count)
    if column:
        left.width -= round(step * 1.6)
        centre = (left.right + round(step * 0.6), room.centery)
    elif has_picture:
        left.height -= step + canvas.px(4)
        centre = (room.centerx, room.bottom - step // 2)
    else:
        centre = room.center
    for die, face in enumerate(scene.faces):
        offset = round((die - (count - 1) / 2) * step)
        spot = (centre[0], centre[1] + offset) if column else (centre[0] + offset, centre[1])
        if die == scene.lit:
            canvas.put(shapes.card((step - 2, step - 2), round(step * 0.26), GOLD), center=spot)
        canvas.put(pieces.die(face, round(step * 0.8)), center=spot)
    return left


def _marks(canvas: Canvas, place: Rect, seen: ThrowSeen, lit: int | None) -> None:
    """A thin ring for a die that is clear. A thick one, and a question mark, for one in doubt."""
    scale = place.width / seen.frame_size[0]
    for index, die in enumerate(seen.throw.dice):
        centre = (place.x + round(die.x * scale), place.y + round(die.y * scale))
        diameter = min(place.height, max(canvas.px(20), round(die.size * scale * 1.9)))
        colour = GOLD if index == lit else ALERT if die.doubt else GOOD
        thickness = 0.09 if die.doubt or index == lit else 0.055
        ring = canvas.put(shapes.ring(diameter, thickness, colour), center=centre)
        if die.doubt:
            canvas.tag("?", 18, colour, center=ring.midtop)


@lru_cache(maxsize=1)
def _live(preview: Preview, room: tuple[int, int], radius: int) -> Surface:
    return _fitted(pygame.image.frombuffer(preview.pixels, preview.size, "RGB"), room, radius)


@lru_cache(maxsize=2)
def _still(jpeg: bytes, room: tuple[int, int], radius: int) -> Surface | None:
    try:
        return _fitted(pygame.image.load(io.BytesIO(jpeg), "picture.jpg"), room, radius)
    except pygame.error:  # a picture that was being saved when the power went
        return None


def _fitted(picture: Surface, room: tuple[int, int], radius: int) -> Surface:
    size = picture.get_rect().fit(Rect((0, 0), room)).size
    deep = picture.convert(Surface((1, 1), 0, 32))  # grey pictures cannot be scaled smoothly
    scaled = pygame.transform.smoothscale(deep, size)
    light = sum(pygame.transform.average_color(scaled)[:3]) // 3
    grey = 255 * _BRIGHTEST // max(light, _BRIGHTEST)
    rounded = shapes.card(size, radius, (255, 255, 255)).copy()
    rounded.blit(scaled, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    if grey < 255:
        rounded.fill((grey, grey, grey), special_flags=pygame.BLEND_RGB_MULT)
    return rounded


@lru_cache(maxsize=2)
def _mask(size: tuple[int, int], region: Region, edge: int) -> Surface:
    """Dims what is ignored."""
    width, height = size
    left, top = round(region.left * width), round(region.top * height)
    window = Rect(
        left, top, round(region.right * width) - left, round(region.bottom * height) - top
    )
    surface = shapes.blank(*size)
    surface.fill((*palette.PANEL, 170))
    surface.fill((0, 0, 0, 0), window)
    pygame.draw.rect(surface, GOLD, window, edge)
    return surface
