"""Keeps the odds of each position in the game, for the seats' plates and for its story."""

from typing import Any, Protocol

from pi_table.game.state import State
from pi_table.odds.chances import Odds, has_odds
from pi_table.ui.state import KioskState

# The old odds stay up while a roll is played out, so that the new ones give nothing away.
DELAY_SECONDS = 0.7  # after the dice have landed


class OddsSource(Protocol):
    def get(self, state: State) -> Odds | None: ...


class OddsTracker:
    def __init__(self, source: OddsSource | None) -> None:
        self._source = source
        self._game = 0
        self._known: dict[tuple[tuple[int, ...], int], Odds] = {}

    def news(self, kiosk: KioskState, now: float) -> dict[str, Any]:
        """The fields of the state that have changed."""
        figures = {"odds": None, "odds_before": None, "chances": ()} | self._figures(kiosk, now)
        return {key: value for key, value in figures.items() if value != getattr(kiosk, key)}

    def _figures(self, kiosk: KioskState, now: float) -> dict[str, Any]:
        match = kiosk.table.match
        if not (match and self._source and kiosk.settings.show_odds and has_odds(match.state)):
            return {}
        if match.number != self._game:
            self._game, self._known = match.number, {}
        if kiosk.in_play:
            odds = self._odds(match.state)
            if kiosk.landed_at is not None and now < kiosk.landed_at + DELAY_SECONDS:
                return {"odds": kiosk.odds}
            before = self._known.get(_key(match.rolls[-1].before)) if match.rolls else None
            return {"odds": odds, "odds_before": before}
        if kiosk.chances or match.closed:
            return {"odds": kiosk.odds, "chances": kiosk.chances}
        # Quick play or a restart leaves gaps, which are filled one at a time.
        positions = [each.before for each in match.rolls]
        if gap := next((each for each in positions if _key(each) not in self._known), None):
            self._odds(gap)
            return {"odds": kiosk.odds}
        return {"odds": kiosk.odds, "chances": tuple(self._known[_key(p)].win for p in positions)}

    def _odds(self, state: State) -> Odds | None:
        if _key(state) not in self._known and self._source and (odds := self._source.get(state)):
            self._known[_key(state)] = odds
        return self._known.get(_key(state))


def _key(state: State) -> tuple[tuple[int, ...], int]:
    return state.chips, state.turn
