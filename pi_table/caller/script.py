"""Which phrases go with a roll, at each level of commentary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pi_table.game import rules
from pi_table.game.effects import DRUNK, Effect, Kind
from pi_table.game.state import Pick, State
from pi_table.show import suspense
from pi_table.wording import calls

_ALWAYS_SAID = (Kind.WIN, Kind.CARRY, Kind.SIP)


@dataclass(frozen=True)
class Script:
    names: tuple[str, ...]
    is_full: bool  # or else it calls only turns, drinks and the end

    def turn(self, state: State, rolls: int) -> list[str]:
        if state.over:
            return []
        # A table of three would otherwise hear the same line for each player all evening.
        variety = rolls + rolls // len(self.names) * (len(self.names) % 3 == 0)
        call = calls.turn_call(self.names[state.turn], rules.dice_wanted(state), variety)
        bet = rules.usual_bet(state)
        is_deciding = self.is_full and suspense.is_deciding(state, bet)
        return [calls.suspense_call(rolls), call] if is_deciding else [call]

    def roll(self, after: State, effects: Sequence[Effect], rolls: int) -> list[str]:
        """`rolls` counts this one."""
        moved: Counter[tuple[int, int, int]] = Counter()
        for each in effects:
            if each.kind is Kind.MOVE:
                moved[each.seat, each.source, each.target] += each.count
        has_glass = rules.tokens(after.setup).look != "chips"
        moves = [
            calls.move_call(Effect(Kind.MOVE, *move, count), self.names, has_glass)
            for move, count in moved.items()
            if self.is_full or move[-1] == DRUNK
        ]
        told = (each for each in effects if self.is_full or each.kind in _ALWAYS_SAID)
        news = dict.fromkeys(filter(None, (calls.news_call(each, self.names) for each in told)))
        safe = [calls.safe_call(rolls)] if self.is_full and not moves else []
        return [*moves, *safe, *news, *self.turn(after, rolls)]

    def likely(self, state: State, picks: tuple[Pick, ...], rolls: int) -> Iterator[str]:
        """All that the next roll could bring, with every outcome's first phrase first."""
        possible = suspense.possible_rolls(state, picks)
        scripts = [self.roll(*rules.play(state, roll), rolls + 1) for roll, _ in possible]
        yield from dict.fromkeys(filter(None, (p for nth in zip_longest(*scripts) for p in nth)))
