"""The passes and endings that the classic and wild games have in common."""

from pi_table.game.dice import CENTRE, DOT, LEFT, RIGHT
from pi_table.game.effects import POT, Kind
from pi_table.game.options import DOTS_TO_WIN, SIPS
from pi_table.game.state import Setup, State
from pi_table.game.turn import TO_THE_LEFT, TO_THE_RIGHT, Turn

MOST_DICE = 3


def one_die_a_chip(state: State) -> int:
    return min(state.chips[state.turn], MOST_DICE)


def pass_chips(turn: Turn) -> None:
    targets = {LEFT: turn.neighbour(TO_THE_LEFT), CENTRE: POT, RIGHT: turn.neighbour(TO_THE_RIGHT)}
    for symbol, target in targets.items():
        for die in turn.dice(symbol):
            turn.move(turn.roller, target, die=die)
    if turn.options[SIPS.key] and (lost := len(turn.dice(CENTRE))):
        turn.announce(Kind.SIP, turn.roller, f"{turn.names[turn.roller]}, drink!", lost)


def end_if_due(turn: Turn) -> None:
    if not turn.options[DOTS_TO_WIN.key]:
        turn.end_if_one_holder()
    elif not turn.holders:
        turn.end_game(winner=None)
    elif set(turn.symbols) == {DOT}:
        turn.end_if_one_holder()


def how_to_pass(setup: Setup) -> tuple[str, ...]:
    sips = ("Lose a chip to the pot, and you drink.",) if setup.options[SIPS.key] else ()
    return (
        "Roll one die for each chip you hold, three at most.",
        "L passes a chip left, R right, and C to the pot. A dot keeps it.",
        *sips,
    )


def how_to_win(setup: Setup) -> tuple[str, ...]:
    return (
        "No chips? You are still in: a neighbour may pass you one.",
        "The last player with chips must roll all dots to win the pot."
        if setup.options[DOTS_TO_WIN.key]
        else "The last player with chips wins the pot.",
    )
