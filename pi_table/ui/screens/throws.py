"""What becomes of a throw that the camera reports: it is scored, asked about or passed over."""

from dataclasses import replace

from pi_table.camera.messages import CameraStatus, Dismiss, ThrowSeen, Watch
from pi_table.events import PassReason
from pi_table.game import rules
from pi_table.i18n import _, ngettext
from pi_table.i18n.rolls import flaw_title
from pi_table.table.commands import PassOver, StartGame, UpdateTurn
from pi_table.ui import table_scene
from pi_table.ui.commands import (
    ChangeSettings,
    DeclineCup,
)
from pi_table.ui.page import (
    ALL,
    ANYONE,
    Action,
    Page,
    PageLifetime,
    ThrowHandling,
    Timeout,
    Viewer,
    go_back,
    route,
)
from pi_table.ui.scenes import CameraScene, Headline
from pi_table.ui.screens import camera, rolls, turn, turn_order
from pi_table.ui.screens.corrections import UNKNOWN, dice_rows, face_choices, first_guess
from pi_table.ui.screens.turn_order import READING_SECONDS
from pi_table.ui.state import KioskState
from vision.results import Verdict


def what_to_watch(kiosk: KioskState, page: Page, revision: int) -> Watch:
    count: int | None = 0
    if _counts_throws(kiosk, page) and turn.awaits_a_person(kiosk):
        count = rules.dice_wanted(kiosk.match.state)
    elif _counts_throws(kiosk, page) or page.throws is ThrowHandling.SHOWN:
        count = page.dice_wanted
    elif _is_between_games(kiosk, page):
        count = _opening_dice(page)
    holds_frames = kiosk.maintenance is not None
    return Watch(count, revision, kiosk.dice_set, kiosk.settings, page.whole_picture, holds_frames)


def starts_game(kiosk: KioskState, page: Page, seen: ThrowSeen) -> Action | None:
    """Guests who have just played on need no button."""
    was_thrown = seen.throw.verdict not in (Verdict.UNSEEN, Verdict.WITHDRAWN)
    fits = was_thrown and len(seen.faces) == _opening_dice(page)
    return page.on_throw if fits and _is_between_games(kiosk, page) else None


def why_ignored(kiosk: KioskState, page: Page, seen: ThrowSeen) -> str:
    """For a throw between games that has started none."""
    if not (_is_between_games(kiosk, page) and seen.throw.verdict in _COMPLETE):
        return ""
    if dice := _opening_dice(page):
        return ngettext("Throw {count} die to start.", "Throw {count} dice to start.", dice)
    return _("That throw does not count, since no game has been started.")


_COMPLETE = (Verdict.SURE, Verdict.TOO_MANY, Verdict.TOO_FEW)


def _is_between_games(kiosk: KioskState, page: Page) -> bool:
    is_open = kiosk.reads_dice and page.throws is ThrowHandling.SCORED
    return is_open and not (kiosk.in_play or kiosk.plays_one_game)


def _opening_dice(page: Page) -> int | None:
    commands = page.on_throw.commands if page.on_throw else ()
    setups = (each.setup for each in commands if isinstance(each, StartGame))
    return next((rules.dice_wanted(rules.start(each)) for each in setups), None)


def on_throw(kiosk: KioskState, page: Page, seen: ThrowSeen, is_stale: bool) -> Action | None:
    """A throw is scored, asked about or passed over. None is dropped while a game is on."""
    if not _counts_throws(kiosk, page):
        return None
    verdict, faces = seen.throw.verdict, seen.faces
    if verdict is Verdict.WITHDRAWN:
        asking = kiosk.table.throw_in_question
        return Action(commands=(UpdateTurn(replace(kiosk.pending, seen=None)),)) if asking else None
    if not turn.awaits_a_person(kiosk) or is_stale:
        reason = PassReason.UNSEEN if verdict is Verdict.UNSEEN else PassReason.OUT_OF_TURN
        return Action(commands=(Dismiss(), PassOver(reason.value, seen.throw.at, seen)))
    if verdict is Verdict.SURE and turn.is_legal(kiosk, faces):
        action = turn.accept_faces(kiosk, faces, seen)
    else:
        action = Action(commands=(UpdateTurn(replace(kiosk.pending, seen=seen)),), close=ALL)
    # Dice that are only passed on must not close a menu under someone's finger.
    stays = page.stays_open or (page.menu and verdict is Verdict.UNSEEN)
    return replace(action, close=0) if stays else action


def on_flaw(kiosk: KioskState, page: Page, status: CameraStatus) -> PassOver | None:
    """A stretch in which throws may be missed gets a place in the list, to enter them at."""
    is_new = status.flaw and not kiosk.camera.flaw and _counts_throws(kiosk, page)
    return PassOver(str(status.flaw), status.at) if is_new else None


def _counts_throws(kiosk: KioskState, page: Page) -> bool:
    return page.throws is ThrowHandling.SCORED and kiosk.in_play and not kiosk.virtual_only


CUP_SECONDS = 1.5  # for which the question that follows a tap ignores another


def ask_about_throw(kiosk: KioskState) -> Page:
    seen = kiosk.table.throw_in_question
    if not (seen and turn.awaits_a_person(kiosk)):
        return turn.turn(kiosk)
    has_right_count = turn.has_right_count(kiosk, _faces_seen(kiosk))
    if kiosk.flaw or seen.throw.verdict is Verdict.UNSEEN or has_right_count:
        return _about_the_dice(kiosk)
    no = Action(_("No"), to=_about_the_dice)
    return turn_order.neighbours_throw(kiosk, seen, no) or _about_the_dice(kiosk)


def _about_the_dice(kiosk: KioskState) -> Page:
    state, faces, seen = kiosk.match.state, _faces_seen(kiosk), kiosk.pending.seen
    name, wanted = state.setup.names[state.turn], rules.dice_wanted(state)
    is_unseen = seen and seen.throw.verdict is Verdict.UNSEEN
    tap = Action(_("Other ways to go on"), to=other_options)
    if turn.is_legal(kiosk, faces):
        tap = replace(_score(kiosk, faces), label=_("Count it"), guard=READING_SECONDS)
    if kiosk.flaw and len(faces) != wanted:  # the count means nothing, so do not blame the thrower
        title, detail = flaw_title(kiosk.flaw), _("{name}, I cannot count your dice.", name=name)
    elif is_unseen and len(faces) != wanted:
        return _offer_to_enter(kiosk, name, tap)
    elif len(faces) < wanted:
        title = _("I see {seen} of {wanted}", seen=len(faces), wanted=wanted)
        detail = ngettext(
            "{name}, throw the missing die.",
            "{name}, throw the missing dice.",
            wanted - len(faces),
            name=name,
        )
    elif len(faces) > wanted:
        title = _("Too many dice")
        detail = ngettext(
            "{name}, pick them all up and throw {count} die.",
            "{name}, pick them all up and throw {count} dice.",
            wanted,
            name=name,
        )
    elif objection := turn.objection(kiosk, faces):
        title, detail = _("Those dice do not fit"), objection
    elif is_unseen or (seen and seen.throw.sure):
        return _offer(kiosk, name, tap)
    else:
        is_cocked = seen and seen.throw.verdict is Verdict.COCKED
        title = _("A die is leaning") if is_cocked else _("Is this right?")
        detail = _("{name}, throw the marked die again, or tap if these are the faces.", name=name)
    hold = Action(_("Change a die"), to=other_options) if tap.commands else None
    # Dice that come one at a time are too few for a moment, which must not make the screen jump.
    picture = replace(_picture(kiosk, faces), lit=_doubted(kiosk))
    scene = picture if len(faces) == wanted else table_scene.table_scene_of(kiosk)
    headline = Headline(title, detail, is_question=True)
    return Page(headline, scene, tap=tap, hold=hold, timeout=None, lifetime=PageLifetime.TURN)


def _offer(kiosk: KioskState, name: str, tap: Action) -> Page:
    """Mostly the dice are only being passed on, so the table stays in view."""
    detail = _("Tap to count it for {name}, or pick the dice up and throw them.", name=name)
    headline, faces = Headline(_("Was that a throw?"), detail, is_question=True), _faces_seen(kiosk)
    page = Page(
        replace(headline, faces=faces),
        table_scene.table_scene_of(kiosk),
        tap=tap,
        timeout=None,
        lifetime=PageLifetime.TURN,
        wants_press=False,
    )
    if (doubted := _doubted(kiosk)) is None:
        return page
    picture = replace(_picture(kiosk, faces), lit=doubted)
    hold = Action(_("Change a die"), to=other_options)
    return replace(page, headline=headline, scene=picture, hold=hold)


def _offer_to_enter(kiosk: KioskState, name: str, tap: Action) -> Page:
    """Too many or too few dice have appeared, so only the guests can say which were thrown."""
    detail = ngettext(
        "{name}, tap to enter it, or else throw {count} die.",
        "{name}, tap to enter it, or else throw {count} dice.",
        rules.dice_wanted(kiosk.match.state),
        name=name,
    )
    return Page(
        Headline(_("Was that a throw?"), detail, is_question=True),
        table_scene.table_scene_of(kiosk),
        tap=tap if kiosk.settings.child_lock else Action(_("Enter a throw"), to=enter_faces),
        timeout=None,
        lifetime=PageLifetime.TURN,
        wants_press=False,
    )


def offer_cup(kiosk: KioskState) -> Page:
    detail = _("Then I will score dice as soon as they are uncovered, with no tap.")
    yes = Action(
        _("Yes, we use a cup"),
        (ChangeSettings(replace(kiosk.settings, cup=True)),),
        close=ALL,
        guard=CUP_SECONDS,
    )
    return Page(
        Headline(_("Do you use a dice cup?"), detail, is_question=True),
        table_scene.table_scene_of(kiosk),
        tap=yes,
        hold=Action(_("No"), (DeclineCup(),), close=ALL),
        timeout=Timeout(12.0),
    )


def other_options(kiosk: KioskState) -> Page:
    throw_again = (Dismiss(), UpdateTurn(replace(kiosk.pending, seen=None)))
    adults = Viewer.HOST if kiosk.settings.child_lock else ANYONE
    menu = (
        go_back(),
        Action(_("Change a die"), to=enter_faces, close=1, viewers=adults),
        Action(_("Don’t count it"), throw_again, close=ALL, viewers=adults),
        replace(turn.roll_virtually(kiosk), label=_("Roll on screen"), viewers=adults),
        replace(rolls.open_history(), close=ALL, viewers=adults & ~Viewer.GUEST),
    )
    scene = _picture(kiosk, _faces_seen(kiosk))
    return Page(Headline(_("What now?")), scene, menu, cursor=1, lifetime=PageLifetime.TURN)


def enter_faces(kiosk: KioskState, faces: tuple[str, ...] | None = None) -> Page:
    """The guests say what the dice show, starting from what was read."""
    seen = _faces_seen(kiosk)
    faces = faces or first_guess(kiosk, kiosk.match.state, seen)
    scene = _picture(kiosk, faces)
    dice = dice_rows(scene, face_choices(kiosk, seen), route(enter_faces))
    if UNKNOWN in faces:
        menu, cursor = (*dice, go_back()), faces.index(UNKNOWN)
    else:
        doubted = _doubted(kiosk)
        menu = (*dice, replace(_score(kiosk, faces), label=_("Count it")), go_back())
        cursor = doubted if faces == seen and doubted is not None else len(faces)
    return Page(
        Headline(_("What do the dice show?")), scene, menu, cursor, lifetime=PageLifetime.TURN
    )


def _score(kiosk: KioskState, faces: tuple[str, ...]) -> Action:
    return turn.accept_faces(kiosk, faces, kiosk.pending.seen)


def _doubted(kiosk: KioskState) -> int | None:
    dice = kiosk.pending.seen.throw.dice if kiosk.pending.seen else ()
    return next((place for place, die in enumerate(dice) if die.doubt), None)


def _faces_seen(kiosk: KioskState) -> tuple[str, ...]:
    return kiosk.pending.seen.faces if kiosk.pending.seen else ()


def _picture(kiosk: KioskState, faces: tuple[str, ...]) -> CameraScene:
    seen = kiosk.pending.seen
    advice = camera.advice_on_view(kiosk) if seen else ""  # often the cause of the doubt
    return CameraScene(seen, faces=faces, caption=advice, alarming=True)
