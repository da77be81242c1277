"""Choosing the next game and its options, and starting it."""

from dataclasses import replace

from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.i18n import _
from pi_table.i18n.games import game_words, option_value, option_words
from pi_table.table.commands import PlanNextGame, StartGame
from pi_table.table.seating import default_draft
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, confirm, go_back, pick_one, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens.players import objection, plan_row, players
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan


def start(kiosk: KioskState, label: str) -> Action:
    """Starts the next game, or leads to whatever stands in its way."""
    draft = kiosk.draft
    if reason := objection(kiosk):
        return Action(_("Change the players"), to=players, help=reason)
    begin = StartGame(
        replace(draft, adults=draft.needs_adults).setup(kiosk.table.match, kiosk.settings)
    )
    if draft.adults or not draft.needs_adults:
        return Action(label, (begin,), close=ALL, guard=0)
    detail = _("This game has drinking in it. Any drink will do, and anyone may stop.")
    yes = Action(_("Yes, all adults"), (begin,), close=ALL)
    ask = confirm(_("Is every player an adult?"), detail, seating_plan, yes)
    return Action(label, to=ask, guard=0)


def game_and_options(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    title, about = game_words()[draft.game]
    menu = [go_back(), Action(_("Game"), to=_games, value=title, help=about)]
    for option in draft.rules.options:
        value = draft.value(option)
        if option.adults and not (kiosk.settings.adult_games or value):
            continue
        title, about = option_words()[option.key]
        row = Action(title, value=option_value(option, value, kiosk.settings.currency), help=about)
        if option.is_switch:
            menu.append(
                replace(row, commands=(PlanNextGame(draft.with_option(option.key, 1 - value)),))
            )
        else:
            menu.append(replace(row, to=route(_values, key=option.key)))
    menu.append(start(kiosk, _("Start the game")))
    return Page(
        Headline(_("Game and stakes")), seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT
    )


def _games(kiosk: KioskState) -> Page:
    names = [game.name for game in GAMES if kiosk.settings.adult_games or not game.for_adults]
    rows = {
        name: plan_row(kiosk, game_words()[name].title, replace(kiosk.draft, game=name))
        for name in names
    }
    return pick_one(Headline(_("Which game?")), seating_plan(kiosk), rows, kiosk.draft.game)


def _values(kiosk: KioskState, key: str) -> Page:
    draft, option, currency = kiosk.draft, OPTIONS[key], kiosk.settings.currency
    values = sorted(
        {*option.menu, draft.value(option), default_draft(kiosk.settings).value(option)}
    )
    rows = {
        n: plan_row(kiosk, option_value(option, n, currency), draft.with_option(key, n))
        for n in values
    }
    return pick_one(Headline(*option_words()[key]), seating_plan(kiosk), rows, draft.value(option))
