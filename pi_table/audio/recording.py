"""Records the full commentary of a game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from pi_table.audio.commentary import Commentary
from pi_table.audio.pronunciation import spoken_names
from pi_table.audio.voices import Clip, Voice, voices_for
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.game.state import Setup
from pi_table.game.steps import ScoredRoll, Step
from pi_table.settings import Settings
from pi_table.table.guests import Roster

MOST_ROLLS = 2000  # over two hours of talk
_SECONDS_BETWEEN_ROLLS = 0.7


def commentary(setup: Setup, steps: Sequence[Step], roster: Roster) -> Iterator[list[str]]:
    """The first turn's phrases, and then each step's."""
    script = Commentary(spoken_names(setup.players, roster), is_full=True)
    yield script.turn(rules.start(setup), 0)
    for number, step in enumerate(steps, start=1):
        if isinstance(step, ScoredRoll):
            yield script.roll(step.after, step.effects, number)
        else:
            yield script.after_correction(step.after, number)


def record(
    calls: Sequence[list[str]], path: Path, settings: Settings, warn: Callable[[str], None]
) -> None:
    if len(calls) > MOST_ROLLS + 1:
        raise PiTableError(f"--speak records up to {MOST_ROLLS:,} rolls.")
    if not path.parent.is_dir():
        raise PiTableError(f"Cannot write {path}: there is no folder {path.parent}.")
    for voice in voices_for(settings.voice, settings.language):
        try:
            with closing(voice):
                whole = _spoken(calls, voice)
            path.write_bytes(whole.as_wav())
        except PiTableError as error:
            warn(str(error))
        except OSError as error:
            raise PiTableError(f"Cannot write {path}: {error.strerror}.") from None
        else:
            return
    raise PiTableError("No voice works. Run `pi-table voice install`, or install espeak-ng.")


def _spoken(calls: Sequence[list[str]], voice: Voice) -> Clip:
    render = cache(voice.render)
    rate = render(calls[0][0]).rate
    pause = bytes(2 * round(_SECONDS_BETWEEN_ROLLS * rate))
    return Clip(rate, pause.join(b"".join(render(each).samples for each in call) for call in calls))
