"""The games, their options and their choices, in words. The rules themselves have none."""

from typing import NamedTuple

from pi_table.game.base import STAKE, Option
from pi_table.game.commitment import COMMIT
from pi_table.game.state import TO_THE_LEFT, Answer, Question, Roll, Setup, State
from pi_table.i18n import _
from pi_table.i18n.money import money


class Description(NamedTuple):
    title: str
    about: str  # one line for a menu


def game_words() -> dict[str, Description]:
    return {
        "classic": Description(
            _("Classic"), _("Pass chips left, right and to the pot. Keep the last one.")
        ),
        "commitment": Description(
            _("Commitment"), _("Bet chips before you roll. A C pays double.")
        ),
        "wild": Description(
            _("Wild"), _("Classic, with a wild face that takes chips from anyone.")
        ),
        "drinks": Description(_("Drinks"), _("For adults; any drink will do. Make yours last.")),
    }


def option_words() -> dict[str, Description]:
    return {
        "chips": Description(_("Starting chips"), _("How many chips each player starts with.")),
        "stake": Description(
            _("Stake"), _("What each chip is worth. The winner takes everything.")
        ),
        "dots_to_win": Description(
            _("Dots to win"), _("The last player with chips must roll all dots.")
        ),
        "sips": Description(_("Sips"), _("Drink when you lose a chip to the pot.")),
        "wilds_win": Description(_("Three wilds win"), _("Three wilds win the game at once.")),
        "elimination": Description(
            _("Elimination"), _("End a turn with no chips, and you are out.")
        ),
        "one_die": Description(_("One die"), _("Everyone rolls one die instead of two.")),
        "bottles": Description(_("Bottles"), _("How many bottles each player starts with.")),
        "swigs": Description(_("Swigs a bottle"), _("How many swigs empty a bottle.")),
    }


def option_value(option: Option, value: int, currency: str) -> str:
    if option is STAKE:
        return _("{amount} a chip", amount=money(value, currency)) if value else _("No money")
    return on_or_off(value) if option.is_switch else str(value)


def on_or_off(on: int) -> str:
    return _("On") if on else _("Off")


def direction_name(direction: int) -> str:
    return _("Clockwise") if direction == TO_THE_LEFT else _("Anticlockwise")


def face_name(face: str) -> str:
    names = {"L": _("Left"), "C": _("Center"), "R": _("Right")}
    return (names | {"dot": _("Dot"), "wild": _("Wild")}).get(face, face)


def how_to_play(setup: Setup) -> tuple[str, ...]:
    """A few short sentences, true of these options."""
    on = setup.options.get
    if setup.game == "drinks":
        return (
            _("Always roll three dice. Any drink will do."),
            _("L: your left neighbour takes a swig. R: your right neighbour does."),
            _("C: pour a swig of yours into the glass."),
            _("Three dots: you down the glass."),
            _("When your drink is gone, you are out. The last player in wins."),
        )
    if setup.game == "commitment":
        lines = [
            _("First commit as many of your chips to the pot as you dare."),
            _("Then roll one die.")
            if on("one_die")
            else _("Then roll two dice, or one if you began with one chip."),
            _("Each C pays 2 from the pot for one committed chip. The rest stay in the pot."),
            _("L passes a chip left, and R right."),
        ]
    else:
        lines = [
            _("Roll one die for each chip you hold, three at most."),
            _("L passes a chip left, R right, and C to the pot. A dot keeps it."),
        ]
    if on("sips"):
        lines.append(_("Lose a chip to the pot, and you drink."))
    if on("wilds_win"):
        lines.append(_("A wild takes a chip from any player. Three wilds win the game."))
    elif setup.game == "wild":
        lines.append(_("A wild takes a chip from any player. Three wilds take the pot."))
    return (
        *lines,
        _("End your turn with no chips, and you are out.")
        if on("elimination")
        else _("No chips? You are still in: a neighbour may pass you one."),
        _("The last player with chips must roll all dots to win the pot.")
        if on("dots_to_win")
        else _("The last player with chips wins the pot."),
    )


def prompt(choice: Question) -> str:
    return _("Commit how many chips?") if choice.kind == COMMIT else _("Take a chip from whom?")


def call(choice: Question) -> str:
    """The prompt as it follows the roller's name plate."""
    return _("commit how many chips?") if choice.kind == COMMIT else _("take a chip from whom?")


def answer_label(state: State, answer: Answer) -> str:
    if answer.seat is None:
        return _("Commit {count}", count=answer.pick.value)
    return state.setup.names[answer.seat]


def answer_note(answer: Answer) -> str:
    if answer.seat is not None:
        return _("has {count}", count=answer.holds)
    return _("can win {count}", count=answer.can_win) if answer.can_win else ""


def bet(roll: Roll) -> str:
    """Empty in a game without bets."""
    return "".join(_("bet {count}", count=count) for count in roll.picked(COMMIT))
