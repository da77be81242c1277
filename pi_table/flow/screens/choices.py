"""Choosing the game and its options, and the kiosk's own settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pi_table.flow.commands import Configure
from pi_table.flow.page import BACK, PATIENT, Action, Page, route
from pi_table.flow.scenes import Headline, Scene
from pi_table.flow.screens import lobby
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import seating_plan, tabletop, worded
from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.table.commands import Redraft
from pi_table.table.seating import house_draft

_VOLUMES = (20, 40, 70, 100)
_ROTATIONS = (0, 90, 180, 270)


def game_and_options(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu = [BACK, Action("Game", to=_games, value=draft.rules.title, help=draft.rules.blurb)]
    for option in draft.rules.options:
        value = draft.value(option)
        if option.adults and not (kiosk.settings.adult_games or value):
            continue
        row = Action(option.label, value=worded(kiosk, option, value), help=option.help)
        if option.is_switch:
            menu.append(replace(row, commands=(Redraft(draft.with_option(option.key, 1 - value)),)))
        else:
            menu.append(replace(row, to=route(_values, key=option.key)))
    menu.append(lobby.start(kiosk, "Start the game"))
    return Page(Headline("Game and stakes"), seating_plan(kiosk), tuple(menu), timeout=PATIENT)


def _games(kiosk: KioskState) -> Page:
    games = [game for game in GAMES if kiosk.settings.adult_games or not game.for_adults]
    drafts = [replace(kiosk.draft, game=game.name) for game in games]
    rows = [
        Action(each.rules.title, (Redraft(each),), scene=seating_plan(kiosk, draft=each))
        for each in drafts
    ]
    chosen = [each.game == kiosk.draft.game for each in drafts]
    return pick_one(Headline("Which game?"), seating_plan(kiosk), rows, chosen)


def _values(kiosk: KioskState, key: str) -> Page:
    draft, option = kiosk.draft, OPTIONS[key]
    values = sorted({*option.menu, draft.value(option), house_draft(kiosk.settings).value(option)})
    drafts = {value: draft.with_option(option.key, value) for value in values}
    rows = [
        Action(
            worded(kiosk, option, value), (Redraft(each),), scene=seating_plan(kiosk, None, each)
        )
        for value, each in drafts.items()
    ]
    chosen = [value == draft.value(option) for value in values]
    return pick_one(Headline(option.label, option.help), seating_plan(kiosk), rows, chosen)


def pick_one(
    headline: Headline, scene: Scene, rows: Sequence[Action], chosen: Sequence[bool]
) -> Page:
    """A menu that starts on the present value, and closes on any choice."""
    menu = tuple(
        replace(row, close=1, value="now" if is_chosen else row.value)
        for row, is_chosen in zip(rows, chosen, strict=True)
    )
    return Page(headline, scene, menu, cursor=chosen.index(True) if any(chosen) else 0)


def preferences(kiosk: KioskState) -> Page:
    settings = kiosk.settings

    def switch(label: str, key: str, about: str = "") -> Action:
        on = getattr(settings, key)
        changes: tuple[Configure | Redraft, ...] = (Configure({key: not on}),)
        if key == "adult_games" and on and kiosk.draft.needs_adults:
            changes += (Redraft(house_draft(settings, kiosk.draft.players)),)
        return Action(label, changes, value="On" if on else "Off", help=about)

    def several(label: str, key: str, values: tuple[int, ...], unit: str) -> Action:
        screen = route(_setting, label=label, key=key, values=values, unit=unit)
        return Action(label, to=screen, value=f"{getattr(settings, key)}{unit}")

    menu = (
        BACK,
        switch("Mute", "mute"),
        several("Volume", "volume", _VOLUMES, "%"),
        switch("Reduced motion", "reduced_motion", "No tumbling dice, flying chips or confetti."),
        switch("Live odds", "show_odds", "Each seat's chance to win, in games that have odds."),
        several("Rotation", "rotation", _ROTATIONS, "°"),
        switch("Adult games", "adult_games", "Offers the games and options with drinking."),
    )
    return Page(Headline("Settings"), tabletop(kiosk), menu)


def _setting(kiosk: KioskState, label: str, key: str, values: tuple[Any, ...], unit: str) -> Page:
    present = getattr(kiosk.settings, key)
    offered = sorted({*values, present})
    rows = [Action(f"{value}{unit}", (Configure({key: value}),)) for value in offered]
    return pick_one(Headline(label), tabletop(kiosk), rows, [each == present for each in offered])
