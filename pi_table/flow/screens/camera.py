"""Setting the camera up, with its live picture."""

from dataclasses import replace

from pi_table.camera.messages import TrayIsEmpty
from pi_table.flow.commands import Configure
from pi_table.flow.page import ALL, PATIENT, Action, Page, Throws, cancel, go_back
from pi_table.flow.scenes import Headline, Picture
from pi_table.flow.screens import dice
from pi_table.flow.state import KioskState
from pi_table.wording import say, say_count
from pi_table.wording.throws import flaw_advice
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
        say("Aim the camera"), say("It should look straight down, and see the whole tray.")
    )
    return Page(
        headline,
        live_view(kiosk),
        tap=Action(say("It does"), to=_corners),
        hold=Action(say("Skip the set-up"), (_keep(kiosk, _region_now(kiosk)),), close=ALL),
        timeout=None,
        throws=Throws.IGNORED,
        whole_picture=True,
    )


def aim(kiosk: KioskState) -> Page:
    return replace(welcome(kiosk), hold=go_back(), timeout=PATIENT)


def _corners(kiosk: KioskState) -> Page:
    """The host shows where the tray is with dice, which needs no pointer."""
    marks = tuple(_patch(die, seen.frame_size) for seen in kiosk.shown for die in seen.throw.dice)
    region = _tray(marks)
    tap = Action(
        say("That is the tray") if region else say("Use the whole picture"),
        (_keep(kiosk, region or Region()),),
        _empty_tray,
        close=1,
    )
    detail = say("Put a die in each of two opposite corners. Whatever is outside will be ignored.")
    return Page(
        Headline(say("Show me the tray"), detail),
        replace(live_view(kiosk), region=region or (marks[-1] if marks else None)),
        tap=tap,
        hold=Action(say("Start again"), to=_corners, close=1) if marks else cancel(),
        timeout=PATIENT,
        throws=Throws.SHOWN,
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
            say("Empty the tray"), say("Take the dice and your hands out, so that I can learn it.")
        ),
        live_view(kiosk),
        tap=Action(say("It is empty"), (TrayIsEmpty(),), trial_throw, close=1, guard=0),
        hold=cancel(),
        timeout=PATIENT,
        throws=Throws.IGNORED,
    )


def trial_throw(kiosk: KioskState) -> Page:
    scene, seen = live_view(kiosk), kiosk.shown[-1] if kiosk.shown else None
    if seen is None:
        headline = Headline(say("Throw some dice"), say("A test. It does not count."))
    else:
        title = say_count("I read {count} die", "I read {count} dice", len(seen.faces))
        title = title if seen.throw.sure else say("I am not sure of these")
        headline = Headline(title, say("Throw again as often as you like."))
        scene = replace(scene, seen=seen, faces=seen.faces)
    return Page(
        headline,
        scene,
        tap=Action(say("That is right") if seen else say("Done"), close=ALL, guard=0),
        hold=Action(say("Other dice"), to=dice.dice_menu, close=ALL),
        timeout=PATIENT,
        throws=Throws.SHOWN,
    )


def live_view(kiosk: KioskState) -> Picture:
    if not kiosk.has_camera:
        return Picture(caption=kiosk.camera.why, alarming=True)
    advice = advice_on_view(kiosk)
    return Picture(caption=advice or say("The picture is good."), alarming=bool(advice))


def advice_on_view(kiosk: KioskState) -> str:
    flaws = filter(None, (kiosk.camera.flaw, *kiosk.camera.advice))
    return next(map(flaw_advice, flaws), "")


def _region_now(kiosk: KioskState) -> Region:
    return kiosk.settings.region_for(kiosk.camera.name)


def _keep(kiosk: KioskState, region: Region) -> Configure:
    return Configure({"region": region, "region_camera": kiosk.camera.name})
