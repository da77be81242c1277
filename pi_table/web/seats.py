"""Turns a phone's requests about seats into commands: joining, and the host's changes."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.events import GuestMerged, GuestNamed, GuestPronounced
from pi_table.game.players import LONGEST_NAME, MOST_PLAYERS, clean_name, name_key
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.table.commands import PlanNextGame
from pi_table.table.guests import PALETTE
from pi_table.ui.commands import Command
from pi_table.ui.screens import names, players
from pi_table.ui.state import KioskState
from pi_table.web import messages as m

Commands = tuple[Command, ...]

EMOJI = ("🦊", "🐸", "🐼", "🦄", "🐙", "🌵", "🍕", "🍀", "🎸", "🚀", "👑", "🔥")


class MaybeRegularError(PiTableError):
    """The name is that of an earlier guest, who may be someone else."""


def everyone_seated(kiosk: KioskState) -> tuple[Player, ...]:
    """In the next game or in the one in play, under their present names."""
    playing = kiosk.table.resolver.as_now(kiosk.match.setup.players) if kiosk.in_play else ()
    return tuple({each.guest: each for each in (*kiosk.draft.players, *playing)}.values())


def without_emoji(name: str) -> str:
    return name[:-1].rstrip() or name if name.endswith(EMOJI) else name


def checked_name(typed: str, emoji: str = "") -> str:
    try:
        return clean_name(f"{clean_name(typed)} {emoji if emoji in EMOJI else ''}")
    except PiTableError:
        words = _("Type a name of up to {count} letters.", count=LONGEST_NAME)
        raise PiTableError(words) from None


def join(kiosk: KioskState, request: m.Join, last_time: str = "") -> tuple[Commands, Player]:
    """The commands that seat them, and who they then are. `last_time` is the phone's last guest."""
    seated = {each.guest: each for each in everyone_seated(kiosk)}
    if request.place != "anywhere" and request.guest not in seated:
        raise PiTableError(_("That seat has gone. Choose another place."))
    if request.place != "seat of":
        return _new_seat(kiosk, request, _who(kiosk, request, last_time))
    player = seated[request.guest]
    if player.computer:
        raise PiTableError(_("The computer plays that seat."))
    seat = kiosk.draft.seat_of(player.guest)
    if seat is None or not (kiosk.table.roster.is_nameless(player) and request.name.strip()):
        return (), player
    return _name_a_seat(kiosk, seat, _who(kiosk, request, last_time))


def _who(kiosk: KioskState, request: m.Join, last_time: str) -> Player:
    """A newcomer has no id yet. An emoji does not make another person."""
    name = checked_name(request.name, request.emoji)
    plain = name_key(without_emoji(name))

    def is_like(other: str) -> bool:
        return name_key(without_emoji(other)) == plain

    if namesake := next((each for each in everyone_seated(kiosk) if is_like(each.name)), None):
        words = _(
            "{name} has a seat already. If that is you, choose it. If not, add your initial.",
            name=namesake.name,
        )
        raise PiTableError(words)
    known = {each.guest: each.name for each in kiosk.table.evening.guests}
    known |= {each.id: each.name for each in kiosk.table.roster.guests}
    alike = {guest: each for guest, each in known.items() if is_like(each)}
    exact = kiosk.table.resolver.known(name)
    guest = exact.guest if exact else last_time if last_time in alike else next(iter(alike), "")
    if guest and guest != last_time and not request.is_regular:
        words = _(
            "{name} has played here before. If that is someone else, add your initial.",
            name=known[guest],
        )
        raise MaybeRegularError(words)
    return Player(name, guest=guest, colour=_colour(kiosk, request.colour))


def _colour(kiosk: KioskState, wanted: int | None) -> int | None:
    """None leaves the choice to the table, since someone else has been quicker."""
    is_free = wanted in range(PALETTE) and wanted not in colours_taken(kiosk)
    return wanted if is_free else None


def colours_taken(kiosk: KioskState) -> set[int | None]:
    return {each.colour for each in kiosk.draft.players} | {
        each.colour for each in kiosk.table.evening.guests
    }


def _new_seat(kiosk: KioskState, request: m.Join, player: Player) -> tuple[Commands, Player]:
    draft = kiosk.draft
    if len(draft.players) >= MOST_PLAYERS:
        raise PiTableError(_("All {count} seats are taken.", count=MOST_PLAYERS))
    neighbour = None if request.place == "anywhere" else draft.seat_of(request.guest)
    seat = len(draft.players) if neighbour is None else neighbour + (request.place == "left of")
    return _sit(kiosk, seat, player, PlanNextGame(draft.with_new_seat(seat, player)))


def _name_a_seat(kiosk: KioskState, seat: int, player: Player) -> tuple[Commands, Player]:
    draft, roster = kiosk.draft, kiosk.table.roster
    nameless = draft.players[seat]
    if not names.has_played(kiosk, nameless.guest):
        colour = nameless.colour if player.colour is None else player.colour
        taken_over = draft.with_player(seat, replace(player, colour=colour))
        return _sit(kiosk, seat, player, PlanNextGame(taken_over))
    if not player.guest:
        return names.rename(kiosk, seat, player.name).commands, replace(nameless, name=player.name)
    regular = roster.find(player.guest)
    if regular is None or names.has_played(kiosk, player.guest):
        raise PiTableError(_("{name} has had another seat. Ask the host.", name=player.name))
    merge = GuestMerged(nameless.guest, regular.id)
    return (merge, PlanNextGame(draft)), player


def _sit(
    kiosk: KioskState, seat: int, player: Player, change: PlanNextGame
) -> tuple[Commands, Player]:
    """A regular may have chosen another emoji."""
    draft = kiosk.table.up_to_date(change.draft)
    seated = replace(draft.players[seat], name=player.name)
    is_renamed = draft.players[seat].name != player.name
    rename = (GuestNamed(seated.guest, player.name),) if is_renamed else ()
    return (*rename, PlanNextGame(draft)), seated


def change_seats(kiosk: KioskState, request: m.SeatRequest) -> Commands:
    if isinstance(request, m.AddSeat):  # the host knows who the regulars are
        return join(kiosk, m.Join(request.revision, request.name, is_regular=True))[0]
    draft, playing = kiosk.draft, seat_in_play(kiosk, request.guest)
    seat = draft.seat_of(request.guest)
    is_away = playing is not None and playing in kiosk.match.away
    match request:
        case m.ReturnToSeat() if playing is not None and is_away:
            return players.returns(kiosk, playing).commands
        case m.RemoveSeat() if playing is not None and not kiosk.match.is_computer(playing):
            return players.leaves(kiosk, playing).commands
        case m.RemoveSeat() if seat is not None:
            return (PlanNextGame(draft.without(request.guest)),)
        case m.MoveSeat() if seat is not None:
            moved = draft.without(request.guest).with_new_seat(request.seat, draft.players[seat])
            return (PlanNextGame(replace(moved, adults=draft.adults)),)
        case m.RenameGuest() if seat is not None:
            return _rename(kiosk, seat, checked_name(request.name))
    raise PiTableError(_("That seat has gone."))


def say_as(kiosk: KioskState, guest: str, text: str) -> Commands:
    player = next((each for each in everyone_seated(kiosk) if each.guest == guest), None)
    if player is None:
        raise PiTableError(_("That seat has gone."))
    spelling = text.strip() and checked_name(text)
    return GuestNamed(guest, player.name), GuestPronounced(guest, spelling)


def seat_in_play(kiosk: KioskState, guest: str) -> int | None:
    playing = kiosk.match.setup.players if kiosk.in_play else ()
    ids = [kiosk.table.roster.current(each.guest, "")[0] for each in playing]
    return ids.index(guest) if guest in ids else None


def _rename(kiosk: KioskState, seat: int, name: str) -> Commands:
    player = kiosk.draft.players[seat]
    is_their_own = name_key(name) == name_key(player.name)
    if not (is_their_own or kiosk.table.resolver.is_free(name, kiosk.draft.players)):
        raise PiTableError(_("Another guest is called {name}.", name=name))
    return names.rename(kiosk, seat, name).commands
