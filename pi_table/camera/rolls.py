"""Matches the groups of dice that the camera saw to the number that the game expects.

The number may choose between whole groups, or add up groups that were thrown one after another. It
never chooses among the dice of a group.
"""

from collections.abc import Sequence
from dataclasses import replace

from vision.results import Die, Doubt, Group, GroupKind, Throw, TrayState, Verdict

ASKEW = 0.25  # sine of a scored die's lean, from which the table may want to throw it again


class RollMatcher:
    def __init__(self) -> None:
        self.cup = False  # whether dice that are uncovered or set down count as thrown
        self._count: int | None = None
        self._dice: dict[int, Die] = {}  # in the tray
        self._thrown: list[Group] = []  # since the last roll, and still lying there
        self._placed: list[Group] = []  # since the last of those
        self._are_spares = False  # the last of those came with a throw
        self._refused: tuple[int, ...] = ()  # too many
        self._scored: dict[int, Die] = {}
        self._reported: object = None  # the gist of the last report

    def expect(self, count: int | None) -> None:
        """How many dice make the next roll. With None any number does, and with 0 none."""
        if count != self._count:
            self.dismiss()
            self._count = count

    def dismiss(self) -> None:
        """Treats the dice that are waiting as left lying."""
        self._scored = {id: self._dice[id] for id in _ids(self._thrown)} or self._scored
        self._thrown, self._placed, self._refused, self._reported = [], [], (), None

    def update(self, state: TrayState) -> Throw | None:
        """A sure throw is reported once. Any other is reported whenever it changes."""
        before, self._dice = self._dice, dict(state.dice)
        self._thrown = [kept for group in self._thrown if (kept := self._left_of(group, before))]
        self._placed = [kept for group in self._placed if (kept := self._left_of(group, before))]
        self._refused = tuple(id for id in self._refused if id in self._dice)
        if self._count == 0:
            return None
        self._add(state.groups)
        groups = self._choose()
        if state.hidden.intersection(_ids(groups)):
            return None  # the hand may be taking them
        dice = tuple(self._dice[id] for id in _ids(groups))
        verdict = self._verdict(groups, dice)
        throw = Throw(dice, state.at, verdict, groups[0].direction if groups else None)
        gist = (verdict, throw.faces, _ids(groups)) if dice else None
        if gist == self._reported or (self._refused and not dice):
            return None
        self._reported = gist
        if verdict is Verdict.SURE:
            self.dismiss()
        elif verdict is Verdict.TOO_MANY:  # taking the extra dice away would be choosing among them
            self._refused, self._thrown, self._placed = _ids(groups), [], []
        return throw

    def _left_of(self, group: Group, before: dict[int, Die]) -> Group | None:
        """Its dice that still lie there. One that has changed its face must be vouched for."""
        ids = tuple(id for id in group.ids if id in self._dice)
        is_turned = any(_is_turned(before[id], self._dice[id]) for id in ids)
        kind = GroupKind.UNCERTAIN if is_turned and group.kind is GroupKind.THROWN else group.kind
        return replace(group, kind=kind, ids=ids) if ids else None

    def _add(self, groups: Sequence[Group]) -> None:
        by_kind = {group.kind: group for group in groups}
        thrown, uncertain, placed, moved = (by_kind.get(kind) for kind in GroupKind)
        uncovered = [group for group in (uncertain, placed) if group]
        if self.cup and uncovered and not thrown and not any(g.may_be_old for g in uncovered):
            thrown, uncertain, placed = Group(GroupKind.THROWN, _ids(uncovered)), None, None
        if new := thrown or uncertain:
            # A group of the right size stands alone: those before it were spares that fell.
            stands_alone = self._count in (None, len(new.ids))
            self._thrown, self._placed = [new] if stands_alone else [*self._thrown, new], []
        if placed:
            self._placed.append(placed)
            self._are_spares = bool(new)
            # After a throw that a hand hid, a new die may pass for one that lay there before.
            if moved and not new and len(_ids([placed, moved])) == self._count:
                waiting = _ids(self._thrown + self._placed)
                if not set(moved.ids).intersection(waiting):
                    self._placed[-1] = replace(placed, ids=_ids([placed, moved]))

    def _choose(self) -> list[Group]:
        """Dice that were not seen to tumble are only ever offered."""
        latest = [] if self._are_spares else self._placed[-1:]
        if self._count is None:
            return self._thrown or latest
        # Dice that were seen to tumble come first. If all are in doubt, the newest do.
        has_tumbled = any(each.kind is GroupKind.THROWN for each in self._thrown)
        preferred = (self._thrown, latest) if has_tumbled else (latest, self._thrown)
        for choice in *preferred, self._thrown + self._placed:
            if len(_ids(choice)) == self._count:
                return choice
        # A hand may have hidden a throw, and spares that came with it. A lone die waits for more.
        return self._thrown or (latest if len(_ids(latest)) > 1 else [])

    def _verdict(self, groups: Sequence[Group], dice: Sequence[Die]) -> Verdict:
        doubts = {die.doubt for die in dice}
        if not dice:
            return Verdict.WITHDRAWN
        if all(group.kind is GroupKind.PLACED for group in groups):
            return Verdict.UNSEEN
        if self._count is not None and len(dice) != self._count:
            return Verdict.TOO_FEW if len(dice) < self._count else Verdict.TOO_MANY
        is_seen = all(group.kind is GroupKind.THROWN for group in groups)
        if not is_seen or (len(dice) == 1 and self._is_thrown_again()):
            return Verdict.UNSEEN
        if Doubt.COCKED in doubts:
            return Verdict.COCKED
        return Verdict.UNCLEAR if Doubt.UNCLEAR in doubts else Verdict.SURE

    def _is_thrown_again(self) -> bool:
        """Whether one die has been picked out of the last roll, and it lay askew."""
        gone = [die for id, die in self._scored.items() if id not in self._dice]
        return len(gone) == 1 < len(self._scored) and gone[0].lean > ASKEW


def _is_turned(before: Die, now: Die) -> bool:
    """A cocked die shows two faces, and may be read by either."""
    is_cocked = before.doubt is now.doubt is Doubt.COCKED
    return now.face != before.face and before.doubt is not Doubt.UNCLEAR and not is_cocked


def _ids(groups: Sequence[Group]) -> tuple[int, ...]:
    return tuple(id for group in groups for id in group.ids)
