"""Setting the camera up, and choosing the dice that it reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pi_table.flow.commands import Configure, SetVirtualOnly
from pi_table.flow.inputs import Event
from pi_table.flow.page import ALL, BACK, CANCEL, PATIENT, Action, Page
from pi_table.flow.scenes import Headline
from pi_table.flow.screens import choices, teaching
from pi_table.flow.world import World
from pi_table.game.dice import dice_words
from pi_table.hardware.camera.messages import SetRegion, ThrowSeen
from vision.results import Die, Region

_BUILT_IN_DICE = {"lcr": "Letters", "words": "Words", "wild": "Letters with a wild", "pips": "Pips"}
_USUAL_PIPS = ((4, 5, 6), (1, 2, 3), (5, 4, 6), (1, 5, 3), (1, 3, 2), (3, 4, 5))
# The region reaches this many die widths beyond the corner dice, to take in a die on the wall.
_MARGIN_DICE = 1.2
_SMALLEST_TRAY_DICE = 5.0  # die widths; corner dice closer than this are not in the corners


def is_new(world: World) -> bool:
    known = world.settings.region_camera.lower() == world.camera.name.lower()
    return world.reads_dice and not (known or world.skips_set_up)


def welcome(world: World) -> Page:
    """The first step: aim."""
    headline = Headline("Aim the camera", "It should look straight down, and see the whole tray.")
    return Page(
        headline,
        teaching.live_view(world),
        tap=Action("It does", to=_corners),
        hold=Action("Skip the set-up", (_keep(world, _region_now(world)),), close=ALL),
        timeout=None,
    )


def _aim(world: World) -> Page:
    return replace(welcome(world), hold=BACK, timeout=PATIENT)


def _corners(world: World, marks: tuple[Region, ...] = ()) -> Page:
    """The host shows where the tray is with dice, which needs no pointer."""

    def landed(seen: ThrowSeen) -> Action:
        patches = tuple(_patch(die, seen.frame_size) for die in seen.throw.dice)
        return Action(to=partial(_corners, marks=marks + patches), close=1)

    region = _tray(marks)
    tap = Action(
        "That is the tray" if region else "Use the whole picture",
        (_keep(world, region or Region()),),
        _empty_tray,
        close=1,
    )
    detail = "Put a die in each of two opposite corners. Whatever is outside will be ignored."
    return Page(
        Headline("Show me the tray", detail),
        replace(teaching.live_view(world), region=region or (marks[-1] if marks else None)),
        tap=tap,
        hold=Action("Start again", to=_corners, close=1) if marks else CANCEL,
        timeout=PATIENT,
        expects=None,
        listen=_on_throw(landed),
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


def _empty_tray(world: World) -> Page:
    region = _region_now(world)
    return Page(
        Headline("Empty the tray", "Take the dice and your hands out, so that I can learn it."),
        replace(teaching.live_view(world), region=region),
        tap=Action("It is empty", (SetRegion(region),), trial_throw, close=1, guard=0),
        hold=CANCEL,
        timeout=PATIENT,
    )


def trial_throw(world: World, seen: ThrowSeen | None = None) -> Page:
    scene = replace(teaching.live_view(world), region=_region_now(world))
    if seen is None:
        headline = Headline("Throw some dice", "A test. It does not count.")
    else:
        dice = seen.throw.dice
        title = f"I read {dice_words(len(dice))}" if seen.throw.sure else "I am not sure of these"
        headline = Headline(title, "Throw again as often as you like.")
        scene = replace(scene, seen=seen, still=True, faces=tuple(die.face for die in dice))
    return Page(
        headline,
        scene,
        tap=Action("That is right" if seen else "Done", close=ALL, guard=0),
        hold=Action("Other dice", to=dice_menu, close=ALL),
        timeout=PATIENT,
        expects=None,
        listen=_on_throw(lambda new: Action(to=partial(trial_throw, seen=new), close=1)),
    )


def dice_menu(world: World) -> Page:
    settings = world.settings
    menu = [BACK]
    if world.has_camera:
        switch = SetVirtualOnly(not world.virtual_only)
        menu += [
            Action(
                "Play with", (switch,), value="virtual dice" if world.virtual_only else "real dice"
            ),
            Action(
                "Our dice", to=_dice_sets, value=_BUILT_IN_DICE.get(settings.dice, settings.dice)
            ),
            Action("Test throw", to=trial_throw),
            Action("Teach other dice", to=partial(teaching.which_faces, then=trial_throw)),
            Action("Set up the camera", to=_aim),
        ]
    menu.append(Action("Pips for L, C, R", to=_pips, value=_spelt(settings.pips)))
    detail = "" if world.has_camera else "There is no camera, so the button rolls virtual dice."
    scene = replace(teaching.live_view(world), region=_region_now(world))
    return Page(Headline("Dice and camera", detail), scene, tuple(menu), timeout=PATIENT)


def _dice_sets(world: World) -> Page:
    names = world.dice_sets or (world.settings.dice,)
    rows = [Action(_BUILT_IN_DICE.get(name, name), (Configure({"dice": name}),)) for name in names]
    chosen = [name.lower() == world.settings.dice.lower() for name in names]
    return choices.pick_one(Headline("What do they show?"), teaching.live_view(world), rows, chosen)


def _pips(world: World) -> Page:
    mappings = list(dict.fromkeys((*_USUAL_PIPS, world.settings.pips)))
    rows = [Action(_spelt(each), (Configure({"pips": each}),)) for each in mappings]
    chosen = [each == world.settings.pips for each in mappings]
    headline = Headline("Pips for L, C and R", "For ordinary dice, from the next game on.")
    return choices.pick_one(headline, teaching.live_view(world), rows, chosen)


def _spelt(pips: tuple[int, ...]) -> str:
    return ", ".join(map(str, pips))


def _on_throw(react: Callable[[ThrowSeen], Action]) -> Callable[[Event], Action | None]:
    return lambda event: react(event) if isinstance(event, ThrowSeen) and event.throw.dice else None


def _region_now(world: World) -> Region:
    return world.settings.region_for(world.camera.name)


def _keep(world: World, region: Region) -> Configure:
    return Configure({"region": region, "region_camera": world.camera.name})
