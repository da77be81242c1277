"""Changing the seats of the next game, and guests who come or go while one is on."""

from dataclasses import replace

from pi_table.events import GuestHidden, Left, Returned
from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.i18n.games import game_words
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, Screen, go_back, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens import money, names
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan, table_scene_of


def plan_row(kiosk: KioskState, label: str, draft: NextGame, seat: int | None = None) -> Action:
    """A row that shows, while it is lit, the table that choosing it would give."""
    return Action(label, (PlanNextGame(draft),), close=1, scene=seating_plan(kiosk, seat, draft))


def objection(kiosk: KioskState) -> str | None:
    """Why the next game cannot start, if it cannot."""
    draft = kiosk.draft
    if len(draft.players) < FEWEST_PLAYERS:
        return _("A game needs at least {count} players.", count=FEWEST_PLAYERS)
    if not draft.rules.seats_computers and any(each.computer for each in draft.players):
        return _("{game} cannot have computer players.", game=game_words()[draft.game].title)
    return None


def players(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu = [go_back()]
    if len(draft.players) < MOST_PLAYERS:
        menu.append(Action(_("Add a player"), to=_newcomer))
    menu += [
        Action(
            player.name,
            to=route(_seat, seat=seat),
            value=_("computer") if player.computer else "",
            scene=seating_plan(kiosk, lit=seat),
        )
        for seat, player in enumerate(draft.players)
    ]
    if kiosk.table.roster.guests:
        about = _("Hide a guest from the lists, or show them again.")
        menu.append(Action(_("The regulars"), to=_regulars, help=about))
    headline = Headline(
        _("Players"), objection(kiosk) or _("Choose a seat to name it or take it away.")
    )
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT)


def arrivals_and_departures(kiosk: KioskState) -> Page:
    match, scene = kiosk.match, table_scene_of(kiosk)
    menu = [go_back()]
    if len(kiosk.draft.players) < MOST_PLAYERS:
        about = _("They join the next game.")
        menu.append(Action(_("Someone arrives"), to=_newcomer, help=about))
    for seat, player in enumerate(match.setup.players):
        if not player.computer:
            row = returns(kiosk, seat) if seat in match.away else leaves(kiosk, seat)
            lit = replace(scene, lit=seat, next_up=None)
            menu.append(replace(row, label=player.name, close=ALL, scene=lit))
    menu += [
        Action(
            player.name,
            (PlanNextGame(kiosk.draft.without(player.guest)),),
            close=ALL,
            value=_("waiting"),
            help=_("Choose this if they will not join the next game after all."),
        )
        for player in kiosk.waiting
    ]
    return Page(Headline(_("Who comes or goes?")), scene, tuple(menu), stays_open=True)


def leaves(kiosk: KioskState, seat: int) -> Action:
    player = kiosk.match.setup.players[seat]
    next_game = (
        (PlanNextGame(kiosk.draft.without(player.guest)),) if kiosk.table.changed_draft else ()
    )
    return Action(
        commands=(Left(seat), *next_game),
        to=_farewell(kiosk, player),
        value=_("leaves"),
        help=_("The computer rolls for them until this game ends."),
    )


def returns(kiosk: KioskState, seat: int) -> Action:
    """They take their old place in the next game too."""
    draft, seated = kiosk.draft, kiosk.match.setup.players
    is_missing = draft.seat_of(seated[seat].guest) is None and len(draft.players) < MOST_PLAYERS
    if not (kiosk.table.changed_draft and is_missing):
        return Action(commands=(Returned(seat),), value=_("is back"))
    before = (draft.seat_of(each.guest) for each in reversed(seated[:seat]))
    place = next((each + 1 for each in before if each is not None), 0)
    next_game = PlanNextGame(draft.with_new_seat(place, seated[seat]))
    return Action(commands=(Returned(seat), next_game), value=_("is back"))


def _farewell(kiosk: KioskState, player: Player) -> Screen | None:
    """Whoever leaves is told where they stand, if there is money in it."""
    has_money = kiosk.table.evening.owed[player.guest] or money.at_stake(kiosk, player.guest)
    return route(money.account, guest=player.guest) if has_money else None


def _newcomer(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu, stranger = [go_back()], kiosk.table.resolver.nameless(draft.players)
    for seat in range(1, len(draft.players) + 1) if draft.players else [0]:
        label = _("Left of {name}", name=draft.names[seat - 1]) if seat else _("The first seat")
        row = plan_row(kiosk, label, draft.with_new_seat(seat, stranger), seat)
        menu.append(replace(row, to=route(names.who_sits_here, seat=seat)))
    headline = Headline(
        _("Where do they sit?"), _("They join the next game.") if kiosk.in_play else ""
    )
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT, stays_open=True)


def _seat(kiosk: KioskState, seat: int) -> Page:
    draft = kiosk.draft
    player = draft.players[seat]
    switched = draft.with_player(seat, replace(player, computer=not player.computer))
    is_nameless = kiosk.table.roster.is_nameless(player)
    menu: tuple[Action, ...] = (
        go_back(),
        Action(
            _("Name"),
            to=route(names.who_sits_here if is_nameless else names.spell, seat=seat),
            close=1,
            value=player.name,
            help=_("Their games and money stay with them."),
        ),
        Action(
            _("Take this seat away"),
            (PlanNextGame(draft.without(player.guest)),),
            _farewell(kiosk, player),
            close=1,
        ),
        Action(
            _("Played by"),
            (PlanNextGame(switched),),
            value=_("computer") if player.computer else _("a guest"),
        ),
    )
    if not is_nameless:
        said = kiosk.table.roster.say_as(player.guest)
        about = _("A spelling that the caller says properly.")
        to = route(names.say_it_like, seat=seat)
        menu += (Action(_("Say it like"), to=to, value=said, help=about),)
    return Page(Headline(player.name), seating_plan(kiosk, seat), menu, 1, timeout=LONG_TIMEOUT)


def _regulars(kiosk: KioskState) -> Page:
    roster = kiosk.table.roster
    rows = (
        Action(
            guest.name,
            (GuestHidden(guest.id, not guest.hidden),),
            value=_("hidden") if guest.hidden else "",
        )
        for guest in roster.guests
    )
    detail = _("Choose one to hide them from the lists, or to show them again. Their games stay.")
    headline = Headline(_("The regulars"), detail)
    return Page(headline, seating_plan(kiosk), (go_back(), *rows), timeout=LONG_TIMEOUT)
