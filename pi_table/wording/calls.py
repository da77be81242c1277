"""What the caller says. Each phrase stands alone, so that it can be rendered ahead and kept."""

from collections.abc import Sequence

from pi_table.game.effects import DRUNK, POT, Effect, Kind
from pi_table.wording import say, say_count
from pi_table.wording.amounts import is_solo_player


def turn_call(name: str, dice: int, variety: int) -> str:
    lines = (
        say_count("{name}, one die.", "{name}, {count} dice.", dice, name=name),
        say_count("Over to {name}. One die.", "Over to {name}. {count} dice.", dice, name=name),
        say_count("{name}, roll one.", "{name}, roll {count}.", dice, name=name),
    )
    return lines[variety % len(lines)]


def move_call(move: Effect, names: Sequence[str], has_glass: bool) -> str:
    source, target, count = move.source, move.target, move.count
    if (source, target) == (POT, DRUNK):
        return say("{name}, down the glass!", name=names[move.seat])
    if target == DRUNK:
        return say_count("{name}, drink!", "{name}, drink {count}!", count, name=names[source])
    if target == POT and has_glass:
        return say_count("One to the glass.", "{count} to the glass.", count)
    if target == POT:
        return say_count("One to the pot.", "{count} to the pot.", count)
    if source == POT:
        return say_count("One from the pot.", "{count} from the pot.", count)
    if source == move.seat:
        return say_count("One to {name}.", "{count} to {name}.", count, name=names[target])
    return say_count("One from {name}.", "{count} from {name}.", count, name=names[source])


def safe_call(variety: int) -> str:
    lines = say("Nothing moves."), say("All safe."), say("No harm done.")
    return lines[variety % len(lines)]


def suspense_call(variety: int) -> str:
    lines = say("This roll could end it."), say("This could be the last roll.")
    return lines[variety % len(lines)]


def news_call(effect: Effect, names: Sequence[str]) -> str:
    """Empty for what is not worth saying."""
    name = names[effect.seat]
    is_you = is_solo_player(name)
    match effect.kind:
        case Kind.COMEBACK:
            return say("You are back in!") if is_you else say("{name} is back in!", name=name)
        case Kind.EMPTY:
            return say("No chips left for {name}.", name=name)
        case Kind.OUT:
            return say("You are out.") if is_you else say("{name} is out.", name=name)
        case Kind.LAST_TWO:
            return say("Final two: {name} and {other}.", name=name, other=names[effect.target])
        case Kind.LAST_HOLDER:
            return say("All dots to win.")
        case Kind.SIP:
            return say_count("{name}, drink!", "{name}, drink {count}!", 1, name=name)
        case Kind.WIN:
            return say("You win!") if is_you else say("The winner is {name}!", name=name)
        case Kind.CARRY:
            return say("Nobody wins. The pot carries over.")
    return ""
