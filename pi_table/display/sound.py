"""Plays the sounds in `assets/sounds`. With no audio device it is silent."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from pi_table.paths import bundled

log = logging.getLogger(__name__)


class Speaker:
    def __init__(self) -> None:
        self.volume = 0  # from 0 to 100
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def open(self) -> None:
        try:
            with _quietly():
                pygame.mixer.init(buffer=1024)
            files = bundled("assets", "sounds").glob("*.wav")
            self._sounds = {file.stem: pygame.mixer.Sound(str(file)) for file in files}
        except (pygame.error, NotImplementedError) as error:  # the latter: built without a mixer
            log.info("There is no sound: %s", error)

    def play(self, name: str) -> None:
        if self.volume and (sound := self._sounds.get(name)):
            sound.set_volume((self.volume / 100) ** 2)  # squared, so that equal steps sound equal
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
