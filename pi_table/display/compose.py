"""Lays a snapshot out as one frame."""

import math
from dataclasses import replace

from pygame import Rect

from pi_table.controller.snapshot import Snapshot
from pi_table.display import celebration, chart, how_to_play, layout, panels, pictures, text_scenes
from pi_table.display.animation import TAKEOVER_SECONDS, roll_animation
from pi_table.display.canvas import Canvas
from pi_table.display.table import TablePainter
from pi_table.i18n import _
from pi_table.ui import scenes
from pi_table.ui.page import Action
from pi_table.ui.scenes import Endgame, Headline, TableScene

_QUESTION_AFTER = 0.6  # seconds, since dice that come one at a time are too few for a moment
_MOST_SEATS_BESIDE_ROLLS = 20  # a larger table takes the whole width
_RING_AFTER = 0.3  # of a hold; any sooner, and the ring would blink at every tap


def compose(snapshot: Snapshot, size: tuple[int, int]) -> Canvas:
    canvas, scene = Canvas(layout.unit_of(size)), snapshot.scene
    if isinstance(scene, TableScene):
        areas = _table(canvas, size, snapshot, scene)
    else:
        areas = layout.divide(size, bool(snapshot.page.menu), side=bool(snapshot.page.menu))
        _page(canvas, areas.stage, snapshot)
        _frame(canvas, areas, snapshot, snapshot.headline)
    can_hold = snapshot.page.menu or snapshot.page.hold
    if snapshot.press is not None and snapshot.press > _RING_AFTER and can_hold:
        panels.hold_ring(canvas, areas.stage, snapshot.press)
    return canvas


def _page(canvas: Canvas, stage: Rect, snapshot: Snapshot) -> None:
    time = math.inf if snapshot.settings.reduced_motion else snapshot.now - snapshot.opened_at
    match scene := snapshot.scene:
        case scenes.CameraScene():
            pictures.large_view(canvas, stage, scene, snapshot)
        case scenes.ListScene():
            text_scenes.sheet(canvas, stage, scene)
        case scenes.TextScene():
            text_scenes.notes(canvas, stage, scene)
        case scenes.KeyboardScene():
            text_scenes.keyboard(canvas, stage, scene)
        case scenes.JoinScene():
            text_scenes.on_stage(canvas, stage, scene)
        case scenes.ChartScene():
            chart.paint(canvas, stage, scene, time)
        case scenes.PodiumScene():
            celebration.paint_podium(canvas, stage, scene, time)
        case scenes.HowToPlayScene():
            how_to_play.paint(canvas, stage, scene, time)


def _frame(
    canvas: Canvas, areas: layout.ScreenAreas, snapshot: Snapshot, headline: Headline
) -> None:
    panels.header(canvas, areas.header, headline)
    if snapshot.page.menu:
        panels.menu(canvas, areas.side, snapshot.page.menu, snapshot.cursor)
    panels.footer(canvas, areas.footer, snapshot)


def _table(
    canvas: Canvas, size: tuple[int, int], snapshot: Snapshot, scene: TableScene
) -> layout.ScreenAreas:
    """Until a roll has been played out, nothing on the screen may give it away."""
    settings, last, menu = snapshot.settings, scene.last, snapshot.page.menu
    time = math.inf if last is None or last.at is None else max(0.0, snapshot.now - last.at)
    animation = roll_animation(last, settings.reduced_motion)
    canvas.has_come(animation.end, time)
    in_game = scene.pot is not None
    invites = None if in_game else scene.invitation
    needs_room = len(scene.seats) > _MOST_SEATS_BESIDE_ROLLS and not scene.invitation
    has_rolls = in_game and not (settings.flat or needs_room)
    areas = layout.divide(
        size, bool(menu or (invites and invites.link)), side=bool(menu or has_rolls or invites)
    )
    takeover = (animation.won or 0) + TAKEOVER_SECONDS
    if scene.victory and (settings.reduced_motion or time >= takeover):
        since = math.inf if settings.reduced_motion else time - takeover
        celebration.paint_victory(canvas, size, snapshot.headline, scene, since)
        panels.footer(canvas, areas.footer, snapshot)
        return areas

    headline, endgame = snapshot.headline, scene.endgame
    if last and (time < animation.settled or scene.victory):
        endgame = last.endgame_before
    is_hidden = animation.is_slow and time < animation.landed and snapshot.is_at_home
    if last and (time < animation.revealed or scene.victory) and (is_hidden or not menu):
        headline = Headline(last.roll.name, last.suspense, last.roll.colour, "…", is_urgent=True)
    if is_hidden:
        page = replace(snapshot.page, menu=(), tap=Action(_("Skip")))
        snapshot = replace(snapshot, page=page, cursor=0, tap_is_ready=True)
    if has_rolls and not menu:
        _beside_the_table(canvas, areas.side, snapshot, scene, endgame, time < animation.landed)
    elif invites and not menu:
        text_scenes.card(canvas, areas.side, invites)
    painter = TablePainter(canvas, areas.stage, scene, animation, time, settings.flat)
    painter.paint(headline, is_endgame=endgame is not None)
    is_asking = headline.is_question and snapshot.page.wants_press and not menu
    if is_asking and canvas.has_come(_QUESTION_AFTER, snapshot.now - snapshot.opened_at):
        panels.question(canvas, areas.stage, headline.title)
    _frame(canvas, areas, snapshot, headline)
    return areas


def _beside_the_table(
    canvas: Canvas,
    side: Rect,
    snapshot: Snapshot,
    scene: TableScene,
    endgame: Endgame | None,
    tumbling: bool,
) -> None:
    """The camera's view with a question, or else the code for latecomers. Then the rolls."""
    rolls, gap = side.copy(), canvas.px(8)
    preview = snapshot.preview if scene.waiting or snapshot.camera_label else None
    if preview or scene.invitation:
        first, (width, height) = side.copy(), preview.size if preview else (1, 1)
        if side.height > side.width:
            first.height = min(side.width, side.width * height // width)
            rolls.height -= first.height + gap
        else:
            first.width = min(side.width * 9 // 20, side.height * width // height)
            rolls.width -= first.width + gap
        rolls.bottomright = side.bottomright
        if preview:
            pictures.small_view(canvas, first, snapshot, preview, scene.waiting)
        elif scene.invitation:
            text_scenes.code(canvas, first, scene.invitation.link)
    if scene.queue:
        used = panels.queue(canvas, rolls, scene.queue) + gap
        rolls = Rect(rolls.x, rolls.y + used, rolls.width, rolls.height - used)
    if endgame:
        panels.finalists(canvas, rolls, endgame)
    else:
        panels.history(canvas, rolls, scene.history[tumbling:], scene.legend)
