"""Describes the table for the display: the game in play, or the one being agreed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pi_table.events import PassedOver, PassReason
from pi_table.game import rules
from pi_table.game.base import STAKE
from pi_table.game.players import SOLO
from pi_table.game.state import POT, TO_THE_RIGHT, Effect, EffectKind, Pick, Player, Roll, State
from pi_table.game.steps import ScoredRoll
from pi_table.i18n import _, languages
from pi_table.i18n import rolls as words
from pi_table.i18n.amounts import held, percent
from pi_table.i18n.games import bet, direction_name, game_words, option_value, option_words
from pi_table.i18n.money import money
from pi_table.i18n.rolls import summary
from pi_table.table import drama
from pi_table.table.evening import buy_in, winners_gain, winnings
from pi_table.table.match import Match
from pi_table.table.seating import NextGame
from pi_table.ui.scenes import (
    Endgame,
    Headline,
    Highlight,
    JoinScene,
    LastRoll,
    Seat,
    ShownRoll,
    TableScene,
)
from pi_table.ui.screens import wifi
from pi_table.ui.state import KioskState

_HISTORY_ROLLS = 12  # more than any screen has room for


def table_scene_of(kiosk: KioskState) -> TableScene:
    """The latest game, or else the next."""
    if (language := languages.current()) not in kiosk.scenes:
        kiosk.scenes[language] = _describe_table(kiosk)
    return kiosk.scenes[language]


def _describe_table(kiosk: KioskState) -> TableScene:
    if kiosk.table.match is None or kiosk.table.match.closed or kiosk.shows_next_game:
        return seating_plan(kiosk)
    match = kiosk.match
    state, setup = kiosk.table.state_so_far, match.setup
    announcement = kiosk.last_change.announcement
    prize = _prize(state)
    pot = state.pot - prize
    seats = _seats(kiosk, state)
    if state.winner is not None:
        winner = replace(seats[state.winner], count=state.chips[state.winner] + prize)
        seats = (*seats[: state.winner], winner, *seats[state.winner + 1 :])
    return TableScene(
        seats,
        rules.tokens(setup),
        pot,
        setup.stake,
        setup.currency,
        lit=state.winner if state.over else state.turn,
        next_up=rules.next_up(match.state),
        winner=state.winner,
        last=_last_roll(kiosk),
        title=game_words()[setup.game].title,
        legend=_legend(kiosk),
        waiting=kiosk.pending.seen,
        history=tuple(islice(_history(match), _HISTORY_ROLLS)),
        queue=tuple(Seat(each.name, each.colour or 0, 0) for each in kiosk.waiting),
        announcement=announcement.text if announcement else "",
        invitation=_invitation(kiosk) if kiosk.phones.link else None,
        endgame=endgame(match.state),
        order=state.order,
    )


def seating_plan(
    kiosk: KioskState, lit: int | None = None, draft: NextGame | None = None
) -> TableScene:
    draft = kiosk.table.up_to_date(draft) if draft else kiosk.draft
    game = draft.rules
    setup = draft.unchecked(kiosk.settings)
    each, __ = game.opening(setup)
    seats = tuple(
        Seat(
            player.name,
            colour,
            each,
            on_a_phone=player.guest in kiosk.phones.guests,
            face=face_of(player),
        )
        for player, colour in zip(draft.players, setup.colours, strict=True)
    )
    agreed = [
        option_words()[option.key].title
        if option.is_switch
        else option_value(option, setup.options[option.key], setup.currency)
        for option in game.options
        if draft.value(option) and (option.is_switch or option is STAKE)
    ]
    if setup.stake and draft.players:
        each_pays = money(buy_in(setup), setup.currency)
        agreed.insert(1, _("{amount} to play", amount=each_pays))
    if draft.direction == TO_THE_RIGHT:
        agreed.append(direction_name(draft.direction))
    title, about = game_words()[game.name]
    return TableScene(
        seats,
        game.tokens(setup),
        lit=lit,
        title=title,
        about=" · ".join(agreed) or about,
        invitation=_invitation(kiosk),
    )


def _invitation(kiosk: KioskState) -> JoinScene | None:
    phones = kiosk.phones
    if phones.link:
        name = _("Wi-Fi: {name}", name=phones.wifi) if phones.wifi else ""
        lines = tuple(filter(None, (_("Scan to join"), name)))
        return JoinScene(phones.link, lines, kiosk.wifi.hotspot)
    if kiosk.settings.phones and wifi.needs_a_country(kiosk):
        return JoinScene("", (*wifi.state_lines(kiosk), _("Hold, and choose “Phones”.")))
    if kiosk.settings.phones and not phones.has_network:
        lines = wifi.state_lines(kiosk) if kiosk.wifi.has_adapter else (_("There is no network."),)
        return JoinScene("", lines)
    if kiosk.can_have_phones and not (kiosk.settings.phones or kiosk.draft.players):
        return JoinScene("", (_("Guests can join on their phones. Hold, and choose “Phones”."),))
    return None


def _shown(before: State, roll: Roll) -> ShownRoll:
    player = before.setup.players[before.turn]
    return ShownRoll(player.name, player.colour or 0, roll.faces, bet(roll))


def _history(match: Match) -> Iterator[ShownRoll]:
    """Dice that were only passed on are not worth a line."""
    unlisted = PassReason.UNSEEN, PassReason.STRUCK_OUT
    for throw in reversed(match.throws):
        if isinstance(throw, ScoredRoll):
            yield _shown(throw.before, throw.roll)
        elif isinstance(throw, PassedOver) and throw.faces and throw.reason not in unlisted:
            yield ShownRoll(_("Not counted"), None, throw.faces[:3])


def _prize(state: State) -> int:
    """Nobody wins what is in the glass."""
    collects = state.winner is not None and rules.tokens(state.setup).look == "chips"
    return state.pot if collects else 0


def _seats(kiosk: KioskState, state: State) -> tuple[Seat, ...]:
    gains = winnings(state)
    odds = None if state.over else kiosk.odds.now

    def note(seat: int) -> str:
        if gains[seat]:
            return money(gains[seat], state.setup.currency, signed=True)
        if seat in state.out:
            return _("gone") if seat in state.gone else _("out")
        chance = percent(odds.win[seat]) if odds else ""
        if not state.chips[seat] and not state.over:
            status = _("still in")
        else:
            status = _("away") if seat in kiosk.match.away else ""
        return "\n".join(filter(None, (status, chance)))

    return tuple(
        Seat(
            player.name,
            player.colour or 0,
            state.chips[seat],
            note(seat),
            seat in state.out,
            player.guest in kiosk.phones.guests,
            face_of(player),
        )
        for seat, player in enumerate(state.setup.players)
    )


def _legend(kiosk: KioskState) -> str:
    """An estimate is marked here, because across a room a tilde on a seat reads as a minus."""
    if kiosk.odds.now is None or kiosk.match.state.over:
        return ""
    return _("% to win") if kiosk.odds.now.exact else _("% to win, estimated")


def _last_roll(kiosk: KioskState) -> LastRoll | None:
    state, rolls = kiosk.match.state, kiosk.match.rolls
    if faces := kiosk.pending.faces:
        before, effects, picks = state, kiosk.table.moves_so_far, kiosk.pending.picks
        words = summary(before, effects) if effects else ""
    elif rolls and rolls[-1] is kiosk.match.steps[-1]:
        before, faces, effects = rolls[-1].before, rolls[-1].faces, rolls[-1].effects
        words, picks = summary(before, effects), rolls[-1].roll.picks
        if state.winner is not None and (prize := _prize(state)):
            effects += (Effect(EffectKind.MOVE, state.winner, POT, state.winner, prize),)
    else:
        return None
    meanings = tuple(rules.meaning(state.setup, face) for face in faces)
    return LastRoll(
        _shown(before, Roll(faces)),
        words,
        () if meanings == faces else meanings,
        effects[kiosk.last_change.moves_shown :],
        before.turn,
        _seats(kiosk, rules.part_way(before, effects[: kiosk.last_change.moves_shown])),
        kiosk.last_change.rolled_at,
        kiosk.last_change.tumble,
        chance_to_end_text(before, rules.before_the_throw(before, picks)),
        endgame(before),
        () if kiosk.pending.faces else tuple(highlights_of(kiosk)),
    )


_REMARKS_APART = 2  # rolls; a computer that spoke after every one would be a bore


def face_of(player: Player) -> str:
    if not player.computer:
        return ""
    return {SOLO[1].name: "lefty", SOLO[2].name: "righty"}.get(player.name, "robot")


def endgame(state: State) -> Endgame | None:
    if not drama.is_endgame(state):
        return None
    setup, tokens = state.setup, rules.tokens(state.setup)
    chips = sum(state.chips) + state.pot
    gain = money(winners_gain(state), setup.currency, signed=True) if setup.stake else ""
    prize = gain or held(tokens, chips)
    return Endgame(
        words.endgame_title(state),
        tuple((setup.names[seat], setup.colours[seat]) for seat in state.holders),
        prize if tokens.look == "chips" else "",
    )


def chance_to_end_text(state: State, picks: tuple[Pick, ...]) -> str:
    """Empty unless the next roll could end the game."""
    chance = drama.chance_to_end(state, picks)
    return words.could_end(chance) if chance else ""


def drinks_due(kiosk: KioskState) -> dict[int, int | None]:
    """By seat, the swigs that the last roll calls for. None is the whole glass."""
    rolls = kiosk.match.rolls
    return drama.drinkers(rolls[-1]) if rolls and kiosk.last_change.rolled_at is not None else {}


def drinkers_headline(kiosk: KioskState) -> Headline | None:
    drinkers, state = drinks_due(kiosk), kiosk.match.state
    if not drinkers:
        return None
    names, colours = state.setup.names, state.setup.colours
    calls = [(names[seat], colours[seat], words.drink_call(n)) for seat, n in drinkers.items()]
    (name, colour, call), *others = calls
    also = tuple(Headline(name, colour=colour, call=call) for name, colour, call in others)
    detail = _("Next to roll: {name}.", name=names[state.turn])
    return Headline(name, detail, colour, call, also=also, is_urgent=True)


def highlights_of(kiosk: KioskState) -> Iterator[Highlight]:
    """The swing comes last, since the odds for it arrive later."""
    rolls, players = kiosk.match.rolls, kiosk.match.setup.players
    played = rolls[-1]
    if turns := drama.streak(rolls):
        yield Highlight(played.seat, words.streak_words(played.player, turns))
    if haul := drama.haul(played):
        yield Highlight(haul[0], words.haul_words(players[haul[0]].name, haul[1]))
    changes = [new - old for old, new in zip(played.before.chips, played.after.chips, strict=True)]
    involved = (played.seat, *(seat for seat, change in enumerate(changes) if change))
    speaker = next((seat for seat in involved if players[seat].computer), None)
    if speaker is not None and len(rolls) % _REMARKS_APART == 0:
        remark = words.remark(changes[speaker], len(rolls) // _REMARKS_APART)
        yield Highlight(speaker, remark, face_of(players[speaker]))
    old, new = kiosk.odds.before, kiosk.odds.now
    if old and new and (swing := drama.swing(old.win, new.win)):
        name = players[swing.seat].name
        yield Highlight(swing.seat, words.swing_words(name, swing.before, swing.after))
