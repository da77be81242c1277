"""Why a throw was passed over, or the camera cannot see, in words."""

from pi_table.wording import say
from vision.results import Flaw, Verdict


def _flaws() -> dict[Flaw, tuple[str, str]]:
    return {
        Flaw.DARK: (say("Too dark"), say("Too dark. Put a lamp near the tray.")),
        Flaw.BURNT: (say("Too bright"), say("Too bright. Turn the lamp away from the tray.")),
        Flaw.BLURRED: (say("Blurred"), say("Blurred. Focus the lens, or raise the camera.")),
        Flaw.SMALL_DICE: (
            say("Too far"),
            say("Too far: the dice are too small. Lower the camera."),
        ),
        Flaw.FLICKERING: (
            say("Flickering"),
            say("The light flickers. Give the tray a steady lamp."),
        ),
        Flaw.RESTLESS: (
            say("Never at rest"),
            say("The picture is never at rest. Steady the camera, and clear the tray."),
        ),
    }


def _reasons() -> dict[str, str]:
    return {
        Verdict.TOO_FEW: say("There were too few dice."),
        Verdict.TOO_MANY: say("There were too many dice."),
        Verdict.COCKED: say("A die was leaning."),
        Verdict.UNCLEAR: say("A face was unclear."),
        Verdict.UNSEEN: say("The dice were not seen to tumble."),
        "wrong dice": say("A face does not belong to this game."),
        "out of turn": say("No throw was expected just then."),
        "struck out": say("It was struck out."),
        "no longer fits": say("It no longer fitted once an earlier throw was mended."),
        **{flaw: advice for flaw, (_, advice) in _flaws().items()},
    }


def flaw_title(flaw: Flaw) -> str:
    return _flaws()[flaw][0]


def flaw_advice(flaw: Flaw) -> str:
    """What is wrong, and what to do about it."""
    return _flaws()[flaw][1]


def why_passed_over(reason: str) -> str:
    return _reasons().get(reason, reason)
