"""Rolls in words: what one did, why one was not scored, and what is remarkable about it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pi_table.game import rules
from pi_table.game.state import DRUNK, POT, Effect, EffectKind, State
from pi_table.game.steps import AppliedAdjustment
from pi_table.i18n import N_, _, gettext, ngettext, translatable
from pi_table.i18n.amounts import percent
from pi_table.i18n.games import direction_name
from vision.results import Flaw, Verdict


def summary(before: State, effects: Iterable[Effect]) -> str:
    """A roll's moves, such as "2 to Bo, 1 to the pot"."""
    moved: Counter[tuple[int, int]] = Counter()
    for effect in effects:
        if effect.kind is EffectKind.MOVE:
            moved[effect.source, effect.target] += effect.count
    moves = (
        _move_words(before, source, target, count) for (source, target), count in moved.items()
    )
    return ", ".join(moves) or _("Nothing moves")


def _move_words(before: State, source: int, target: int, count: int) -> str:
    names = before.setup.names
    if (source, target) == (POT, DRUNK):
        return _("{name} downs the glass", name=names[before.turn])
    if target == DRUNK:
        return _("{name} drinks {count}", name=names[source], count=count)
    if target == POT and rules.tokens(before.setup).look == "bottles":
        return _("{count} to the glass", count=count)
    if target == POT:
        return _("{count} to the pot", count=count)
    if source == POT:
        return _("{count} from the pot", count=count)
    if source == before.turn:
        return _("{count} to {name}", count=count, name=names[target])
    return _("{count} from {name}", count=count, name=names[source])


def adjustment_words(step: AppliedAdjustment) -> str:
    change, names = step.change, step.after.setup.names
    if change.winner is not None:
        return _("Winner: {name}", name=names[change.winner])
    if change.leaver is not None:
        return _("Gone home: {name}", name=names[change.leaver])
    if change.chips is not None:
        return _("Chips counted")
    if change.order is not None:
        return _("Seats swapped")
    if change.direction is not None:
        return direction_name(change.direction)
    return _("Turn given to {name}", name=names[step.after.turn])


def announcement(effect: Effect, names: Sequence[str], others: int = 0) -> str:
    """Empty for a move. A skip may stand for `others` as well."""
    name = names[effect.seat]
    if effect.kind is EffectKind.SKIP and others:
        return ngettext(
            "Skipping {name} and {count} more",
            "Skipping {name} and {count} more",
            others,
            name=name,
        )
    if effect.kind is EffectKind.LAST_TWO:
        return _("The last two: {name} and {other}", name=name, other=names[effect.target])
    return {
        EffectKind.SIP: ngettext("{name}, drink!", "{name}, drink {count}!", 1, name=name),
        EffectKind.EMPTY: _("No chips, but still in: {name}", name=name),
        EffectKind.OUT: _("Out of the game: {name}", name=name),
        EffectKind.COMEBACK: _("Back in the game: {name}", name=name),
        EffectKind.LAST_HOLDER: _("All dots to win: {name}", name=name),
        EffectKind.SKIP: _("Skipping {name}", name=name),
        EffectKind.WIN: _("Winner: {name}", name=name),
        EffectKind.CARRY: _("Nobody wins: the pot carries over"),
    }.get(effect.kind, "")


def _flaws() -> dict[Flaw, tuple[str, str]]:
    return {
        Flaw.DARK: (_("Too dark"), N_("Too dark. Put a lamp near the tray.")),
        Flaw.BURNT: (_("Too bright"), N_("Too bright. Turn the lamp away from the tray.")),
        Flaw.BLURRED: (_("Blurred"), N_("Blurred. Focus the lens, or raise the camera.")),
        Flaw.SMALL_DICE: (
            _("Too far"),
            N_("Too far: the dice are too small. Lower the camera."),
        ),
        Flaw.FLICKERING: (
            _("Flickering"),
            N_("The light flickers. Give the tray a steady lamp."),
        ),
        Flaw.RESTLESS: (
            _("Never at rest"),
            N_("The picture is never at rest. Steady the camera, and clear the tray."),
        ),
        Flaw.LOST_DICE: (
            _("Lost from sight"),
            N_("I cannot find the dice that rolled. If they are in the tray, try another cloth."),
        ),
    }


def _reasons() -> dict[str, str]:
    return {
        Verdict.TOO_FEW: _("There were too few dice."),
        Verdict.TOO_MANY: _("There were too many dice."),
        Verdict.COCKED: _("A die was leaning."),
        Verdict.UNCLEAR: _("A face was unclear."),
        Verdict.UNSEEN: _("The dice were not seen to tumble."),
        "wrong dice": _("A face does not belong to this game."),
        "out of turn": _("No throw was expected just then."),
        "struck out": _("Someone said that it does not count."),
        "no longer fits": _("It no longer fitted once an earlier throw was corrected."),
        **{flaw: gettext(advice) for flaw, (__, advice) in _flaws().items()},
    }


def flaw_title(flaw: Flaw) -> str:
    return _flaws()[flaw][0]


def flaw_advice(flaw: Flaw) -> str:
    """What is wrong, and what to do about it."""
    return gettext(_flaws()[flaw][1])


def flaw_warning(flaw: Flaw) -> str:
    return translatable(_flaws()[flaw][1])


def why_passed_over(reason: str) -> str:
    return _reasons().get(reason, reason)


_NEAR_ENOUGH = 0.04  # by which "1 in 3" may be off, as a share of the chance


def endgame_title(state: State) -> str:
    return _("Final two") if len(state.holders) > 1 else _("Last one standing")


def could_end(chance: float) -> str:
    one_in = round(1 / chance)
    if one_in > 1 and abs(one_in * chance - 1) < _NEAR_ENOUGH:
        return _("This roll could end it: 1 in {number}", number=one_in)
    return _("This roll could end it: {chance}", chance=percent(chance))


def drink_call(swigs: int | None) -> str:
    """What follows the drinker's name plate."""
    if swigs is None:
        return _("down the glass!")
    return ngettext("drink!", "drink {count}!", swigs)


def streak_words(name: str, turns: int) -> str:
    return ngettext(
        "{name}: {count} safe turn running",
        "{name}: {count} safe turns running",
        turns,
        name=name,
    )


def swing_words(name: str, before: float, after: float) -> str:
    return _("{name}: from {old} to {new}", name=name, old=percent(before), new=percent(after))


def haul_words(name: str, chips: int) -> str:
    return ngettext("{count} chip for {name}!", "{count} chips for {name}!", chips, name=name)


def remark(change: int, number: int) -> str:
    """By a computer player whose chips have changed by so much. `number` picks among them."""
    if change > 0:
        lines = _("For me? How kind."), _("Keep them coming."), _("Beep. Mine now.")
    elif change < 0:
        lines = (
            _("That was only a loan."),
            _("I meant to do that."),
            _("Who made these dice?"),
        )
    else:
        lines = _("Just as I calculated."), _("Pure skill."), _("Nerves of steel.")
    return lines[number % len(lines)]


def winning_remark(number: int) -> str:
    lines = _("Better luck next time, human."), _("Shall we make it best of three?")
    return lines[number % len(lines)]
