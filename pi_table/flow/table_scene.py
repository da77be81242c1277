"""Describes the table for the display: the game in play, or the one being agreed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pi_table.flow import drama
from pi_table.flow.scenes import Invitation, LastRoll, Seat, ShownRoll, Tabletop
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.effects import POT, Effect, Kind
from pi_table.game.options import STAKE
from pi_table.game.state import Roll, State
from pi_table.storage.entries import Reason
from pi_table.table.evening import buy_in, winnings
from pi_table.table.match import Match, Played
from pi_table.table.seating import Draft
from pi_table.wording import say
from pi_table.wording.amounts import money, percent
from pi_table.wording.games import bet, game_words, option_value, option_words
from pi_table.wording.rolls import summary

_HISTORY_ROLLS = 12  # more than any screen has room for


def tabletop(kiosk: KioskState) -> Tabletop:
    """The latest game, or else the next."""
    if kiosk.table.match is None or kiosk.table.match.closed or kiosk.table.planning:
        return seating_plan(kiosk)
    match = kiosk.match
    state, setup = kiosk.table.state_so_far, match.setup
    prize = _prize(state)
    pot = state.pot - prize
    seats = _seats(kiosk, state)
    if state.winner is not None:
        winner = replace(seats[state.winner], count=state.chips[state.winner] + prize)
        seats = (*seats[: state.winner], winner, *seats[state.winner + 1 :])
    return Tabletop(
        seats,
        rules.tokens(setup),
        pot,
        setup.stake,
        kiosk.settings.currency,
        lit=state.winner if state.over else state.turn,
        next_up=rules.next_up(match.state),
        winner=state.winner,
        last=_last_roll(kiosk),
        title=game_words()[setup.game].title,
        legend=_legend(kiosk),
        waiting=kiosk.pending.seen,
        history=tuple(islice(_history(match), _HISTORY_ROLLS)),
        queue=tuple(Seat(each.name, each.colour or 0, 0) for each in kiosk.waiting),
        announcement=kiosk.announcement,
        invitation=_invitation(kiosk) if kiosk.phones.link else None,
        endgame=drama.endgame(match.state, kiosk.settings.currency),
    )


def seating_plan(kiosk: KioskState, lit: int | None = None, draft: Draft | None = None) -> Tabletop:
    draft = kiosk.table.up_to_date(draft) if draft else kiosk.draft
    game = draft.rules
    setup = draft.unchecked(kiosk.settings)
    each, _ = game.opening(setup)
    seats = tuple(
        Seat(
            player.name,
            colour,
            each,
            on_a_phone=player.guest in kiosk.phones.guests,
            face=drama.face_of(player),
        )
        for player, colour in zip(draft.players, setup.colours, strict=True)
    )
    agreed = [
        option_words()[option.key].title
        if option.is_switch
        else option_value(option, draft.value(option), kiosk.settings.currency)
        for option in game.options
        if draft.value(option) and (option.is_switch or option is STAKE)
    ]
    if setup.stake and draft.players:
        each_pays = money(buy_in(rules.start(setup)), kiosk.settings.currency)
        agreed.insert(1, say("{amount} to play", amount=each_pays))
    title, about = game_words()[game.name]
    return Tabletop(
        seats,
        game.tokens(setup),
        lit=lit,
        title=title,
        about=" · ".join(agreed) or about,
        invitation=_invitation(kiosk),
    )


def _invitation(kiosk: KioskState) -> Invitation | None:
    phones = kiosk.phones
    if phones.link:
        wifi = say("Wi-Fi: {name}", name=phones.wifi) if phones.wifi else ""
        return Invitation(phones.link, tuple(filter(None, (say("Scan to join"), wifi))))
    if kiosk.settings.phones and not phones.has_network:
        return Invitation("", (say("There is no network."),))
    if phones.has_network and not (kiosk.settings.phones or kiosk.draft.players):
        return Invitation("", (say("Guests can join on their phones. Hold, and choose “Phones”."),))
    return None


def _shown(before: State, roll: Roll) -> ShownRoll:
    setup = before.setup
    return ShownRoll(setup.names[before.turn], setup.colours[before.turn], roll.faces, bet(roll))


def _history(match: Match) -> Iterator[ShownRoll]:
    """Dice that were only passed on are not worth a line."""
    for throw in reversed(match.throws):
        if isinstance(throw, Played):
            yield _shown(throw.before, throw.roll)
        elif throw.faces and throw.reason not in (Reason.UNSEEN, Reason.STRUCK_OUT):
            yield ShownRoll(say("Not scored"), None, throw.faces[:3])


def _prize(state: State) -> int:
    """Nobody wins what is in the glass."""
    collects = state.winner is not None and rules.tokens(state.setup).look == "chips"
    return state.pot if collects else 0


def _seats(kiosk: KioskState, state: State) -> tuple[Seat, ...]:
    gains = winnings(state)
    odds = None if state.over else kiosk.odds

    def note(seat: int) -> str:
        if gains[seat]:
            return money(gains[seat], kiosk.settings.currency, signed=True)
        if seat in state.out:
            return say("out")
        chance = percent(odds.win[seat]) if odds else ""
        if not state.chips[seat] and not state.over:
            status = say("still in")
        else:
            status = say("away") if seat in kiosk.match.away else ""
        return "\n".join(filter(None, (status, chance)))

    return tuple(
        Seat(
            player.name,
            player.colour or 0,
            state.chips[seat],
            note(seat),
            seat in state.out,
            player.guest in kiosk.phones.guests,
            drama.face_of(player),
        )
        for seat, player in enumerate(state.setup.players)
    )


def _legend(kiosk: KioskState) -> str:
    """An estimate is marked here, because across a room a tilde on a seat reads as a minus."""
    if kiosk.odds is None or kiosk.match.state.over:
        return ""
    return say("% to win") if kiosk.odds.exact else say("% to win, estimated")


def _last_roll(kiosk: KioskState) -> LastRoll | None:
    state, rolls = kiosk.match.state, kiosk.match.rolls
    if faces := kiosk.pending.faces:
        before, effects, picks = state, kiosk.table.moves_so_far, kiosk.pending.picks
        words = summary(before, effects) if effects else ""
    elif rolls:
        before, faces, effects = rolls[-1].before, rolls[-1].faces, rolls[-1].effects
        words, picks = summary(before, effects), rolls[-1].roll.picks
        if state.winner is not None and (prize := _prize(state)):
            effects += (Effect(Kind.MOVE, state.winner, POT, state.winner, prize),)
    else:
        return None
    meanings = tuple(rules.meaning(state.setup, face) for face in faces)
    return LastRoll(
        _shown(before, Roll(faces)),
        words,
        () if meanings == faces else meanings,
        effects[kiosk.moves_shown :],
        before.turn,
        _seats(kiosk, rules.part_way(before, effects[: kiosk.moves_shown])),
        kiosk.rolled_at,
        kiosk.tumble,
        drama.what_hangs_on(before, rules.before_the_throw(before, picks)),
        drama.endgame(before, kiosk.settings.currency),
        () if kiosk.pending.faces else tuple(drama.highlights_of(kiosk)),
    )
