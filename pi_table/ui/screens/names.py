"""Saying who sits in a seat. Anyone's record changes only by a row that names both sides."""

from dataclasses import dataclass, replace

from pi_table.errors import PiTableError
from pi_table.events import GuestMerged, GuestNamed, GuestPronounced
from pi_table.game.players import name_key, visible_name
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame
from pi_table.ui.commands import SetTyped
from pi_table.ui.page import LONG_TIMEOUT, Action, Page, go_back, route
from pi_table.ui.scenes import Headline, TableScene
from pi_table.ui.screens.keyboard import keyboard
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan, table_scene_of

_SUGGESTIONS = 2


@dataclass(frozen=True)
class SeatToName:
    player: Player
    new_at: int | None = None  # the place of a seat that is added only once it has been named

    def draft_with(self, draft: NextGame, player: Player) -> NextGame:
        if self.new_at is not None:
            return draft.with_new_seat(self.new_at, player)
        seat = draft.seat_of(self.player.guest)
        return draft if seat is None else draft.with_player(seat, player)


def regulars(kiosk: KioskState, draft: NextGame) -> list[Player]:
    """Those without a seat, the most recent first. The names in the settings come last."""
    resolver, seated = kiosk.table.resolver, set(map(name_key, draft.names))
    listed = {name_key(name): Player(name) for name in kiosk.settings.names}
    everyone = [*resolver.regulars(), *(p for p in listed.values() if not resolver.known(p.name))]
    return [each for each in everyone if name_key(each.name) not in seated]


def who_sits_here(kiosk: KioskState, seat: SeatToName) -> Page:
    if kiosk.typed or not (offered := _offered(kiosk, seat)):
        return spell(kiosk, seat)
    menu = (
        _keep(kiosk, seat),
        Action(_("Type a name"), to=route(spell, seat=seat), close=1),
        *(_pick(kiosk, seat, each) for each in offered),
        *_cancel(seat),
    )
    headline = Headline(_("Who sits here?"), _("Choose a name, or type one."))
    return Page(headline, scene_of(kiosk, seat), menu, timeout=LONG_TIMEOUT, takes_text=True)


def spell(kiosk: KioskState, seat: SeatToName) -> Page:
    player, typed = seat.player, name_key(kiosk.typed)
    is_nameless = kiosk.table.roster.is_nameless(player.guest)
    offered = _offered(kiosk, seat) if typed and is_nameless else []
    like = [each for each in offered if name_key(each.name).startswith(typed)]
    suggestions = [_pick(kiosk, seat, each) for each in like if name_key(each.name) != typed]
    question = _("Who sits here?") if is_nameless else _("Rename {name}", name=player.name)
    done, *others = *_use_typed(kiosk, seat), *suggestions[:_SUGGESTIONS], _keep(kiosk, seat)
    return keyboard(kiosk, question, done, (*others, *_cancel(seat)), route(spell, seat=seat))


def pronunciation(kiosk: KioskState, player: Player) -> Page:
    typed = kiosk.typed.strip()
    change = pronounce(player, typed)
    done = Action(_("Use {name}", name=typed), change, close=1) if typed else go_back()
    others = () if typed else (Action(_("Say it as it is spelt"), change, close=1),)
    question = _("How is {name} said?", name=player.name)
    return keyboard(kiosk, question, done, others, route(pronunciation, player=player))


def pronounce(player: Player, spelling: str) -> tuple[GuestNamed, GuestPronounced]:
    """Someone who has not yet played may not be on the roster."""
    return GuestNamed(player.guest, player.name), GuestPronounced(player.guest, spelling)


def rename(kiosk: KioskState, seat: SeatToName, name: str) -> Action:
    """The same person, unless the seat had neither a name nor a game."""
    player, label = seat.player, _("Use {name}", name=name)
    is_nameless, is_on_phone = (
        kiosk.table.roster.is_nameless(player.guest),
        player.guest in kiosk.phones.guests,
    )
    if is_nameless and not (is_on_phone or has_played(kiosk, player.guest)):
        return takes_seat(kiosk, seat, Player(name), label)
    if not is_nameless:
        label = _("Rename {old} to {name}", old=player.name, name=name)
    about = _("Their games and money stay with them.")
    return Action(label, (GuestNamed(player.guest, name),), close=1, help=about)


def takes_seat(kiosk: KioskState, seat: SeatToName, guest: Player, label: str) -> Action:
    player = replace(guest, colour=seat.player.colour, computer=seat.player.computer)
    draft = kiosk.table.up_to_date(seat.draft_with(kiosk.draft, player))
    return Action(label, (PlanNextGame(draft),), close=1)


def merge(kiosk: KioskState, guest: Player, into: Player) -> GuestMerged | None:
    """None for two who cannot be one person, since both are in the game in play."""
    are_playing = all(kiosk.seat_in_play(each.guest) is not None for each in (guest, into))
    is_possible = kiosk.table.roster.find(into.guest) and not are_playing
    return GuestMerged(guest.guest, into.guest, guest.name) if is_possible else None


def has_played(kiosk: KioskState, guest: str) -> bool:
    """Tonight."""
    return any(each.guest == guest for each in kiosk.table.evening.guests)


def _offered(kiosk: KioskState, seat: SeatToName) -> list[Player]:
    """A seat that has played cannot turn out to be another nameless one."""
    is_nameless, played = kiosk.table.roster.is_nameless, has_played(kiosk, seat.player.guest)
    return [e for e in regulars(kiosk, kiosk.draft) if not (played and is_nameless(e.guest))]


def _keep(kiosk: KioskState, seat: SeatToName) -> Action:
    label = _("Keep {name}", name=seat.player.name)
    if seat.new_at is None:
        return Action(label, close=1)
    return takes_seat(kiosk, seat, seat.player, _("Use {name}", name=seat.player.name))


def _cancel(seat: SeatToName) -> list[Action]:
    return [] if seat.new_at is None else [Action(_("Cancel"), close=1)]


def _use_typed(kiosk: KioskState, seat: SeatToName) -> list[Action]:
    try:
        name = visible_name(kiosk.typed)
    except PiTableError:
        return []
    resolver, player = kiosk.table.resolver, seat.player
    others, known = (
        [each for each in kiosk.seated if each.guest != player.guest],
        resolver.known(name),
    )
    if name_key(name) == name_key(player.name) or (known and known.guest == player.guest):
        return [rename(kiosk, seat, name)]
    if known and all(each.guest != known.guest for each in others):
        return [
            Action(
                _("Use {name}", name=name), to=route(_same_guest, seat=seat, known=known), close=1
            )
        ]
    if not resolver.is_free(name, others):
        about = _("Another player is called {name}.", name=name)
        return [replace(rename(kiosk, seat, resolver.numbered(name, kiosk.seated)), help=about)]
    return [rename(kiosk, seat, name), *_replacement(kiosk, seat, Player(name))]


def _pick(kiosk: KioskState, seat: SeatToName, regular: Player) -> Action:
    if not regular.guest:  # only a name from the settings
        return replace(rename(kiosk, seat, regular.name), label=regular.name)
    if has_played(kiosk, seat.player.guest):
        return Action(regular.name, to=route(_same_guest, seat=seat, known=regular), close=1)
    return takes_seat(kiosk, seat, regular, regular.name)


def _has_record(kiosk: KioskState, player: Player) -> bool:
    return bool(kiosk.table.roster.find(player.guest)) or has_played(kiosk, player.guest)


def _replacement(kiosk: KioskState, seat: SeatToName, guest: Player) -> list[Action]:
    """The row for someone else who takes over a seat in the next game."""
    if not _has_record(kiosk, seat.player) or kiosk.draft.seat_of(seat.player.guest) is None:
        return []
    about = _("{old} leaves, and keeps their games and money.", old=seat.player.name)
    row = takes_seat(kiosk, seat, guest, _("{name} takes the seat", name=guest.name))
    return [replace(row, help=about)]


def _same_guest(kiosk: KioskState, seat: SeatToName, known: Player) -> Page:
    present, name = seat.player, known.name
    menu = [replace(go_back(), commands=(SetTyped(name),), to=route(spell, seat=seat))]
    if not _has_record(kiosk, present):
        menu.append(takes_seat(kiosk, seat, known, _("Yes, the same {name}", name=name)))
    elif merged := merge(kiosk, present, known):
        two = {"old": present.name, "name": name}
        about = _("The games and money of {old} go to {name}.", **two)
        menu.append(Action(_("Yes, {old} is {name}", **two), (merged,), close=1, help=about))
    menu += _replacement(kiosk, seat, known)
    numbered = kiosk.table.resolver.numbered(name, kiosk.seated)
    menu.append(replace(rename(kiosk, seat, numbered), label=_("No, use {name}", name=numbered)))
    headline = Headline(
        _("Is it the same {name}?", name=name), _("A guest of that name has been here before.")
    )
    return Page(headline, scene_of(kiosk, seat), tuple(menu), timeout=LONG_TIMEOUT)


def scene_of(kiosk: KioskState, seat: SeatToName) -> TableScene:
    if (playing := kiosk.seat_in_play(seat.player.guest)) is not None:
        return replace(table_scene_of(kiosk), lit=playing, next_up=None)
    draft = seat.draft_with(kiosk.draft, seat.player)
    return seating_plan(kiosk, draft.seat_of(seat.player.guest), draft)
