"""Twenty throws that the host confirms, and then the camera's score with advice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pi_table.camera.labels import Label, Outcome
from pi_table.camera.messages import Dismiss, ThrowSeen
from pi_table.game.dice import MOST_DICE, PIPS, SYMBOLS
from pi_table.i18n import _
from pi_table.i18n.rolls import flaw_advice
from pi_table.ui.commands import CountCheckedThrow, StartCameraCheck
from pi_table.ui.page import (
    ALL,
    LONG_TIMEOUT,
    Action,
    Page,
    PageLifetime,
    ThrowHandling,
    route,
)
from pi_table.ui.scenes import CameraScene, Headline, Scene, TextScene
from pi_table.ui.screens import camera
from pi_table.ui.screens.corrections import UNKNOWN, dice_rows
from pi_table.ui.state import KioskState
from vision.results import Verdict

THROWS = 20
_MOST_ADVICE = 2  # sentences, for the commonest causes
_GUARD_SECONDS = 0.5  # so that a double tap answers one page only


def opener() -> Action:
    about = _("Throw twenty times, and see how well it reads your dice.")
    return Action(_("Check the camera"), (StartCameraCheck(),), _check, help=about)


def _check(kiosk: KioskState) -> Page:
    if len(kiosk.camera_check) >= THROWS:
        return _result(kiosk)
    # Dice that are being picked up or passed on must not replace the throw.
    seen = max(reversed(kiosk.test_throws), key=_completeness, default=None)
    page = _question(kiosk, seen) if seen else _waiting(kiosk)
    return replace(page, throws=ThrowHandling.SHOWN, dice_wanted=MOST_DICE)


def _completeness(seen: ThrowSeen) -> tuple[bool, int]:
    return seen.throw.verdict is not Verdict.UNSEEN, min(len(seen.faces), MOST_DICE)


def _waiting(kiosk: KioskState) -> Page:
    detail = _("Pick them all up, and throw as you would in a game. It does not count.")
    page = _page(kiosk, _("Throw three dice"), detail, camera.live_view(kiosk))
    missed = Action(_("It missed my throw"), to=route(_enter, seen=None), guard=_GUARD_SECONDS)
    stop = Action(_("Stop"), to=_result if kiosk.camera_check else None, close=1)
    return replace(page, tap=missed, hold=stop, wants_press=False)


def _question(kiosk: KioskState, seen: ThrowSeen) -> Page:
    count, enter = len(seen.faces), route(_enter, seen=seen)
    if count == MOST_DICE:
        is_unseen = seen.throw.verdict is Verdict.UNSEEN
        title = _("Was that a throw?") if is_unseen else _("Is this right?")
        detail = _("Compare it with the dice in the tray.")
        tap = replace(_count(kiosk, seen, seen.faces), guard=_GUARD_SECONDS)
    else:
        too_few = _("I see {seen} of {wanted}", seen=count, wanted=MOST_DICE)
        title = too_few if count < MOST_DICE else _("Too many dice")
        detail = _("If you threw three dice, tell me what they show.")
        tap = Action(_("Enter a throw"), to=enter, guard=_GUARD_SECONDS)
    page = _page(kiosk, title, detail, CameraScene(seen, faces=seen.faces))
    return replace(page, tap=tap, hold=Action(_("No"), to=enter))


def _enter(kiosk: KioskState, seen: ThrowSeen | None, faces: tuple[str, ...] = ()) -> Page:
    read = seen.faces if seen and len(seen.faces) <= MOST_DICE else ()
    faces = faces or (*read, *[UNKNOWN] * (MOST_DICE - len(read)))
    scene = CameraScene(seen, faces=faces)
    menu = dice_rows(
        scene, _faces_of_the_dice(kiosk, seen), route(_enter, seen=seen), ThrowHandling.IGNORED
    )
    if UNKNOWN not in faces:
        menu += (replace(_count(kiosk, seen, faces), close=1),)
    # A game would have scored a sure one, so that counts against the camera.
    is_false = seen and seen.throw.verdict is Verdict.SURE
    no_throw = _count(kiosk, seen, ()) if is_false else Action()
    menu += (replace(no_throw, label=_("That was no throw"), close=1),)
    menu += (Action(_("Skip this throw"), close=1),) * bool(is_false)
    cursor = faces.index(UNKNOWN) if UNKNOWN in faces else 0 if faces == read else MOST_DICE
    page = _page(kiosk, _("What do the dice show?"), "", scene)
    return replace(page, menu=menu, cursor=cursor)


def _faces_of_the_dice(kiosk: KioskState, seen: ThrowSeen | None) -> tuple[str, ...]:
    """Taught dice may be of either kind, which only a reading tells."""
    read = {*(seen.faces if seen else ()), *(f for each in kiosk.camera_check for f in each.read)}
    if read.intersection(PIPS) or kiosk.dice_set == "pips":
        return PIPS
    is_taught = any(each.is_taught and each.name == kiosk.dice_set for each in kiosk.dice_sets)
    return SYMBOLS + PIPS if is_taught and not read else SYMBOLS


def _count(kiosk: KioskState, seen: ThrowSeen | None, faces: tuple[str, ...]) -> Action:
    count = CountCheckedThrow(kiosk.label(seen, faces, MOST_DICE), seen)
    return Action(_("That is right"), (count, Dismiss()))


def _page(kiosk: KioskState, title: str, detail: str, scene: Scene) -> Page:
    aside = _("{place} of {total}", place=len(kiosk.camera_check) + 1, total=THROWS)
    return Page(
        Headline(title, detail, aside=aside),
        scene,
        timeout=LONG_TIMEOUT,
        throws=ThrowHandling.IGNORED,
        lifetime=PageLifetime.ALWAYS,
    )


def _result(kiosk: KioskState) -> Page:
    throws = kiosk.camera_check
    counts = Counter(each.outcome for each in throws)
    title = _("{right} of {total} read at once", right=counts[Outcome.RIGHT], total=len(throws))
    detail = _(
        "Asked about: {asked}. Misread: {wrong}. Missed: {missed}.",
        asked=counts[Outcome.ASKED],
        wrong=counts[Outcome.WRONG],
        missed=counts[Outcome.MISSED],
    )
    page = _page(kiosk, title, detail, TextScene(_advice(throws)))
    done = Action(_("Done"), close=ALL, guard=_GUARD_SECONDS)
    return replace(page, headline=Headline(title, detail), tap=done, hold=done)


def _advice(throws: Sequence[Label]) -> tuple[str, ...]:
    remedies = Counter(remedy for each in throws for remedy in _remedies(each))
    if not remedies:
        is_whole = len(throws) >= THROWS
        return (_("The camera is ready for play.") if is_whole else _("So far, so good."),)
    report = _("If it goes on, choose “Report a problem” under More.")
    return (*(remedy for remedy, __ in remedies.most_common(_MOST_ADVICE)), report)


def _remedies(throw: Label) -> Iterator[str]:
    """The likeliest first."""
    if throw.outcome is Outcome.RIGHT:
        return
    yield from map(flaw_advice, throw.flaws)
    if throw.verdict is Verdict.COCKED:
        yield _("Dice lean less in a wide tray with upright walls, seen from straight above.")
    elif throw.verdict is Verdict.UNSEEN:
        yield _("Let the dice tumble in the camera’s view. If you use a cup, turn on “Dice cup”.")
    elif throw.verdict in (None, Verdict.TOO_FEW):
        yield _("Dice went unseen. Set up the camera again, and use a lining of another colour.")
    elif throw.verdict is Verdict.TOO_MANY or not throw.thrown:
        yield _("Keep other things out of the tray, and lift the dice straight out.")
    else:
        yield _("Faces were hard to read. Choose the right dice set, or teach it your dice.")
