"""What the camera should look for, and what becomes of a throw that it reports."""

from dataclasses import replace

from pi_table.camera.messages import CameraStatus, Dismiss, ThrowSeen, Watch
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
    verdict, faces = seen.throw.verdict, seen.faces
    if verdict is Verdict.WITHDRAWN:
        asking = kiosk.pending.seen and not kiosk.pending.faces
        return Action(commands=(Remember(replace(kiosk.pending, seen=None)),)) if asking else None
    if not turn.awaits_a_person(kiosk) or seen.revision != kiosk.table.revision:
        reason = Reason.UNSEEN if verdict is Verdict.UNSEEN else Reason.OUT_OF_TURN
        return Action(commands=(Dismiss(), PassOver(reason.value, seen.throw.at, seen)))
    if verdict is Verdict.SURE and not turn.objection(kiosk, faces):
        action = turn.accept_faces(kiosk, faces, seen)
    else:
        action = Action(commands=(Remember(replace(kiosk.pending, seen=seen)),), close=ALL)
    # Dice that are only passed on must not close a menu under someone's finger.
    stays = page.stays_open or (page.menu and verdict is Verdict.UNSEEN)
    return replace(action, close=0) if stays else action


def on_flaw(kiosk: KioskState, page: Page, status: CameraStatus) -> PassOver | None:
    """A stretch in which throws may be missed gets a place in the list, to enter them at."""
    is_new = status.flaw and not kiosk.camera.flaw and _is_heard(kiosk, page)
    return PassOver(str(status.flaw), status.at) if is_new else None


def _is_heard(kiosk: KioskState, page: Page) -> bool:
    return page.throws is Throws.SCORED and kiosk.in_play and not kiosk.virtual_only
