"""The one rule for late inputs."""

from hypothesis import given
from hypothesis import strategies as st

from pi_table.ui.staleness import StalenessGuard


@given(st.lists(st.dictionaries(st.sampled_from("ab"), st.integers(0, 2)), min_size=1, max_size=8))
def test_an_input_is_stale_exactly_if_its_control_has_changed_since(history):
    guard, seen = StalenessGuard(), []
    for meanings in history:
        guard.update(meanings)
        seen.append(guard.revision)
    for control, meaning in history[-1].items():
        for step, revision in enumerate(seen):
            has_changed = any(each.get(control) != meaning for each in history[step:])
            assert guard.is_stale(control, revision) == has_changed
        assert guard.is_stale(control, StalenessGuard().revision)
