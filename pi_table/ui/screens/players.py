"""Changing the seats of the next game, and guests who come or go while one is on."""

from dataclasses import replace

from pi_table.events import Adjusted, Left, Returned
from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS
from pi_table.game.state import TO_THE_RIGHT, Adjustment, Player
from pi_table.i18n import _
from pi_table.i18n.games import game_words
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame
from pi_table.ui.commands import Command
from pi_table.ui.page import (
    ALL,
    LONG_TIMEOUT,
    Action,
    Page,
    PageLifetime,
    Viewer,
    go_back,
    route,
)
from pi_table.ui.scenes import MOST_SEATS_IN_RING, Headline, TableScene
from pi_table.ui.screens import evening, money, names, regulars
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
    draft, menu = kiosk.draft, [go_back()]
    if len(draft.players) < MOST_PLAYERS:
        label = _("Someone arrives") if kiosk.in_play else _("Add a player")
        menu.append(Action(label, to=_newcomer, viewers=Viewer.KIOSK))
    menu += [
        Action(
            player.name,
            to=route(_player, guest=player.guest),
            value=note_on(kiosk, player),
            scene=_scene(kiosk, player),
        )
        for player in kiosk.seated
    ]
    if kiosk.in_play and len(kiosk.match.setup.players) > MOST_SEATS_IN_RING:
        menu.append(Action(_("Everyone’s chips"), to=evening.everyone, viewers=Viewer.KIOSK))
    if kiosk.table.roster.guests:
        about = _("Rename, merge or hide those who have played here.")
        menu.append(Action(_("The regulars"), to=regulars.regulars, help=about))
    detail = None if kiosk.in_play else objection(kiosk)
    headline = Headline(_("Players"), detail or _("Choose one to name them, or if they leave."))
    scene = table_scene_of(kiosk) if kiosk.in_play else seating_plan(kiosk)
    return Page(headline, scene, tuple(menu), timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS)


def note_on(kiosk: KioskState, player: Player) -> str:
    seat = kiosk.seat_in_play(player.guest)
    if kiosk.in_play and seat is None:
        return _("waiting")
    if seat is not None and seat in kiosk.match.away:
        return _("away")
    return _("computer") if player.computer else ""


def is_away(kiosk: KioskState, seat: int, has_stand_in: bool) -> Action:
    """They stay in this game, and in its money, but have no seat in the next."""
    label = _("Away: someone throws") if has_stand_in else _("Away: the computer rolls")
    commands: tuple[Command, ...] = Left(seat, has_stand_in), *_unplanned(kiosk, seat)
    return Action(label, commands, close=ALL, help=_("They keep their chips, and can still win."))


def goes_home(kiosk: KioskState, player: Player) -> Action:
    """Whoever leaves is given one final figure, if there is money in it."""
    seat, farewell = kiosk.seat_in_play(player.guest), route(money.account, guest=player.guest)
    has_money = money.debts_of(kiosk, player.guest) or (
        seat is not None and kiosk.match.setup.stake
    )
    commands: tuple[Command, ...] = (PlanNextGame(kiosk.draft.without(player.guest)),)
    if seat is None:
        return Action(_("Take this seat away"), commands, farewell if has_money else None, close=1)
    commands = Adjusted(Adjustment(leaver=seat)), *_unplanned(kiosk, seat)
    about = _("Their chips go to the pot, and they owe nothing more for this game.")
    about = about if kiosk.match.setup.stake else _("Their chips go to the pot.")
    return Action(_("Goes home"), commands, farewell if has_money else None, ALL, help=about)


def returns(kiosk: KioskState, seat: int) -> Action:
    """They take their old place in the next game too."""
    draft, state = kiosk.draft, kiosk.match.state
    seated = [replace(p, guest=kiosk.table.roster.current_id(p.guest)) for p in state.setup.players]
    is_missing = draft.seat_of(seated[seat].guest) is None and len(draft.players) < MOST_PLAYERS
    commands: list[Command] = [Returned(seat)]
    if kiosk.table.changed_draft and is_missing:
        before = (draft.seat_of(seated[e].guest) for e in state.seats_after(seat, TO_THE_RIGHT))
        place = next((each + 1 for each in before if each is not None), 0)
        commands.append(PlanNextGame(draft.with_new_seat(place, seated[seat])))
    return Action(_("Is back"), tuple(commands), close=ALL)


def _unplanned(kiosk: KioskState, seat: int) -> list[PlanNextGame]:
    """A next game that has not been changed leaves them out by itself."""
    guest = kiosk.table.roster.current_id(kiosk.match.setup.players[seat].guest)
    return [PlanNextGame(kiosk.draft.without(guest))] if kiosk.table.changed_draft else []


def _newcomer(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu, stranger = [go_back()], kiosk.table.resolver.nameless(draft.players)
    for seat in range(1, len(draft.players) + 1) if draft.players else [0]:
        label = _("Left of {name}", name=draft.names[seat - 1]) if seat else _("The first seat")
        to = route(names.who_sits_here, seat=names.SeatToName(stranger, seat))
        scene = seating_plan(kiosk, seat, draft.with_new_seat(seat, stranger))
        menu.append(Action(label, to=to, close=1, scene=scene))
    headline = Headline(
        _("Where do they sit?"), _("They join the next game.") if kiosk.in_play else ""
    )
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT)


def _player(kiosk: KioskState, guest: str) -> Page:
    if not (player := next((each for each in kiosk.seated if each.guest == guest), None)):
        return players(kiosk)
    seat, is_nameless = kiosk.seat_in_play(guest), kiosk.table.roster.is_nameless(guest)
    name = route(names.who_sits_here if is_nameless else names.spell, seat=names.SeatToName(player))
    menu = [go_back(), Action(_("Name"), to=name, close=1, value=player.name, viewers=Viewer.KIOSK)]
    if seat is None:
        menu += [goes_home(kiosk, player), *_in_next_game(kiosk, player)]
    elif seat in kiosk.match.away:
        menu += [returns(kiosk, seat), goes_home(kiosk, player)]
    elif not player.computer:
        ways = (True, False) if kiosk.uses_real_dice else (False, True)
        menu += [*(is_away(kiosk, seat, each) for each in ways), goes_home(kiosk, player)]
    if not is_nameless:
        said, about = (
            kiosk.table.roster.say_as(guest),
            _("A spelling that the caller says properly."),
        )
        to = route(names.pronunciation, player=player)
        menu.append(Action(_("Pronunciation"), to=to, value=said, help=about, viewers=Viewer.KIOSK))
    return Page(Headline(player.name), _scene(kiosk, player), tuple(menu), 1, timeout=LONG_TIMEOUT)


def _in_next_game(kiosk: KioskState, player: Player) -> list[Action]:
    computer = replace(player, computer=not player.computer)
    switched = names.SeatToName(player).draft_with(kiosk.draft, computer)
    value = _("computer") if player.computer else _("a guest")
    return [
        Action(_("Swap places"), to=route(_swap_with, player=player), close=1),
        Action(_("Played by"), (PlanNextGame(switched),), value=value),
    ]


def _swap_with(kiosk: KioskState, player: Player) -> Page:
    draft = kiosk.draft
    rows = (
        plan_row(kiosk, other.name, draft.with_swap(player.guest, other.guest), seat)
        for seat, other in enumerate(draft.players)
        if other.guest != player.guest
    )
    headline = Headline(_("{name} has swapped with whom?", name=player.name))
    return Page(headline, seating_plan(kiosk), (*rows, go_back()), timeout=LONG_TIMEOUT)


def _scene(kiosk: KioskState, player: Player) -> TableScene:
    return names.scene_of(kiosk, names.SeatToName(player))
