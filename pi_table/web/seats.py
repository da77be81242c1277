"""Turns a phone's requests about seats into commands: joining, and the host's changes."""

from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.events import Adjusted, GuestNamed
from pi_table.game.players import LONGEST_NAME, MOST_PLAYERS, name_key, visible_name
from pi_table.game.state import Adjustment, Player
from pi_table.i18n import _
from pi_table.table.commands import PlanNextGame
from pi_table.table.guests import PALETTE
from pi_table.table.seating import NextGame
from pi_table.ui.commands import Command
from pi_table.ui.screens import names, players
from pi_table.ui.state import KioskState
from pi_table.web import messages as m

Commands = tuple[Command, ...]

EMOJI = ("🦊", "🐸", "🐼", "🦄", "🐙", "🌵", "🍕", "🍀", "🎸", "🚀", "👑", "🔥")


class MaybeRegularError(PiTableError):
    """The name is that of an earlier guest, who may be someone else."""


def without_emoji(name: str) -> str:
    return name[:-1].rstrip() or name if name.endswith(EMOJI) else name


def checked_name(typed: str, emoji: str = "") -> str:
    """The emoji is left out if there is no room for it."""
    try:
        name = visible_name(typed)
    except PiTableError:
        words = _("Type a name of up to {count} letters.", count=LONGEST_NAME)
        raise PiTableError(words) from None
    return f"{name} {emoji}" if emoji in EMOJI and len(name) + 2 <= LONGEST_NAME else name


def join(kiosk: KioskState, request: m.Join, last_time: str = "") -> tuple[Commands, Player]:
    """The commands that seat them, and who they then are. `last_time` is the phone's last guest."""
    seated = {each.guest: each for each in kiosk.seated}
    if request.place != "anywhere" and request.guest not in seated:
        raise PiTableError(_("That seat has gone. Choose another place."))
    if request.place == "seat of" and seated[request.guest].computer:
        raise PiTableError(_("The computer plays that seat."))
    is_naming = kiosk.table.roster.is_nameless(request.guest) and request.name.strip()
    if request.place == "seat of" and not is_naming:
        return (), seated[request.guest]
    player = _who(kiosk, request, last_time)
    if request.place == "seat of" and names.has_played(kiosk, request.guest):
        return _name_a_seat(kiosk, seated[request.guest], player, request.is_regular)
    if player.guest not in ("", last_time) and not request.is_regular:
        words = _(
            "{name} has played here before. If that is someone else, add your initial.",
            name=kiosk.table.roster.current(player.guest, player.name)[1],
        )
        raise MaybeRegularError(words)
    if request.place == "seat of":
        nameless = seated[request.guest]
        player = replace(player, colour=nameless.colour) if player.colour is None else player
        return _sit(kiosk, player, names.SeatToName(nameless).draft_with(kiosk.draft, player))
    return _new_seat(kiosk, request, player)


def _who(kiosk: KioskState, request: m.Join, last_time: str) -> Player:
    """A newcomer has no id yet. A regular keeps their own spelling, but may change their emoji."""
    name, roster = checked_name(request.name, request.emoji), kiosk.table.roster
    plain, colour = name_key(without_emoji(name)), _colour(kiosk, request.colour)

    def is_like(other: str) -> bool:
        return name_key(without_emoji(other)) == plain

    known = {e.guest: e.name for e in kiosk.table.evening.guests if not roster.is_nameless(e.guest)}
    known |= {each.id: each.name for each in roster.guests}
    alike = [guest for guest, each in known.items() if is_like(each)]
    exact = kiosk.table.resolver.known(name)
    guest = exact.guest if exact else last_time if last_time in alike else next(iter(alike), "")
    if namesake := next((e for e in kiosk.seated if is_like(e.name) or e.guest == guest), None):
        words = _(
            "{name} has a seat already. If that is you, choose it. If not, add your initial.",
            name=namesake.name,
        )
        raise PiTableError(words)
    if not guest:
        _require_free(kiosk, name)
        return Player(name, colour=colour)
    keeps_emoji = not request.emoji and guest != last_time
    own = known[guest] if keeps_emoji else checked_name(without_emoji(known[guest]), request.emoji)
    return Player(own, guest=guest, colour=colour)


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
    return _sit(kiosk, player, draft.with_new_seat(seat, player))


def _name_a_seat(
    kiosk: KioskState, nameless: Player, player: Player, is_confirmed: bool
) -> tuple[Commands, Player]:
    """One that has played tonight, so that its games become theirs."""
    if not player.guest:
        return (GuestNamed(nameless.guest, player.name),), replace(nameless, name=player.name)
    merged = names.merge(kiosk, nameless, player)
    if merged is None or names.has_played(kiosk, player.guest):
        raise PiTableError(_("{name} has had another seat. Ask the host.", name=player.name))
    if not is_confirmed:
        two = {"old": nameless.name, "name": player.name}
        question = _("Is {old} really {name}?", **two)
        raise MaybeRegularError(
            question + " " + _("The games and money of {old} go to {name}.", **two)
        )
    return (merged,), player


def _sit(kiosk: KioskState, player: Player, draft: NextGame) -> tuple[Commands, Player]:
    """`draft` has a seat for them."""
    seat, draft = draft.players.index(player), kiosk.table.up_to_date(draft)
    seated = replace(draft.players[seat], name=player.name)
    has_new_emoji = draft.players[seat].name != player.name
    rename = (GuestNamed(seated.guest, player.name),) if has_new_emoji else ()
    return (*rename, PlanNextGame(draft)), seated


def give_up_seat(kiosk: KioskState, guest: str) -> Commands:
    """For one that a phone has only just added, such as under the wrong name."""
    is_unused = kiosk.draft.seat_of(guest) is not None and not names.has_played(kiosk, guest)
    return (PlanNextGame(kiosk.draft.without(guest)),) if is_unused else ()


def change_seats(kiosk: KioskState, request: m.SeatRequest) -> Commands:
    if isinstance(request, m.AddSeat):  # the host knows who the regulars are
        return join(kiosk, m.Join(request.revision, request.name, is_regular=True))[0]
    player, playing = _seated(kiosk, request.guest), kiosk.seat_in_play(request.guest)
    match request:
        case m.ReturnToSeat() if playing is not None and playing in kiosk.match.away:
            return players.returns(kiosk, playing).commands
        case m.MarkAway() if playing is not None and not player.computer:
            return players.is_away(kiosk, playing, kiosk.uses_real_dice).commands
        case m.RemoveSeat():
            return players.goes_home(kiosk, player).commands
        case m.MoveSeat() if kiosk.draft.seat_of(player.guest) is not None:
            return _move(kiosk, player, request.seat)
    raise PiTableError(_("That seat has gone."))


def rename(kiosk: KioskState, guest: str, typed: str) -> Commands:
    player, name = _seated(kiosk, guest), checked_name(typed)
    if name_key(name) != name_key(player.name):
        _require_free(kiosk, name)
    return (GuestNamed(guest, name),)


def say_as(kiosk: KioskState, guest: str, text: str) -> Commands:
    return names.pronounce(_seated(kiosk, guest), text.strip() and checked_name(text))


def _move(kiosk: KioskState, player: Player, place: int) -> Commands:
    """In the game in play too, where those who are away keep their places."""
    draft = kiosk.draft.without(player.guest).with_new_seat(place, player)
    plan = PlanNextGame(replace(draft, adults=kiosk.draft.adults))
    seats = [s for each in draft.players if (s := kiosk.seat_in_play(each.guest)) is not None]
    moved, ring = iter(seats), kiosk.match.state.ring if seats else ()
    order = tuple(next(moved) if seat in seats else seat for seat in ring)
    return (plan,) if order == ring else (Adjusted(Adjustment(order=order)), plan)


def _seated(kiosk: KioskState, guest: str) -> Player:
    if not (player := next((each for each in kiosk.seated if each.guest == guest), None)):
        raise PiTableError(_("That seat has gone."))
    return player


def _require_free(kiosk: KioskState, name: str) -> None:
    if not kiosk.table.resolver.is_free(name, kiosk.seated):
        raise PiTableError(_("Another guest is called {name}.", name=name))
