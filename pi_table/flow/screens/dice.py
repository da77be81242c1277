"""Choosing the dice that the camera reads, and looking after the sets that it knows."""

from pi_table.camera.messages import Forget
from pi_table.dice_sets import NAME, KnownSet
from pi_table.flow.commands import Adjust, Configure, DeleteDice, RenameDice
from pi_table.flow.page import PATIENT, Action, Page, confirm, go_back, route
from pi_table.flow.scenes import Headline
from pi_table.flow.screens import camera, choices, teaching
from pi_table.flow.state import KioskState
from pi_table.wording import say
from pi_table.wording.games import on_or_off

_USUAL_PIPS = ((4, 5, 6), (1, 2, 3), (5, 4, 6), (1, 5, 3), (1, 3, 2), (3, 4, 5))


def dice_menu(kiosk: KioskState) -> Page:
    settings, menu = kiosk.settings, [go_back()]
    if kiosk.has_camera:
        dice = say("virtual dice") if kiosk.virtual_only else say("real dice")
        switch = Adjust({"virtual_only": not kiosk.virtual_only})
        menu += [
            Action(say("Play with"), (switch,), value=dice),
            Action(say("Our dice"), to=_choose_set, value=title(settings.dice)),
            Action(
                say("Dice cup"),
                (Configure({"cup": not settings.cup}),),
                value=on_or_off(settings.cup),
                help=say("Scores dice as soon as they are uncovered, or set down."),
            ),
            Action(say("Test throw"), to=camera.trial_throw),
            Action(say("Teach other dice"), to=teaching.which_faces),
            Action(say("Set up the camera"), to=camera.aim),
        ]
    if _changeable(kiosk):
        about = say("Rename or delete taught dice, or forget what was learnt in play.")
        menu.append(Action(say("Taught and learnt"), to=_changeable_sets, help=about))
    menu.append(Action(say("Pips for L, C, R"), to=_pips, value=_spelt(settings.pips)))
    detail = (
        "" if kiosk.has_camera else say("There is no camera, so the button rolls virtual dice.")
    )
    headline = Headline(say("Dice and camera"), detail)
    return Page(headline, camera.live_view(kiosk), tuple(menu), timeout=PATIENT)


def _choose_set(kiosk: KioskState) -> Page:
    names = [each.name for each in kiosk.dice_sets]
    rows = {name.lower(): Action(title(name), (Configure({"dice": name}),)) for name in names}
    headline = Headline(say("What do they show?"))
    return choices.pick_one(headline, camera.live_view(kiosk), rows, kiosk.settings.dice.lower())


def _changeable(kiosk: KioskState) -> list[KnownSet]:
    return [each for each in kiosk.dice_sets if each.is_taught or each.has_learnt]


def _changeable_sets(kiosk: KioskState) -> Page:
    rows = (Action(title(each.name), to=route(_one_set, known=each)) for each in _changeable(kiosk))
    return Page(Headline(say("Which dice?")), camera.live_view(kiosk), (go_back(), *rows))


def _one_set(kiosk: KioskState, known: KnownSet) -> Page:
    name, scene, menu = known.name, camera.live_view(kiosk), [go_back()]
    if known.has_learnt:
        detail = say("The faces that were confirmed or corrected in play no longer count.")
        yes = Action(say("Yes, forget"), (Forget(name),), close=3)
        ask = confirm(say("Forget it all?"), detail, scene, yes)
        menu.append(Action(say("Forget what it learnt"), to=ask))
    if known.is_taught:
        detail = say("These dice would have to be taught again.")
        yes = Action(say("Yes, delete"), (DeleteDice(name),), close=3)
        ask = confirm(say("Delete {name}?", name=name), detail, scene, yes)
        menu += [Action(say("Rename"), to=route(_rename, name=name)), Action(say("Delete"), to=ask)]
    return Page(Headline(title(name)), scene, tuple(menu))


def _rename(kiosk: KioskState, name: str) -> Page:
    """The button alone can choose from a few names."""
    typed = kiosk.typed.strip().replace(" ", "-")
    offered = say("white black red blue green yellow wooden big small old new").split()
    taken = {each.name.lower() for each in kiosk.dice_sets if each.name != name}
    rows = [
        Action(each, (RenameDice(name, each),), close=3)
        for each in ([typed] if typed else offered)
        if NAME.fullmatch(each) and each.lower() not in taken
    ]
    detail = (
        say("Choose a name, or type one.")
        if rows
        else say("Type a free name, in A to Z and digits.")
    )
    keep = Action(say("Keep {name}", name=name), close=1)
    return Page(
        Headline(f"{kiosk.typed}_" if typed else say("What are they called?"), detail),
        camera.live_view(kiosk),
        (*rows, keep) if typed else (keep, *rows),
        timeout=PATIENT,
        takes_text=True,
    )


def _pips(kiosk: KioskState) -> Page:
    mappings = (*_USUAL_PIPS, kiosk.settings.pips)
    rows = {each: Action(_spelt(each), (Configure({"pips": each}),)) for each in mappings}
    detail = say("For ordinary dice, from the next game on.")
    headline = Headline(say("Pips for L, C and R"), detail)
    return choices.pick_one(headline, camera.live_view(kiosk), rows, kiosk.settings.pips)


def _spelt(pips: tuple[int, ...]) -> str:
    return ", ".join(map(str, pips))


def title(name: str) -> str:
    built_in = {
        "lcr": say("Letters"),
        "words": say("Words"),
        "wild": say("Letters with a wild"),
        "pips": say("Pips"),
    }
    return built_in.get(name, name)
