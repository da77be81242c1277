"""What the camera should look for, and what becomes of a throw that it reports."""

from dataclasses import replace

from pi_table.camera.messages import ThrowSeen, Watch
from pi_table.flow.page import ALL, Action, Page, Throws
from pi_table.flow.screens import turn
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.table.commands import Remember, Score
from vision.results import Verdict


def what_to_watch(kiosk: KioskState, page: Page) -> Watch:
    count = None if page.throws is Throws.SHOWN else 0
    if _scores(kiosk, page):
        count = rules.dice_wanted(kiosk.match.state)
    return Watch(count, kiosk.table.revision, kiosk.dice_set, kiosk.settings, page.whole_picture)


def on_throw(kiosk: KioskState, page: Page, seen: ThrowSeen) -> Action | None:
    if not _scores(kiosk, page) or seen.revision != kiosk.table.revision:
        return None
    if seen.throw.verdict is Verdict.WITHDRAWN:
        return Action(commands=(Remember(replace(kiosk.pending, seen=None)),))
    faces = tuple(die.face for die in seen.throw.dice)
    if seen.throw.verdict is not Verdict.SURE or turn.objection(kiosk, faces):
        return Action(commands=(Remember(replace(kiosk.pending, seen=seen)),), close=ALL)
    action = turn.accept_faces(kiosk, faces, seen)
    stays = page.stays_open and isinstance(action.commands[0], Score)
    return replace(action, close=0) if stays else action


def _scores(kiosk: KioskState, page: Page) -> bool:
    return page.throws is Throws.SCORED and turn.awaits_a_person(kiosk) and not kiosk.virtual_only
