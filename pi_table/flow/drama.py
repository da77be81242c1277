"""Describes the drama of the game in play, for the table's scene and its headline."""

from collections.abc import Iterator

from pi_table.flow.scenes import Endgame, Headline, Highlight
from pi_table.flow.state import KioskState
from pi_table.game import rules
from pi_table.game.players import SOLO
from pi_table.game.state import Pick, Player, State
from pi_table.show import highlights, suspense
from pi_table.wording import say
from pi_table.wording import show as words
from pi_table.wording.amounts import held, money

_REMARKS_APART = 2  # rolls; a computer that spoke after every one would be a bore


def face_of(player: Player) -> str:
    if not player.computer:
        return ""
    return {SOLO[1].name: "lefty", SOLO[2].name: "righty"}.get(player.name, "robot")


def endgame(state: State, currency: str) -> Endgame | None:
    if not suspense.is_endgame(state):
        return None
    setup, tokens = state.setup, rules.tokens(state.setup)
    chips = sum(state.chips) + state.pot
    prize = money(chips * setup.stake, currency) if setup.stake else held(tokens, chips)
    return Endgame(
        words.endgame_title(state),
        tuple((setup.names[seat], setup.colours[seat]) for seat in state.holders),
        prize if tokens.look == "chips" else "",
    )


def what_hangs_on(state: State, picks: tuple[Pick, ...]) -> str:
    """Empty unless the next roll could end the game."""
    chance = suspense.chance_to_end(state, picks)
    return words.could_end(chance) if chance else ""


def drinkers_headline(kiosk: KioskState) -> Headline | None:
    rolls, state = kiosk.match.rolls, kiosk.match.state
    drinkers = highlights.drinkers(rolls[-1]) if rolls and kiosk.rolled_at is not None else {}
    if not drinkers:
        return None
    names, colours = state.setup.names, state.setup.colours
    calls = [(names[seat], colours[seat], words.drink_call(n)) for seat, n in drinkers.items()]
    (name, colour, call), *others = calls
    also = tuple(Headline(name, colour=colour, call=call) for name, colour, call in others)
    detail = say("Next to roll: {name}.", name=names[state.turn])
    return Headline(name, detail, colour, call, also=also, is_urgent=True)


def highlights_of(kiosk: KioskState) -> Iterator[Highlight]:
    """The swing comes last, since the odds for it arrive later."""
    rolls, players = kiosk.match.rolls, kiosk.match.setup.players
    played = rolls[-1]
    if turns := highlights.streak(rolls):
        yield Highlight(played.seat, words.streak_words(played.player, turns))
    if haul := highlights.haul(played):
        yield Highlight(haul[0], words.haul_words(players[haul[0]].name, haul[1]))
    changes = [new - old for old, new in zip(played.before.chips, played.after.chips, strict=True)]
    involved = (played.seat, *(seat for seat, change in enumerate(changes) if change))
    speaker = next((seat for seat in involved if players[seat].computer), None)
    if speaker is not None and len(rolls) % _REMARKS_APART == 0:
        remark = words.remark(changes[speaker], len(rolls) // _REMARKS_APART)
        yield Highlight(speaker, remark, face_of(players[speaker]))
    old, new = kiosk.odds_before, kiosk.odds
    if old and new and (swing := highlights.swing(old.win, new.win)):
        name = players[swing.seat].name
        yield Highlight(swing.seat, words.swing_words(name, swing.before, swing.after))
