"""Plays the sounds in `assets/sounds`. With no audio device it is silent."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from pi_table.display.playback import playback
from pi_table.flow.scenes import Tabletop
from pi_table.kiosk.snapshot import Cue, Snapshot
from pi_table.paths import bundled

log = logging.getLogger(__name__)


class Speaker:
    def __init__(self) -> None:
        self._heard = (0.0, 0.0)  # a roll's time, and how far into it the sound has come
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def open(self) -> None:
        try:
            with _quietly():
                pygame.mixer.init(buffer=1024)
            files = bundled("assets", "sounds").glob("*.wav")
            self._sounds = {file.stem: pygame.mixer.Sound(str(file)) for file in files}
        except (pygame.error, NotImplementedError) as error:  # the latter: built without a mixer
            log.info("There is no sound: %s", error)

    def follow(self, snapshot: Snapshot) -> None:
        """Plays the snapshot's cues, and the sounds of the last roll that have fallen due."""
        names: set[str] = {each for each in snapshot.news if isinstance(each, Cue)}
        scene, settings = snapshot.scene, snapshot.settings
        if isinstance(scene, Tabletop) and scene.last and scene.last.at is not None:
            time = snapshot.now - scene.last.at
            heard = max(self._heard[1] if self._heard[0] == scene.last.at else -1, time - 1)
            self._heard = (scene.last.at, time)
            token = "chip" if scene.tokens.look == "chips" else "swig"
            due = playback(scene.last, settings.reduced_motion).sounds(token)
            names |= {name for at, name in due if heard < at <= time}
        for name in names:
            self.play(name, 0 if settings.mute else settings.volume)

    def play(self, name: str, volume: int) -> None:
        if volume and (sound := self._sounds.get(name)):
            sound.set_volume((volume / 100) ** 2)  # squared, so that equal steps sound equal
            sound.play()

    def close(self) -> None:
        if self._sounds:
            self._sounds = {}
            pygame.mixer.quit()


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
