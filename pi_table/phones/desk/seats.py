"""What the host can do to the seats from a phone."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.game.players import name_key
from pi_table.i18n import _
from pi_table.phones import messages as m
from pi_table.phones.desk.joining import checked_name, everyone_seated, join
from pi_table.table.commands import ChangeRoster, PlanNextGame
from pi_table.ui.page import Action
from pi_table.ui.screens import names, players
from pi_table.ui.state import KioskState


def change_seats(kiosk: KioskState, request: m.SeatRequest) -> Action:
    if isinstance(request, m.Add):  # the host knows who the regulars are
        return join(kiosk, m.Join(request.revision, request.name, is_regular=True))[0]
    draft, playing = kiosk.draft, seat_in_play(kiosk, request.guest)
    seat = draft.seat_of(request.guest)
    is_away = playing is not None and playing in kiosk.match.away
    match request:
        case m.Return() if playing is not None and is_away:
            return Action(commands=players.returns(kiosk, playing).commands)
        case m.Remove() if playing is not None and not kiosk.match.is_computer(playing):
            return Action(commands=players.leaves(kiosk, playing).commands)
        case m.Remove() if seat is not None:
            return Action(commands=(PlanNextGame(draft.without(request.guest)),))
        case m.Move() if seat is not None:
            moved = draft.without(request.guest).with_new_seat(request.seat, draft.players[seat])
            return Action(commands=(PlanNextGame(replace(moved, adults=draft.adults)),))
        case m.Rename() if seat is not None:
            return _rename(kiosk, seat, checked_name(request.name))
    raise PiTableError(_("That seat has gone."))


def say_as(kiosk: KioskState, guest: str, text: str) -> Action:
    player = next((each for each in everyone_seated(kiosk) if each.guest == guest), None)
    if player is None:
        raise PiTableError(_("That seat has gone."))
    roster = kiosk.table.roster.saying(player, text.strip() and checked_name(text))
    return Action(commands=(ChangeRoster(roster),))


def seat_in_play(kiosk: KioskState, guest: str) -> int | None:
    playing = kiosk.match.setup.players if kiosk.in_play else ()
    ids = [kiosk.table.roster.current(each.guest, "")[0] for each in playing]
    return ids.index(guest) if guest in ids else None


def _rename(kiosk: KioskState, seat: int, name: str) -> Action:
    player = kiosk.draft.players[seat]
    is_their_own = name_key(name) == name_key(player.name)
    if not (is_their_own or kiosk.table.company.is_free(name, kiosk.draft.players)):
        raise PiTableError(_("Another guest is called {name}.", name=name))
    return names.rename(kiosk, seat, name)
