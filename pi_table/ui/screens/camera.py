"""Setting the camera up, choosing the dice that it reads, and teaching it new ones."""

from dataclasses import replace
from itertools import count

from pi_table.camera.messages import Capture, Forget, TrayIsEmpty
from pi_table.dice_sets import NAME, KnownSet
from pi_table.game.dice import PIPS, PLAIN_DIE, WILD_DIE
from pi_table.i18n import _, ngettext, retranslated
from pi_table.i18n.games import face_name
from pi_table.i18n.rolls import flaw_advice
from pi_table.settings.schema import Menu, dice_set_title
from pi_table.ui.commands import (
    ChangeSettings,
    DeleteDice,
    RenameDice,
    SetTeaching,
    UseVirtualDice,
)
from pi_table.ui.page import (
    ALL,
    LONG_TIMEOUT,
    Action,
    Page,
    ThrowHandling,
    Viewer,
    cancel,
    confirm,
    go_back,
    route,
)
from pi_table.ui.scenes import CameraScene, Headline
from pi_table.ui.screens import camera_check, settings
from pi_table.ui.state import KioskState, TeachingProgress
from vision.results import Die, Region

# The region reaches this many die widths beyond the corner dice, to take in a die on the wall.
_MARGIN_DICE = 1.2
_SMALLEST_TRAY_DICE = 5.0  # die widths; corner dice closer than this are not in the corners


def is_new(kiosk: KioskState) -> bool:
    known = kiosk.settings.region_camera.lower() == kiosk.camera.name.lower()
    return kiosk.reads_dice and not (known or kiosk.skips_set_up)


def welcome(kiosk: KioskState) -> Page:
    """The first step: aim."""
    headline = Headline(
        _("Aim the camera"), _("It should look straight down, and see the whole tray.")
    )
    return Page(
        headline,
        live_view(kiosk),
        tap=Action(_("It does"), to=_corners),
        hold=Action(_("Skip the set-up"), (_save_region(kiosk, _region_now(kiosk)),), close=ALL),
        timeout=None,
        throws=ThrowHandling.IGNORED,
        whole_picture=True,
    )


def aim(kiosk: KioskState) -> Page:
    return replace(welcome(kiosk), hold=go_back(), timeout=LONG_TIMEOUT)


def _corners(kiosk: KioskState) -> Page:
    """The host shows where the tray is with dice, which needs no pointer."""
    marks = tuple(
        _patch(die, seen.frame_size) for seen in kiosk.test_throws for die in seen.throw.dice
    )
    region = _tray(marks)
    tap = Action(
        _("That is the tray") if region else _("Use the whole picture"),
        (_save_region(kiosk, region or Region()),),
        _empty_tray,
        close=1,
    )
    detail = _("Put a die in each of two opposite corners. Whatever is outside will be ignored.")
    return Page(
        Headline(_("Show me the tray"), detail),
        replace(live_view(kiosk), region=region or (marks[-1] if marks else None)),
        tap=tap,
        hold=Action(_("Start again"), to=_corners, close=1) if marks else cancel(),
        timeout=LONG_TIMEOUT,
        throws=ThrowHandling.SHOWN,
        whole_picture=True,
    )


def _patch(die: Die, frame_size: tuple[int, int]) -> Region:
    x, y = float(die.x / frame_size[0]), float(die.y / frame_size[1])
    across, down = (float(_MARGIN_DICE * die.size / span) for span in frame_size)
    return Region(x - across, y - down, x + across, y + down)


def _tray(marks: tuple[Region, ...]) -> Region | None:
    """The smallest region that holds all the marks, once they are far enough apart."""
    if not marks:
        return None
    left, top = min(each.left for each in marks), min(each.top for each in marks)
    right, bottom = max(each.right for each in marks), max(each.bottom for each in marks)
    least = _SMALLEST_TRAY_DICE / (2 * _MARGIN_DICE)
    first = marks[0]
    if right - left < least * (first.right - first.left):
        return None
    if bottom - top < least * (first.bottom - first.top):
        return None
    return Region(max(0.0, left), max(0.0, top), min(1.0, right), min(1.0, bottom))


def _empty_tray(kiosk: KioskState) -> Page:
    return Page(
        Headline(
            _("Empty the tray"), _("Take the dice and your hands out, so that I can learn it.")
        ),
        live_view(kiosk),
        tap=Action(_("It is empty"), (TrayIsEmpty(),), trial_throw, close=1, guard=0),
        hold=cancel(),
        timeout=LONG_TIMEOUT,
        throws=ThrowHandling.IGNORED,
    )


def trial_throw(kiosk: KioskState) -> Page:
    scene, seen = live_view(kiosk), kiosk.test_throws[-1] if kiosk.test_throws else None
    if seen is None:
        detail = _("It does not count. If nothing happens, I cannot see them: try another cloth.")
        headline = Headline(_("Throw some dice"), detail)
    else:
        title = ngettext("I read {count} die", "I read {count} dice", len(seen.faces))
        title = title if seen.throw.sure else _("I am not sure of these")
        headline = Headline(title, _("Throw again as often as you like."))
        scene = replace(scene, seen=seen, faces=seen.faces)
    return Page(
        headline,
        scene,
        tap=Action(_("That is right") if seen else _("Done"), close=ALL, guard=0),
        hold=Action(_("Other dice"), to=dice_menu, close=ALL),
        timeout=LONG_TIMEOUT,
        throws=ThrowHandling.SHOWN,
    )


def live_view(kiosk: KioskState) -> CameraScene:
    if not kiosk.has_camera:
        return CameraScene(caption=retranslated(kiosk.camera.why), alarming=True)
    advice = advice_on_view(kiosk)
    return CameraScene(caption=advice or _("The picture is good."), alarming=bool(advice))


def advice_on_view(kiosk: KioskState) -> str:
    flaws = filter(None, (kiosk.camera.flaw, *kiosk.camera.advice))
    return next(map(flaw_advice, flaws), "")


def _region_now(kiosk: KioskState) -> Region:
    return kiosk.settings.region_for(kiosk.camera.name)


def _save_region(kiosk: KioskState, region: Region) -> ChangeSettings:
    return ChangeSettings(replace(kiosk.settings, region=region, region_camera=kiosk.camera.name))


def dice_menu(kiosk: KioskState) -> Page:
    menu = [go_back()]
    if kiosk.has_camera:
        dice = _("virtual dice") if kiosk.virtual_only else _("real dice")
        menu += [
            Action(_("Play with"), (UseVirtualDice(not kiosk.virtual_only),), value=dice),
            Action(_("Test throw"), to=trial_throw),
            camera_check.opener(),
            Action(_("Teach other dice"), to=which_faces),
            Action(_("Set up the camera"), to=aim),
            Action(_("Aim the camera"), to=_live_picture, viewers=Viewer.HOST),
        ]
    menu[2:2] = settings.setting_rows(kiosk, Menu.DICE)
    if _changeable(kiosk):
        about = _("Rename or delete taught dice, or forget what was learnt in play.")
        menu.append(Action(_("Taught and learnt"), to=_changeable_sets, help=about))
    detail = "" if kiosk.has_camera else _("There is no camera, so the button rolls virtual dice.")
    headline = Headline(_("Dice and camera"), detail)
    return Page(headline, live_view(kiosk), tuple(menu), timeout=LONG_TIMEOUT)


def _live_picture(kiosk: KioskState) -> Page:
    """For a host who stands at the camera with a phone, while the game goes on."""
    return Page(welcome(kiosk).headline, live_view(kiosk), (go_back(),))


def _changeable(kiosk: KioskState) -> list[KnownSet]:
    return [each for each in kiosk.dice_sets if each.is_taught or each.has_learnt]


def _changeable_sets(kiosk: KioskState) -> Page:
    rows = (
        Action(dice_set_title(each.name), to=route(_one_set, known=each))
        for each in _changeable(kiosk)
    )
    return Page(Headline(_("Which dice?")), live_view(kiosk), (go_back(), *rows))


def _one_set(kiosk: KioskState, known: KnownSet) -> Page:
    name, scene, menu = known.name, live_view(kiosk), [go_back()]
    if known.has_learnt:
        detail = _("The faces that were confirmed or corrected in play no longer count.")
        yes = Action(_("Yes, forget"), (Forget(name),), close=3)
        ask = confirm(_("Forget it all?"), detail, scene, yes)
        menu.append(Action(_("Forget what it learnt"), to=ask))
    if known.is_taught:
        detail = _("These dice would have to be taught again.")
        yes = Action(_("Yes, delete"), (DeleteDice(name),), close=3)
        ask = confirm(_("Delete {name}?", name=name), detail, scene, yes)
        menu += [Action(_("Rename"), to=route(_rename, name=name)), Action(_("Delete"), to=ask)]
    return Page(Headline(dice_set_title(name)), scene, tuple(menu))


def _rename(kiosk: KioskState, name: str) -> Page:
    """The button alone can choose from a few names."""
    typed = kiosk.typed.strip().replace(" ", "-")
    offered = _("white black red blue green yellow wooden big small old new").split()
    taken = {each.name.lower() for each in kiosk.dice_sets if each.name != name}
    rows = [
        Action(each, (RenameDice(name, each),), close=3)
        for each in ([typed] if typed else offered)
        if NAME.fullmatch(each) and each.lower() not in taken
    ]
    detail = (
        _("Choose a name, or type one.") if rows else _("Type a free name, in A to Z and digits.")
    )
    keep = Action(_("Keep {name}", name=name), close=1)
    return Page(
        Headline(f"{kiosk.typed}_" if typed else _("What are they called?"), detail),
        live_view(kiosk),
        (*rows, keep) if typed else (keep, *rows),
        timeout=LONG_TIMEOUT,
        takes_text=True,
    )


def which_faces(kiosk: KioskState) -> Page:
    kinds = {
        _("L, C, R and dot"): PLAIN_DIE,
        _("Those, and a wild"): WILD_DIE,
        _("1 to 6"): PIPS,
    }
    menu, view = [go_back()], live_view(kiosk)
    for label, die in kinds.items():
        teaching = TeachingProgress(free_name(kiosk), tuple(dict.fromkeys(die)))
        scene = replace(view, faces=teaching.faces)
        menu.append(Action(label, (SetTeaching(teaching),), _teaching, close=1, scene=scene))
    detail = _("Any symbols will do, or a blank, if each means one thing.")
    headline = Headline(_("Which faces do they have?"), detail)
    return Page(
        headline, view, tuple(menu), cursor=1, timeout=LONG_TIMEOUT, throws=ThrowHandling.IGNORED
    )


def free_name(kiosk: KioskState) -> str:
    taken = {each.name.lower() for each in kiosk.dice_sets}
    return next(name for number in count(1) if (name := f"ours-{number}") not in taken)


def _teaching(kiosk: KioskState) -> Page:
    """The camera's answers move the lesson on, so a picture that it refuses moves nothing."""
    teaching = kiosk.teaching
    assert teaching
    if teaching.failure:
        page = _failed(teaching)
    else:
        page = (
            _step(kiosk, teaching) if teaching.step <= len(teaching.faces) else _waiting(teaching)
        )
    return replace(page, timeout=LONG_TIMEOUT, throws=ThrowHandling.IGNORED)


def _waiting(teaching: TeachingProgress) -> Page:
    headline = Headline(_("Learning your dice…"), _("This takes a few moments."))
    scene = CameraScene(faces=teaching.faces)
    return Page(headline, scene, hold=cancel(), wants_press=False)


def _step(kiosk: KioskState, teaching: TeachingProgress) -> Page:
    step, scene = teaching.step, replace(live_view(kiosk), faces=teaching.faces)
    if step:
        title = _("Show me {face}", face=face_name(teaching.faces[step - 1]))
        detail = _("Lay every die in the tray with that face up, apart, and take your hands out.")
        scene = replace(scene, lit=step - 1)
    else:
        title, detail = _("Empty the tray"), _("Take the dice and your hands out.")
    if teaching.saw_no_change:
        caption = _("I have seen this already. Turn the dice to the face that is lit.")
        scene = replace(scene, caption=caption, alarming=True)
    aside = _("{place} of {total}", place=step + 1, total=len(teaching.faces) + 1)
    return Page(
        Headline(title, detail, aside=aside),
        scene,
        tap=Action(_("Take the picture"), (Capture(step),), guard=0),
        hold=_go_to(teaching, step - 1, _("A step back")) if step else cancel(),
    )


def _failed(teaching: TeachingProgress) -> Page:
    again = replace(_go_to(teaching, 0, _("Try again")), guard=0)
    scene = CameraScene(caption=retranslated(teaching.failure), alarming=True)
    return Page(Headline(_("That did not work")), scene, tap=again, hold=cancel())


def _go_to(teaching: TeachingProgress, step: int, label: str) -> Action:
    return Action(label, (SetTeaching(TeachingProgress(teaching.name, teaching.faces, step)),))
