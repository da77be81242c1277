"""What a roll did, in words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pi_table.game import rules
from pi_table.game.effects import DRUNK, POT, Effect, Kind
from pi_table.game.state import State
from pi_table.wording import say, say_count


def summary(before: State, effects: Iterable[Effect]) -> str:
    """A roll's moves, such as "2 to Bo, 1 to the pot"."""
    moved: Counter[tuple[int, int]] = Counter()
    for effect in effects:
        if effect.kind is Kind.MOVE:
            moved[effect.source, effect.target] += effect.count
    moves = (_move(before, source, target, count) for (source, target), count in moved.items())
    return ", ".join(moves) or say("Nothing moves")


def _move(before: State, source: int, target: int, count: int) -> str:
    names = before.setup.names
    if (source, target) == (POT, DRUNK):
        return say("{name} downs the glass", name=names[before.turn])
    if target == DRUNK:
        return say("{name} drinks {count}", name=names[source], count=count)
    if target == POT and rules.tokens(before.setup).look == "bottles":
        return say("{count} to the glass", count=count)
    if target == POT:
        return say("{count} to the pot", count=count)
    if source == POT:
        return say("{count} from the pot", count=count)
    if source == before.turn:
        return say("{count} to {name}", count=count, name=names[target])
    return say("{count} from {name}", count=count, name=names[source])


def announcement(effect: Effect, names: Sequence[str], others: int = 0) -> str:
    """Empty for a move. A skip may stand for `others` as well."""
    name = names[effect.seat]
    if effect.kind is Kind.SKIP and others:
        return say_count(
            "Skipping {name} and {count} more",
            "Skipping {name} and {count} more",
            others,
            name=name,
        )
    if effect.kind is Kind.LAST_TWO:
        return say("The last two: {name} and {other}", name=name, other=names[effect.target])
    return {
        Kind.SIP: say_count("{name}, drink!", "{name}, drink {count}!", 1, name=name),
        Kind.EMPTY: say("No chips, but still in: {name}", name=name),
        Kind.OUT: say("Out of the game: {name}", name=name),
        Kind.COMEBACK: say("Back in the game: {name}", name=name),
        Kind.LAST_HOLDER: say("All dots to win: {name}", name=name),
        Kind.SKIP: say("Skipping {name}", name=name),
        Kind.WIN: say("Winner: {name}", name=name),
        Kind.CARRY: say("Nobody wins: the pot carries over"),
    }.get(effect.kind, "")
