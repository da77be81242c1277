"""The one rule for inputs that come too late, be they presses, throws or taps on a phone.

Each input carries the revision of what its sender was shown. It is stale if the control that it
used has come to mean something else since then.
"""

import secrets
from collections.abc import Hashable, Mapping
from itertools import count

from pi_table.table.state import TableState
from pi_table.ui.page import Action

# From a random start, so that no revision from before a restart or from another sender is valid.
_revisions = count(secrets.randbelow(2**40))


class StalenessGuard:
    """Follows what each control of one sender would do."""

    def __init__(self) -> None:
        self.revision = next(_revisions)
        self._meanings: dict[Hashable, tuple[object, int]] = {}  # each with its first revision

    def update(self, meanings: Mapping[Hashable, object]) -> None:
        same = {
            control: known
            for control, known in self._meanings.items()
            if control in meanings and known[0] == meanings[control]
        }
        if not len(same) == len(meanings) == len(self._meanings):
            self.revision = next(_revisions)
            self._meanings = {each: (meanings[each], self.revision) for each in meanings} | same

    def is_stale(self, control: Hashable, seen: int | None) -> bool:
        """With no revision, the sender means whatever is there now."""
        _, since = self._meanings.get(control, (None, self.revision))
        return seen is not None and not since <= seen <= self.revision


def meaning_of(action: Action, table: TableState) -> object:
    """The same commands mean something else on another turn."""
    return table.turn if action.commands else None, action.commands, action.to, action.close
