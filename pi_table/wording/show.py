"""The drama in words: the endgame, the computer players' remarks, and the awards."""

from pi_table.game.state import State
from pi_table.wording import say, say_count
from pi_table.wording.amounts import percent

_NEAR_ENOUGH = 0.04  # by which "1 in 3" may be off, as a share of the chance


def endgame_title(state: State) -> str:
    return say("Final two") if len(state.holders) > 1 else say("Last one standing")


def could_end(chance: float) -> str:
    one_in = round(1 / chance)
    if one_in > 1 and abs(one_in * chance - 1) < _NEAR_ENOUGH:
        return say("This roll could end it: 1 in {number}", number=one_in)
    return say("This roll could end it: {chance}", chance=percent(chance))


def drink_call(swigs: int | None) -> str:
    """What follows the drinker's name plate."""
    if swigs is None:
        return say("down the glass!")
    return say_count("drink!", "drink {count}!", swigs)


def streak_words(name: str, turns: int) -> str:
    return say_count(
        "{name}: {count} safe turn running",
        "{name}: {count} safe turns running",
        turns,
        name=name,
    )


def swing_words(name: str, before: float, after: float) -> str:
    return say("{name}: from {old} to {new}", name=name, old=percent(before), new=percent(after))


def haul_words(name: str, chips: int) -> str:
    return say_count("{count} chip for {name}!", "{count} chips for {name}!", chips, name=name)


def remark(change: int, number: int) -> str:
    """By a computer player whose chips have changed by so much. `number` picks among them."""
    if change > 0:
        lines = say("For me? How kind."), say("Keep them coming."), say("Beep. Mine now.")
    elif change < 0:
        lines = (
            say("That was only a loan."),
            say("I meant to do that."),
            say("Who made these dice?"),
        )
    else:
        lines = say("Just as I calculated."), say("Pure skill."), say("Nerves of steel.")
    return lines[number % len(lines)]


def gloat(number: int) -> str:
    lines = say("Better luck next time, human."), say("Shall we make it best of three?")
    return lines[number % len(lines)]
