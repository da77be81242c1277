"""What the caller says. Each phrase stands alone, so that it can be synthesised ahead."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pi_table.game import rules
from pi_table.game.state import DRUNK, POT, Effect, EffectKind, Pick, State
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import is_solo_player
from pi_table.table import drama

_ALWAYS_SAID = (EffectKind.WIN, EffectKind.CARRY, EffectKind.SIP)


@dataclass(frozen=True)
class Commentary:
    names: tuple[str, ...]
    is_full: bool  # or else it calls only turns, drinks and the end

    def turn(self, state: State, rolls: int) -> list[str]:
        if state.over:
            return []
        # A table of three would otherwise hear the same line for each player all evening.
        variety = rolls + rolls // len(self.names) * (len(self.names) % 3 == 0)
        call = turn_call(self.names[state.turn], rules.dice_wanted(state), variety)
        bet = rules.usual_bet(state)
        is_deciding = self.is_full and drama.is_deciding(state, bet)
        return [suspense_call(rolls), call] if is_deciding else [call]

    def roll(self, after: State, effects: Sequence[Effect], rolls: int) -> list[str]:
        """`rolls` counts this one."""
        moved: Counter[tuple[int, int, int]] = Counter()
        for each in effects:
            if each.kind is EffectKind.MOVE:
                moved[each.seat, each.source, each.target] += each.count
        has_glass = rules.tokens(after.setup).look != "chips"
        moves = [
            move_call(Effect(EffectKind.MOVE, *move, count), self.names, has_glass)
            for move, count in moved.items()
            if self.is_full or move[-1] == DRUNK
        ]
        told = (each for each in effects if self.is_full or each.kind in _ALWAYS_SAID)
        news = dict.fromkeys(filter(None, (news_call(each, self.names) for each in told)))
        safe = [safe_call(rolls)] if self.is_full and not moves else []
        return [*moves, *safe, *news, *self.turn(after, rolls)]

    def after_correction(self, state: State, rolls: int) -> list[str]:
        if state.winner is None:
            return self.turn(state, rolls)
        return [news_call(Effect(EffectKind.WIN, state.winner), self.names)]

    def likely(self, state: State, picks: tuple[Pick, ...], rolls: int) -> Iterator[str]:
        """All that the next roll could bring, with every outcome's first phrase first."""
        possible = drama.possible_rolls(state, picks)
        scripts = [self.roll(*rules.play(state, roll), rolls + 1) for roll, __ in possible]
        yield from dict.fromkeys(filter(None, (p for nth in zip_longest(*scripts) for p in nth)))


def turn_call(name: str, dice: int, variety: int) -> str:
    lines = (
        ngettext("{name}, one die.", "{name}, {count} dice.", dice, name=name),
        ngettext("Over to {name}. One die.", "Over to {name}. {count} dice.", dice, name=name),
        ngettext("{name}, roll one.", "{name}, roll {count}.", dice, name=name),
    )
    return lines[variety % len(lines)]


def move_call(move: Effect, names: Sequence[str], has_glass: bool) -> str:
    source, target, count = move.source, move.target, move.count
    if (source, target) == (POT, DRUNK):
        return _("{name}, down the glass!", name=names[move.seat])
    if target == DRUNK:
        return ngettext("{name}, drink!", "{name}, drink {count}!", count, name=names[source])
    if target == POT and has_glass:
        return ngettext("One to the glass.", "{count} to the glass.", count)
    if target == POT:
        return ngettext("One to the pot.", "{count} to the pot.", count)
    if source == POT:
        return ngettext("One from the pot.", "{count} from the pot.", count)
    if source == move.seat:
        return ngettext("One to {name}.", "{count} to {name}.", count, name=names[target])
    return ngettext("One from {name}.", "{count} from {name}.", count, name=names[source])


def safe_call(variety: int) -> str:
    lines = _("Nothing moves."), _("All safe."), _("No harm done.")
    return lines[variety % len(lines)]


def suspense_call(variety: int) -> str:
    lines = _("This roll could end it."), _("This could be the last roll.")
    return lines[variety % len(lines)]


def news_call(effect: Effect, names: Sequence[str]) -> str:
    """Empty for what is not worth saying."""
    name = names[effect.seat]
    is_you = is_solo_player(name)
    match effect.kind:
        case EffectKind.COMEBACK:
            return _("You are back in!") if is_you else _("{name} is back in!", name=name)
        case EffectKind.EMPTY:
            return _("No chips left for {name}.", name=name)
        case EffectKind.OUT:
            return _("You are out.") if is_you else _("{name} is out.", name=name)
        case EffectKind.LAST_TWO:
            return _("Final two: {name} and {other}.", name=name, other=names[effect.target])
        case EffectKind.LAST_HOLDER:
            return _("All dots to win.")
        case EffectKind.SIP:
            return ngettext("{name}, drink!", "{name}, drink {count}!", 1, name=name)
        case EffectKind.WIN:
            return _("You win!") if is_you else _("The winner is {name}!", name=name)
        case EffectKind.CARRY:
            return _("Nobody wins. The pot carries over.")
    return ""
