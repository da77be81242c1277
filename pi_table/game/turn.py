"""The scratch pad on which a game works out one roll."""

from dataclasses import replace

from pi_table.game.state import DRUNK, POT, Effect, EffectKind, Roll, State


class RollResolver:
    """Tokens change hands only through `move`, so the effects always add up to the new state."""

    def __init__(self, state: State, roll: Roll, symbols: tuple[str, ...]) -> None:
        self.before = state
        self.roll = roll
        self.symbols = symbols
        self.roller = state.turn
        self.names = state.setup.names
        self.options = state.setup.options
        self.chips = list(state.chips)
        self.pot = state.pot
        self.out = set(state.out)
        self.effects: list[Effect] = []
        self._over = False
        self._winner: int | None = None

    @property
    def holders(self) -> list[int]:
        return [seat for seat, held in enumerate(self.chips) if held]

    def dice(self, symbol: str) -> list[int]:
        """The places in the roll of the dice that show this symbol."""
        return [die for die, shown in enumerate(self.symbols) if shown == symbol]

    def neighbour(self, direction: int) -> int:
        """The roller's nearest neighbour who is still in the ring."""
        return next(s for s in self.before.seats_after(self.roller, direction) if s not in self.out)

    def move(self, source: int, target: int, count: int = 1, die: int | None = None) -> None:
        """Moves as many of the tokens as the source has."""
        count = min(count, self.pot if source == POT else self.chips[source])
        if not count:
            return
        for place, change in (source, -count), (target, count):
            if place == POT:
                self.pot += change
            elif place != DRUNK:
                self.chips[place] += change
        self.effects.append(Effect(EffectKind.MOVE, self.roller, source, target, count, die))

    def announce(self, kind: EffectKind, seat: int, count: int = 0) -> None:
        self.effects.append(Effect(kind, seat, count=count))

    def put_out(self, seat: int) -> None:
        self.out.add(seat)
        self.announce(EffectKind.OUT, seat)

    def end_game(self, winner: int | None) -> None:
        self._over, self._winner = True, winner

    def end_if_one_holder(self) -> None:
        if len(self.holders) == 1:
            self.end_game(self.holders[0])

    def finish(self) -> tuple[State, tuple[Effect, ...]]:
        """Adds what every game announces alike, and passes the turn on."""
        used = {effect.die for effect in self.effects}
        idle = [die for die in range(len(self.symbols)) if die not in used]
        self.effects += [Effect(EffectKind.KEEP, self.roller, die=die) for die in idle]
        turn = self.roller
        if self._winner is not None:
            self.announce(EffectKind.WIN, self._winner, self.pot)
        elif self._over:
            self.announce(EffectKind.CARRY, turn, self.pot)
        else:
            self._announce_changes_of_standing()
            turn = self._pass_on()
        state = replace(
            self.before,
            chips=tuple(self.chips),
            pot=self.pot,
            turn=turn,
            out=frozenset(self.out),
            over=self._over,
            winner=self._winner,
        )
        return state, tuple(self.effects)

    def _announce_changes_of_standing(self) -> None:
        before, holders = self.before.holders, self.holders
        for seat in sorted(set(before) - set(holders) - self.out):
            self.announce(EffectKind.EMPTY, seat)
        for seat in sorted(set(holders) - set(before)):
            self.announce(EffectKind.COMEBACK, seat)
        if len(holders) == 2 < len(before):
            self.effects.append(Effect(EffectKind.LAST_TWO, holders[0], target=holders[1]))
        elif len(holders) == 1 and tuple(holders) != before:
            self.announce(EffectKind.LAST_HOLDER, holders[0])

    def _pass_on(self) -> int:
        for seat in self.before.seats_after(self.roller):
            if self.chips[seat]:
                break
            if seat not in self.out:
                self.announce(EffectKind.SKIP, seat)
        return seat
