"""What the camera should look for, and what becomes of a throw that it reports."""

from dataclasses import replace

from pi_table.camera.messages import Dismiss, ThrowSeen, Watch
from pi_table.flow.page import ALL, Action, Page, Throws
from pi_table.flow.screens import turn
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.storage.entries import Reason
from pi_table.table.commands import PassOver, Remember
from vision.results import Verdict


def what_to_watch(kiosk: KioskState, page: Page) -> Watch:
    count: int | None = 0
    if _is_heard(kiosk, page) and turn.awaits_a_person(kiosk):
        count = rules.dice_wanted(kiosk.match.state)
    elif _is_heard(kiosk, page) or page.throws is Throws.SHOWN:
        count = None
    return Watch(count, kiosk.table.revision, kiosk.dice_set, kiosk.settings, page.whole_picture)


def on_throw(kiosk: KioskState, page: Page, seen: ThrowSeen) -> Action | None:
    """A throw is scored, asked about or passed over. None is dropped while a game is on."""
    if not _is_heard(kiosk, page):
        return None
    verdict, faces = seen.throw.verdict, tuple(die.face for die in seen.throw.dice)
    if verdict is Verdict.WITHDRAWN:
        asking = kiosk.pending.seen and not kiosk.pending.faces
        return Action(commands=(Remember(replace(kiosk.pending, seen=None)),)) if asking else None
    if not turn.awaits_a_person(kiosk) or seen.revision != kiosk.table.revision:
        return Action(commands=(Dismiss(), PassOver(Reason.OUT_OF_TURN, seen)))
    if verdict is Verdict.SURE and not turn.objection(kiosk, faces):
        action = turn.accept_faces(kiosk, faces, seen)
    else:
        action = Action(commands=(Remember(replace(kiosk.pending, seen=seen)),), close=ALL)
    return replace(action, close=0) if page.stays_open else action


def _is_heard(kiosk: KioskState, page: Page) -> bool:
    return page.throws is Throws.SCORED and kiosk.in_play and not kiosk.virtual_only
