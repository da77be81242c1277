"""Why a throw was passed over, in words."""

from pi_table.wording import say

_REASONS = {
    "too few": say("There were too few dice."),
    "too many": say("There were too many dice."),
    "cocked": say("A die was leaning."),
    "unclear": say("A face was unclear."),
    "unseen": say("The dice were not seen to tumble."),
    "wrong dice": say("A face does not belong to this game."),
    "out of turn": say("No throw was expected just then."),
    "struck out": say("It was struck out."),
    "no longer fits": say("It no longer fitted once an earlier throw was mended."),
}


def why_passed_over(reason: str) -> str:
    return _REASONS.get(reason, reason)
