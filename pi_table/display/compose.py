"""Lays a snapshot out as one frame."""

import math

from pygame import Rect

from pi_table.display import invitation, keys, layout, panels, pictures, sheets
from pi_table.display.canvas import Canvas
from pi_table.display.playback import Playback, playback
from pi_table.display.tabletop import TablePainter
from pi_table.flow.scenes import Headline, Invitation, Keyboard, Notes, Picture, Sheet, Tabletop
from pi_table.kiosk.snapshot import Snapshot

_RING_AFTER = 0.3  # of a hold; any sooner, and the ring would blink at every tap


def playing(snapshot: Snapshot) -> tuple[Playback, float]:
    """The playback of the last roll, and how many seconds into it the snapshot is."""
    last = snapshot.scene.last if isinstance(snapshot.scene, Tabletop) else None
    time = math.inf if last is None or last.at is None else max(0.0, snapshot.now - last.at)
    return playback(last, snapshot.settings.reduced_motion), time


def compose(snapshot: Snapshot, size: tuple[int, int]) -> Canvas:
    canvas, scene, menu = Canvas(layout.unit_of(size)), snapshot.scene, snapshot.page.menu
    in_game = isinstance(scene, Tabletop) and scene.pot is not None
    invites = scene.invitation if isinstance(scene, Tabletop) and not in_game else None
    is_wide = bool(menu or (invites and invites.link))
    areas = layout.divide(size, is_wide, side=bool(menu or in_game or invites))
    headline = snapshot.headline
    match scene:
        case Tabletop():
            animation, time = playing(snapshot)
            if time < animation.revealed and scene.last and not menu:
                headline = Headline(scene.last.roll.name, colour=scene.last.roll.colour, call="…")
            if in_game and not menu:
                _beside_the_table(canvas, areas.side, snapshot, scene, time < animation.landed)
            elif scene.invitation and not menu:
                invitation.card(canvas, areas.side, scene.invitation)
            TablePainter(canvas, areas.stage, scene, animation, time).paint(
                snapshot.settings.reduced_motion
            )
        case Picture():
            pictures.large_view(canvas, areas.stage, scene, snapshot)
        case Sheet():
            sheets.sheet(canvas, areas.stage, scene)
        case Notes():
            sheets.notes(canvas, areas.stage, scene)
        case Keyboard():
            keys.keyboard(canvas, areas.stage, scene)
        case Invitation():
            invitation.on_stage(canvas, areas.stage, scene)
    panels.header(canvas, areas.header, headline)
    if menu:
        panels.menu(canvas, areas.side, menu, snapshot.cursor)
    panels.footer(canvas, areas.footer, snapshot)
    if snapshot.press is not None and snapshot.press > _RING_AFTER and (menu or snapshot.page.hold):
        panels.hold_ring(canvas, areas.stage, snapshot.press)
    return canvas


def _beside_the_table(
    canvas: Canvas, side: Rect, snapshot: Snapshot, scene: Tabletop, tumbling: bool
) -> None:
    camera, rolls, gap = side.copy(), side.copy(), canvas.px(8)
    width, height = snapshot.preview.size if snapshot.preview else (4, 1)
    if link := scene.invitation.link if scene.invitation and not snapshot.preview else "":
        width = height = 1
    if side.height > side.width:
        camera.height = min(side.width, side.width * height // width)
        rolls.height -= camera.height + gap
    else:
        camera.width = min(side.width * 9 // 20, side.height * width // height)
        rolls.width -= camera.width + gap
    rolls.bottomright = side.bottomright
    if link:  # for whoever comes late
        invitation.code(canvas, camera, link)
    else:
        pictures.small_view(canvas, camera, snapshot, scene.waiting)
    if scene.queue:
        used = panels.queue(canvas, rolls, scene.queue) + gap
        rolls = Rect(rolls.x, rolls.y + used, rolls.width, rolls.height - used)
    panels.history(canvas, rolls, scene.history[tumbling:], scene.legend)
