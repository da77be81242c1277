"""A game's result, as JSON for programs and as text for people."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from pi_table.game import rules
from pi_table.game.state import EffectKind, State
from pi_table.game.steps import ScoredRoll, Step
from pi_table.i18n.amounts import held
from pi_table.i18n.money import money
from pi_table.i18n.rolls import adjustment_words, announcement, summary
from pi_table.table.evening import winnings


@dataclass(frozen=True)
class Result:
    steps: Sequence[Step]
    state: State
    times: Sequence[float] | None = None  # for a film: the second at which each roll was scored

    def as_json(self, **more: object) -> str:
        """One line."""
        state, names = self.state, self.state.setup.names
        rolls = [_roll_fields(played) for played in self.steps if isinstance(played, ScoredRoll)]
        if self.times is not None:
            for fields, at in zip(rolls, self.times, strict=True):
                fields["at"] = round(at, 3)
        result = {
            "rolls": rolls,
            "chips": dict(zip(names, state.chips, strict=True)),
            "pot": state.pot,
            "winner": None if state.winner is None else names[state.winner],
            "over": state.over,
            "game": state.setup.game,
        }
        if state.setup.stake:
            result["cents"] = dict(zip(names, winnings(state), strict=True))
        return json.dumps(result | more)

    def as_text(self) -> str:
        """Each roll, then the ledger and the outcome."""
        marks = (f"{at:.1f} s" for at in self.times) if self.times else (f"{n}." for n in count(1))
        rolls = [
            [next(marks), *_roll_words(step)]
            if isinstance(step, ScoredRoll)
            else ["", "", "", adjustment_words(step)]
            for step in self.steps
        ]
        state, tokens = self.state, rules.tokens(self.state.setup)
        ledger = [
            [
                name,
                held(tokens, chips),
                money(cents, state.setup.currency, signed=True) if cents else "",
            ]
            for name, chips, cents in zip(
                state.setup.names, state.chips, winnings(state), strict=True
            )
        ]
        ledger.append(
            ["The pot" if tokens.look == "chips" else "The glass", held(tokens, state.pot), ""]
        )
        return "\n\n".join(filter(None, [columns(rolls), columns(ledger), outcome(state)]))


def outcome(state: State) -> str:
    names = state.setup.names
    if state.winner is not None:
        return f"Winner: {names[state.winner]}"
    return "Nobody wins: the pot carries over" if state.over else f"To roll: {names[state.turn]}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    from tabulate import tabulate  # slow to load, and the kiosk prints no table

    return str(tabulate(rows, tablefmt="plain", disable_numparse=True))


def _roll_words(played: ScoredRoll) -> list[str]:
    names, told = played.before.setup.names, (EffectKind.SIP, EffectKind.OUT)
    news = [announcement(each, names) for each in played.effects if each.kind in told]
    return [
        played.player,
        " ".join(played.roll.faces),
        "; ".join([summary(played.before, played.effects), *news]),
    ]


def _roll_fields(played: ScoredRoll) -> dict[str, Any]:
    setup = played.before.setup
    fields: dict[str, Any] = {"player": played.player, "faces": played.roll.faces}
    for kind in rules.game_of(setup).pick_kinds:
        values = played.roll.picked(kind.word)
        fields[kind.word] = [setup.names[seat] for seat in values] if kind.of_seats else sum(values)
    return fields
