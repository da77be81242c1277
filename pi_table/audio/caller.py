"""Follows the snapshots, and has each call said as soon as it is ready and while it is true."""

import math
import re
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Protocol

from pi_table.audio.commentary import Commentary
from pi_table.audio.pronunciation import plain_words, pronounceable, spoken_names
from pi_table.audio.speech_cache import SpeechCache
from pi_table.audio.voices import Voice, voices_for
from pi_table.controller.snapshot import Snapshot
from pi_table.i18n import _, gettext
from pi_table.ui.screens.turn import picks_before_throw
from pi_table.ui.state import KioskState

STALE_SECONDS = 4.0  # for which a phrase is waited for, before the rest of its call is dropped
QUESTION_SECONDS = 1.0
OFFER_SECONDS = 5.0  # for "Was that a throw?", since dice are passed on all evening


class SpeechOutput(Protocol):
    @property
    def is_open(self) -> bool: ...

    @property
    def is_speaking(self) -> bool: ...

    def speak(self, wav: bytes, volume: int) -> None: ...

    def stop_speaking(self) -> None: ...


class Caller:
    def __init__(
        self, loudspeaker: SpeechOutput, voices: Callable[[str, str], list[Voice]] = voices_for
    ) -> None:
        self.cache: SpeechCache | None = None
        self._loudspeaker, self._voices = loudspeaker, voices
        self._before: KioskState | None = None
        self._phrases: deque[str] = deque()
        self._waiting_since = 0.0
        self._question = ""  # on the screen
        self._ask_at = math.inf

    def follow(self, snapshot: Snapshot) -> None:
        kiosk, now, settings = snapshot.state, snapshot.now, snapshot.settings
        if settings.caller == "off" or settings.mute or not self._loudspeaker.is_open:
            self.close()
            self._before = kiosk if self._loudspeaker.is_open else None
            return
        if self._before and _voice_of(self._before) != _voice_of(kiosk):
            self.close()
        is_new = self.cache is None
        cache = self.cache = self.cache or SpeechCache(partial(self._voices, *_voice_of(kiosk)))
        if kiosk is not self._before or is_new:
            self._plan(cache, kiosk, now, is_new)
            self._before = kiosk
        self._ask(cache, snapshot)
        if self._loudspeaker.is_speaking or now < (kiosk.last_change.landed_at or 0):
            self._waiting_since = now
        elif self._phrases and (clip := cache.clip(self._phrases[0])):
            self._phrases.popleft()
            self._loudspeaker.speak(clip, settings.volume)
            self._waiting_since = now
        elif now - self._waiting_since > STALE_SECONDS:
            self._phrases.clear()

    def close(self, wait: bool = False) -> None:
        if self.cache:
            self.cache.close(wait)
            self.cache = None
            self._loudspeaker.stop_speaking()

    def _ask(self, cache: SpeechCache, snapshot: Snapshot) -> None:
        """Says a question once it has stood for a moment, since many answer themselves."""
        page, kiosk, now = snapshot.page, snapshot.state, snapshot.now
        question = page.headline.title if page.headline.is_question else ""
        if question != self._question:
            if self._ask_at == math.inf and self._question:  # it has been answered
                self._phrases = deque(
                    e for e in self._phrases if e != _spoken(self._question, kiosk)
                )
            pause = QUESTION_SECONDS if page.wants_press else OFFER_SECONDS
            self._question, self._ask_at = question, now + pause if question else math.inf
            if question:
                cache.request([*self._phrases, _spoken(question, kiosk)])
        if now >= self._ask_at:
            self._phrases.append(_spoken(question, kiosk))
            self._ask_at, self._waiting_since = math.inf, now

    def _plan(self, cache: SpeechCache, kiosk: KioskState, now: float, is_new: bool) -> None:
        before, match = self._before, kiosk.table.match
        names = spoken_names(match.setup.players, kiosk.table.roster) if match else ()
        script = Commentary(names, kiosk.settings.caller == "full")
        if before is None or _moment_of(before) != _moment_of(kiosk):
            phrases = _call(kiosk, script)
        elif is_new or before.settings.caller != kiosk.settings.caller:
            phrases = _call(kiosk, script)[-1:] or [_("Left, Center, Right")]
        elif not (phrases := _new_spellings(before, kiosk)):
            return
        self._loudspeaker.stop_speaking()  # what was being said is no longer true
        self._phrases, self._waiting_since = deque(phrases), now
        if match and match.in_play and not kiosk.pending.faces:
            cache.request(
                phrases, script.likely(match.state, picks_before_throw(kiosk), len(match.rolls))
            )
        else:
            cache.request(phrases)


def _voice_of(kiosk: KioskState) -> tuple[str, str]:
    return kiosk.settings.voice, kiosk.settings.language


def _moment_of(kiosk: KioskState) -> object:
    return kiosk.table.revision, bool(kiosk.pending.faces)


def _call(kiosk: KioskState, script: Commentary) -> list[str]:
    match = kiosk.table.match
    if match is None or match.closed:
        return []
    if kiosk.pending.faces:
        return [_("{name}, your choice.", name=script.names[match.state.turn])]
    if kiosk.last_change.rolled_at is not None and match.rolls:
        return script.roll(match.state, match.rolls[-1].effects, len(match.rolls))
    announcement = kiosk.last_change.announcement
    correction = [f"{gettext(announcement.title)}."] if announcement and script.is_full else []
    call = script.after_correction if announcement else script.turn
    return correction + call(match.state, len(match.rolls))


def _spoken(question: str, kiosk: KioskState) -> str:
    players = kiosk.match.setup.players if kiosk.table.match else ()
    spoken = spoken_names(players, kiosk.table.roster)
    names = {player.name: said for player, said in zip(players, spoken, strict=True)}
    if names:
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        question = re.sub(rf"(?<!\w)({any_name})(?!\w)", lambda name: names[name[0]], question)
    return plain_words(question) + ("?" if question.endswith("?") else ".")


def _new_spellings(before: KioskState, kiosk: KioskState) -> list[str]:
    """So that whoever has just typed one can hear it, but never over a game."""
    old, new = before.table.roster, kiosk.table.roster
    if old.guests is new.guests or kiosk.in_play:
        return []
    return [
        f"{words}."
        for each in new.guests
        if each.say_as != old.say_as(each.id)
        and (words := pronounceable(each.say_as) or pronounceable(each.name))
    ]
