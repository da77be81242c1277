"""The games, their options and their choices, in words. The rules themselves have none."""

from typing import NamedTuple

from pi_table.game.commitment import COMMIT
from pi_table.game.options import STAKE, Option
from pi_table.game.state import Answer, Choice, Roll, Setup, State
from pi_table.wording import say
from pi_table.wording.amounts import money


class Described(NamedTuple):
    title: str
    about: str  # one line for a menu


def game_words() -> dict[str, Described]:
    return {
        "classic": Described(
            say("Classic"), say("Pass chips left, right and to the pot. Keep the last one.")
        ),
        "commitment": Described(
            say("Commitment"), say("Bet chips before you roll. A C pays double.")
        ),
        "wild": Described(
            say("Wild"), say("Classic, with a wild face that takes chips from anyone.")
        ),
        "drinks": Described(say("Drinks"), say("For adults; any drink will do. Make yours last.")),
    }


def option_words() -> dict[str, Described]:
    return {
        "chips": Described(say("Starting chips"), say("How many chips each player starts with.")),
        "stake": Described(
            say("Stake"), say("What each chip is worth. The winner takes everything.")
        ),
        "dots_to_win": Described(
            say("Dots to win"), say("The last player with chips must roll all dots.")
        ),
        "sips": Described(say("Sips"), say("Drink when you lose a chip to the pot.")),
        "wilds_win": Described(say("Three wilds win"), say("Three wilds win the game at once.")),
        "elimination": Described(
            say("Elimination"), say("End a turn with no chips, and you are out.")
        ),
        "one_die": Described(say("One die"), say("Everyone rolls one die instead of two.")),
        "bottles": Described(say("Bottles"), say("How many bottles each player starts with.")),
        "swigs": Described(say("Swigs a bottle"), say("How many swigs empty a bottle.")),
    }


def option_value(option: Option, value: int, currency: str) -> str:
    if option is STAKE:
        return say("{amount} a chip", amount=money(value, currency)) if value else say("No money")
    return on_or_off(value) if option.is_switch else str(value)


def on_or_off(on: int) -> str:
    return say("On") if on else say("Off")


def face_name(face: str) -> str:
    names = {"L": say("Left"), "C": say("Center"), "R": say("Right")}
    return (names | {"dot": say("Dot"), "wild": say("Wild")}).get(face, face)


def how_to_play(setup: Setup) -> tuple[str, ...]:
    """A few short sentences, true of these options."""
    on = setup.options.get
    if setup.game == "drinks":
        return (
            say("Always roll three dice. Any drink will do."),
            say("L: your left neighbour takes a swig. R: your right neighbour does."),
            say("C: pour a swig of yours into the glass."),
            say("Three dots: you down the glass."),
            say("When your drink is gone, you are out. The last player in wins."),
        )
    if setup.game == "commitment":
        lines = [
            say("First commit as many of your chips to the pot as you dare."),
            say("Then roll one die.")
            if on("one_die")
            else say("Then roll two dice, or one if you began with one chip."),
            say("Each C pays 2 from the pot for one committed chip. The rest stay in the pot."),
            say("L passes a chip left, and R right."),
        ]
    else:
        lines = [
            say("Roll one die for each chip you hold, three at most."),
            say("L passes a chip left, R right, and C to the pot. A dot keeps it."),
        ]
    if on("sips"):
        lines.append(say("Lose a chip to the pot, and you drink."))
    if on("wilds_win"):
        lines.append(say("A wild takes a chip from any player. Three wilds win the game."))
    elif setup.game == "wild":
        lines.append(say("A wild takes a chip from any player. Three wilds take the pot."))
    return (
        *lines,
        say("End your turn with no chips, and you are out.")
        if on("elimination")
        else say("No chips? You are still in: a neighbour may pass you one."),
        say("The last player with chips must roll all dots to win the pot.")
        if on("dots_to_win")
        else say("The last player with chips wins the pot."),
    )


def prompt(choice: Choice) -> str:
    return say("Commit how many chips?") if choice.kind == COMMIT else say("Take a chip from whom?")


def call(choice: Choice) -> str:
    """The prompt as it follows the roller's name plate."""
    return say("commit how many chips?") if choice.kind == COMMIT else say("take a chip from whom?")


def answer_label(state: State, answer: Answer) -> str:
    if answer.seat is None:
        return say("Commit {count}", count=answer.pick.value)
    return state.setup.names[answer.seat]


def answer_note(answer: Answer) -> str:
    if answer.seat is not None:
        return say("has {count}", count=answer.holds)
    return say("can win {count}", count=answer.can_win) if answer.can_win else ""


def bet(roll: Roll) -> str:
    """Empty in a game without bets."""
    return "".join(say("bet {count}", count=count) for count in roll.picked(COMMIT))
