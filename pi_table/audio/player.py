"""Plays the sounds in `assets/sounds`, and the caller. With no audio device it is silent."""

import io
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from pi_table.audio.sound_cards import outputs_to_try, sound_outputs
from pi_table.controller.snapshot import Snapshot, SoundCue
from pi_table.display.animation import roll_animation
from pi_table.paths import bundled
from pi_table.ui.inputs import SoundOutput
from pi_table.ui.scenes import TableScene

TEST_SOUND = "win"
_TOO_LATE_SECONDS = 0.4
_LOOK_SECONDS = 3.0  # between looks at the sound cards
_RETRY_SECONDS = 15.0  # between tries at a better output that is there but would not open
_VOICE = 0  # the channel that is kept for the caller

log = logging.getLogger(__name__)


class SoundPlayer:
    def __init__(self) -> None:
        self.output: SoundOutput | None = None  # None for the system's default
        self._speaker: str | None = None  # the setting, once opened
        self._wanted: list[SoundOutput] = []  # the best first, when it was last opened
        self._look_at = self._retry_at = 0.0
        self._is_lost = False
        self._scene: TableScene | None = None  # the latest with a roll in it
        self._due: list[tuple[float, str]] = []  # that roll's sounds, with their times
        self._heard: set[tuple[float, str]] = set()
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def open(self, speaker: str) -> None:
        """`speaker` is the setting. If that output fails, it tries the screen's, then any."""
        self.close()
        self._speaker, self._wanted, self._is_lost = speaker, outputs_to_try(speaker), False
        others = (each for each in sound_outputs() if each not in self._wanted)
        for output in *self._wanted, None, *others:
            try:
                with _quietly(), _through(output):
                    pygame.mixer.init(buffer=1024)
                pygame.mixer.set_reserved(1)
                files = bundled("assets", "sounds").glob("*.wav")
                self._sounds = {file.stem: pygame.mixer.Sound(str(file)) for file in files}
            except (pygame.error, NotImplementedError) as error:  # the latter: there is no mixer
                log.info("There is no sound from %s: %s", output or "the default output", error)
            else:
                self.output = output
                return

    def keep_open(self, now: float) -> None:
        """Opens the output again once it, or a better one, can be had. SDL never does."""
        self._is_lost |= any(not e.iscapture for e in pygame.event.get(pygame.AUDIODEVICEREMOVED))
        if self._speaker is None or now < self._look_at:
            return
        self._look_at = now + _LOOK_SECONDS
        wanted = outputs_to_try(self._speaker)
        is_best = self.is_open and (not wanted or self.output == wanted[0])
        is_quiet = not (self.is_open and pygame.mixer.get_busy())
        may_retry = not is_best and is_quiet and now >= self._retry_at
        if self._is_lost or wanted != self._wanted or may_retry:
            self._retry_at = now + _RETRY_SECONDS
            self.open(self._speaker)

    def follow(self, snapshot: Snapshot) -> None:
        """Plays the snapshot's cues, and the sounds of the last roll that have fallen due."""
        names: set[str] = {each for each in snapshot.notifications if isinstance(each, SoundCue)}
        scene, settings = snapshot.scene, snapshot.settings
        if self._speaker not in (None, settings.speaker):
            self.open(settings.speaker)
            self.play(TEST_SOUND, settings.volume)
        if isinstance(scene, TableScene) and scene is not self._scene:
            self._schedule(scene, settings.reduced_motion)
        while self._due and self._due[0][0] <= snapshot.now:
            self._heard.add(self._due[0])
            at, name = self._due.pop(0)
            if snapshot.now - at < _TOO_LATE_SECONDS:
                names.add(name)
        for name in names:
            self.play(name, 0 if settings.mute else settings.volume)

    def _schedule(self, scene: TableScene, reduced_motion: bool) -> None:
        """A roll's sounds can change while it is played out, when its odds arrive."""
        self._scene, last = scene, scene.last
        if last and last.at is not None:
            cues = {
                (last.at + at, name)
                for at, name in roll_animation(last, reduced_motion).sounds(scene)
            }
            self._due, self._heard = sorted(cues - self._heard), self._heard & cues
        elif last:  # it was undone
            self._due = []

    @property
    def is_open(self) -> bool:
        return bool(self._sounds)

    @property
    def is_speaking(self) -> bool:
        return self.is_open and pygame.mixer.Channel(_VOICE).get_busy()

    def speak(self, wav: bytes, volume: int) -> None:
        if self.is_open:
            sound = pygame.mixer.Sound(io.BytesIO(wav))
            sound.set_volume((volume / 100) ** 2)
            pygame.mixer.Channel(_VOICE).play(sound)

    def stop_speaking(self) -> None:
        if self.is_open:
            pygame.mixer.Channel(_VOICE).stop()

    def play(self, name: str, volume: int) -> None:
        if volume and (sound := self._sounds.get(name)):
            sound.set_volume((volume / 100) ** 2)  # squared, so that equal steps sound equal
            sound.play()

    def close(self) -> None:
        if self._sounds:
            self._sounds = {}
            pygame.mixer.quit()


@contextmanager
def _through(output: SoundOutput | None) -> Iterator[None]:
    """SDL takes its device from the environment. A Pi's HDMI fails with `plughw`."""
    before = dict(os.environ)
    if output:
        os.environ["AUDIODEV"] = f"sysdefault:CARD={output.card}"
        os.environ.setdefault("SDL_AUDIODRIVER", "alsa")
    try:
        yield
    finally:
        for name in "AUDIODEV", "SDL_AUDIODRIVER":
            os.environ.pop(name, None)
            if name in before:
                os.environ[name] = before[name]


@contextmanager
def _quietly() -> Iterator[None]:
    """Without a sound card, ALSA writes a page of alarming lines to standard error."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
