"""Choosing the next game and its options, and starting it."""

from dataclasses import replace

from pi_table.game import rules
from pi_table.game.base import STAKE
from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.game.state import Setup
from pi_table.i18n import _
from pi_table.i18n.games import Description, direction_name, game_words, option_value, option_words
from pi_table.i18n.money import smallest_coin
from pi_table.table.commands import PlanNextGame, StartGame
from pi_table.table.seating import NextGame, default_draft
from pi_table.ui.commands import AssumeStarter
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, confirm, go_back, pick_one, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens.players import objection, plan_row, players
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan


def start(kiosk: KioskState, label: str, asks_who_starts: bool = True) -> Action:
    """Starts the next game, or leads to the first thing that has still to be agreed."""
    draft = kiosk.draft
    if reason := objection(kiosk):
        return Action(_("Change the players"), to=players, help=reason)
    if draft.needs_adults and not draft.adults:
        detail = _("This game has drinking in it. Any drink will do, and anyone may stop.")
        yes = _agree(kiosk, _("Yes, all adults"), replace(draft, adults=True), asks_who_starts)
        return Action(
            label, to=confirm(_("Is every player an adult?"), detail, seating_plan, yes), guard=0
        )
    setup = draft.setup(kiosk.table.match, kiosk.settings)
    if setup.stake and draft.cash is None:
        return Action(label, to=route(_confirm_stake, asks_who_starts=asks_who_starts), guard=0)
    if asks_who_starts and sum(not each.computer for each in setup.players) > 1:
        return Action(label, to=_who_starts, guard=0)
    return Action(label, (StartGame(setup), AssumeStarter()), close=ALL, guard=0)


def setup_for_a_throw(kiosk: KioskState) -> Setup | None:
    """The next game, if nothing is left to ask. The first person in turn starts it."""
    if not (setup := _agreed_setup(kiosk)):
        return None
    *others, first = rules.start(setup).seats_after(setup.starter)
    people = (seat for seat in (first, *others) if not setup.players[seat].computer)
    return next((replace(setup, starter=seat) for seat in people), None)


def by_throw(kiosk: KioskState) -> Action | None:
    """Before the evening's first game, dice may only be being tried out."""
    match = kiosk.table.match
    return _start_by_throw(kiosk) if match and not match.ended_evening else None


def _agreed_setup(kiosk: KioskState) -> Setup | None:
    commands = () if kiosk.in_play else start(kiosk, "", asks_who_starts=False).commands
    return next((each.setup for each in commands if isinstance(each, StartGame)), None)


def _start_by_throw(kiosk: KioskState) -> Action | None:
    setup = setup_for_a_throw(kiosk) if kiosk.reads_dice else None
    return Action("", (StartGame(setup), AssumeStarter()), close=ALL) if setup else None


def _agree(kiosk: KioskState, label: str, draft: NextGame, asks_who_starts: bool) -> Action:
    """Changes the next game, and goes on to start it."""
    planned = replace(kiosk, table=replace(kiosk.table, changed_draft=draft))
    then = start(planned, label, asks_who_starts)
    return replace(then, commands=(PlanNextGame(draft), *then.commands), close=then.close or 1)


def _confirm_stake(kiosk: KioskState, asks_who_starts: bool) -> Page:
    """Once an evening, so that last week's stake is never played for by accident."""
    draft, setup = kiosk.draft, kiosk.draft.unchecked(kiosk.settings)
    menu = [
        replace(_agree(kiosk, label, replace(draft, cash=cash), asks_who_starts), help=about)
        for cash, (label, about) in _ways_to_pay().items()
    ]
    menu.append(_agree(kiosk, _("No money"), draft.with_option(STAKE.key, 0), asks_who_starts))
    menu += [Action(_("Another stake"), to=game_and_options, close=1), go_back()]
    stake = option_value(STAKE, setup.stake, setup.currency)
    headline = Headline(_("Play for {stake}?", stake=stake), is_question=True)
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT)


def _ways_to_pay() -> dict[bool, Description]:
    return {
        True: Description(
            _("Cash on the table"), _("The winner takes it, and nobody owes anything.")
        ),
        False: Description(_("Settle later"), _("The kiosk keeps track of who pays whom.")),
    }


def _who_starts(kiosk: KioskState) -> Page:
    if not (setup := _agreed_setup(kiosk)):  # a phone has changed the game meanwhile
        return game_and_options(kiosk)
    rows = (
        Action(
            name,
            (StartGame(replace(setup, starter=seat)),),
            close=ALL,
            scene=seating_plan(kiosk, seat),
        )
        for seat, name in enumerate(setup.names)
    )
    return Page(
        Headline(_("Who starts?"), is_question=True),
        seating_plan(kiosk),
        (*rows, _direction_row(kiosk), go_back()),
        setup.starter,
        timeout=LONG_TIMEOUT,
        on_throw=_start_by_throw(kiosk),
    )


def _direction_row(kiosk: KioskState) -> Action:
    draft, about = kiosk.draft, _("Changes the direction of play. L still passes to the left.")
    reverse = PlanNextGame(replace(draft, direction=-draft.direction))
    return Action(_("Turns go"), (reverse,), value=direction_name(draft.direction), help=about)


def game_and_options(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    title, about = game_words()[draft.game]
    menu = [go_back(), Action(_("Game"), to=_games, value=title, help=about)]
    for option in draft.rules.options:
        value = draft.unchecked(kiosk.settings).options[option.key]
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
    if draft.cash is not None and draft.unchecked(kiosk.settings).stake:
        way, other = _ways_to_pay()[draft.cash], PlanNextGame(replace(draft, cash=not draft.cash))
        menu.append(Action(way.title, (other,), help=way.about))
    menu += [_direction_row(kiosk), start(kiosk, _("Start the game"))]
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
    unit = smallest_coin(currency) if option is STAKE else 1
    now, usual = (
        d.unchecked(kiosk.settings).options[key]
        for d in (draft, replace(default_draft(kiosk.settings), game=draft.game))
    )
    values = sorted({*(unit * each for each in option.menu), now, usual})
    rows = {
        n: plan_row(kiosk, option_value(option, n, currency), draft.with_option(key, n))
        for n in values
    }
    return pick_one(Headline(*option_words()[key]), seating_plan(kiosk), rows, now)
