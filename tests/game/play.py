"""Short ways to set up and play games in tests."""

from dataclasses import replace

from hypothesis import strategies as st

from pi_table.game import rules, written
from pi_table.game.catalogue import GAMES
from pi_table.game.dice import PIPS
from pi_table.game.state import EffectKind, Roll
from pi_table.i18n.rolls import announcement, summary

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def setup(game="classic", players=3, pips="456", **options):
    return rules.new_setup(NAMES[:players], game, options, pips=pips, adults=True)


def position(chips, game="classic", pot=0, turn=0, out=(), **options):
    state = rules.start(setup(game, len(chips), **options))
    return replace(state, chips=tuple(chips), pot=pot, turn=turn, out=frozenset(out))


def step(state, line):
    return rules.play(state, written.parse_line(line, state.setup))


def play(state, *lines):
    for line in lines:
        state, _ = step(state, line)
    return state


def said(state, line):
    names = state.setup.names
    return [
        summary(state, [each]) if each.kind is EffectKind.MOVE else announcement(each, names)
        for each in step(state, line)[1]
        if each.kind is not EffectKind.KEEP
    ]


@st.composite
def setups(draw, game=None):
    game = game or draw(st.sampled_from(GAMES))
    options = {
        option.key: draw(st.sampled_from([*option.allowed[:2], *option.menu[:3]]))
        for option in game.options
    }
    players = draw(st.integers(2, 6))
    pips = draw(st.sampled_from(["456", "123", "546", "153", "132", "345"]))
    starter = draw(st.integers(0, players - 1))
    return replace(setup(game.name, players, pips, **options), starter=starter)


def any_roll(state, rng):
    """A legal roll of symbols or pips, with every choice made at random."""
    die = rng.choice([rules.game_of(state.setup).die, PIPS])
    roll = Roll(tuple(rng.choices(die, k=rules.dice_wanted(state))))
    while choice := rules.choice(state, roll):
        roll = Roll(roll.faces, (*roll.picks, rng.choice(choice.answers).pick))
    return roll
