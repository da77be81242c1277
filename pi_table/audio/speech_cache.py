"""Renders phrases on a thread of its own, and keeps them. No method makes the caller wait."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from pi_table.audio.voices import Voice
from pi_table.errors import PiTableError

MOST_PHRASES = 400  # about 20 MB
_PAUSE_SECONDS = 0.05

_log = logging.getLogger(__name__)


class SpeechCache:
    """A voice that fails gives way to the next. After the last, there is silence."""

    def __init__(self, find_voices: Callable[[], list[Voice]]) -> None:
        self._is_waiting = False
        self._clips: dict[str, bytes] = {}  # the most recently wanted last
        self._queue: Iterator[str] = iter(())
        self._has_work = threading.Event()
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, args=(find_voices,), daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._thread.is_alive() or (not self._has_work.is_set() and self._is_waiting)

    def clip(self, phrase: str) -> bytes | None:
        """A WAV file, once it is ready."""
        return self._clips.get(phrase)

    def request(self, now: Sequence[str], ahead: Iterable[str] = ()) -> None:
        """In place of all earlier requests. `ahead` is worked out on the cache's thread."""
        self._queue = chain([*now], self._after_a_pause(ahead))
        self._has_work.set()

    def close(self, wait: bool = False) -> None:
        self._is_closed = True
        self._has_work.set()
        if wait:
            self._thread.join(2)

    def _after_a_pause(self, phrases: Iterable[str]) -> Iterator[str]:
        """The frame of a roll is the busiest, so this work keeps out of its way."""
        if not self._has_work.wait(_PAUSE_SECONDS):
            yield from phrases

    def _work(self, find_voices: Callable[[], list[Voice]]) -> None:
        for voice in find_voices():
            try:
                self._serve(voice)
            except PiTableError as error:
                _log.warning("%s", error)
            finally:
                voice.close()

    def _serve(self, voice: Voice) -> None:
        if not self._is_closed:
            voice.render("1")  # loads it before the first game
        while not self._is_closed:
            self._is_waiting = False
            self._has_work.clear()
            if (phrase := next(self._queue, None)) is None:
                self._is_waiting = True
                if not self._is_closed:
                    self._has_work.wait()
                continue
            clip = self._clips.get(phrase) or voice.render(phrase).as_wav()
            others = [each for each in self._clips.items() if each[0] != phrase]
            self._clips = dict([*others[1 - MOST_PHRASES :], (phrase, clip)])
