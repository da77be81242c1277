"""Keeps the odds of each position in the game, for the seats' plates and for its story."""

from typing import Protocol

from pi_table.game.state import State
from pi_table.odds.chances import Odds, has_odds
from pi_table.ui.state import KioskState, ShownOdds

# The old odds stay up while a roll is played out, so that the new ones give nothing away.
DELAY_SECONDS = 0.7  # after the dice have landed


class OddsSource(Protocol):
    def get(self, state: State) -> Odds | None: ...


class OddsTracker:
    def __init__(self, source: OddsSource | None) -> None:
        self._source = source
        self._game = 0
        self._known: dict[object, Odds] = {}

    def to_show(self, kiosk: KioskState, now: float) -> ShownOdds:
        match, shown, landed_at = kiosk.table.match, kiosk.odds, kiosk.last_change.landed_at
        if not (match and self._source and kiosk.settings.show_odds and has_odds(match.state)):
            return ShownOdds()
        if match.number != self._game:
            self._game, self._known = match.number, {}
        if kiosk.in_play:
            odds = self._odds(match.state)
            if landed_at is not None and now < landed_at + DELAY_SECONDS:
                return ShownOdds(shown.now)
            before = self._known.get(_key(match.rolls[-1].before)) if match.rolls else None
            return ShownOdds(odds, before)
        if shown.by_roll or match.closed:
            return ShownOdds(shown.now, by_roll=shown.by_roll)
        # Quick play or a restart leaves gaps, which are filled one at a time.
        positions = [each.before for each in match.rolls]
        if gap := next((each for each in positions if _key(each) not in self._known), None):
            self._odds(gap)
            return ShownOdds(shown.now)
        return ShownOdds(shown.now, by_roll=tuple(self._known[_key(p)].win for p in positions))

    def _odds(self, state: State) -> Odds | None:
        if _key(state) not in self._known and self._source and (odds := self._source.get(state)):
            self._known[_key(state)] = odds
        return self._known.get(_key(state))


def _key(state: State) -> object:
    return state.chips, state.seats_after(state.turn), state.out
