"""Checks the display and the sound."""

from collections.abc import Iterator
from ctypes.util import find_library

import pygame

from pi_table.caller import voices
from pi_table.display.sound import TEST_SOUND, Speaker
from pi_table.display.window import NoScreenError, open_window
from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.hardware.sound_cards import sound_outputs
from pi_table.settings import Settings

# SDL needs these without a desktop. When only GL is missing, it draws black and reports no error.
PACKAGE_OF_LIBRARY = {"EGL": "libegl1", "GLESv2": "libgles2", "GL": "libgl1"}
TEST_SOUND_MS = 1000


def check_display() -> Iterator[Diagnosis]:
    missing = [package for name, package in PACKAGE_OF_LIBRARY.items() if not find_library(name)]
    install = f"Run: sudo apt install {' '.join(missing)} libgl1-mesa-dri" if missing else ""
    try:
        open_window(windowed=False)
    except NoScreenError as error:
        yield bad(
            f"{error} Switch the screen on. Without a desktop, use the installer, whose pygame and "
            f"user can reach the screen. {install}".strip()
        )
        return
    driver, (width, height) = pygame.display.get_driver(), pygame.display.get_surface().get_size()
    pygame.display.quit()
    if driver.lower() == "kmsdrm" and missing:
        yield bad(f"The screen would stay black. {install}")
    elif driver in ("dummy", "offscreen"):
        yield unchecked(f"SDL_VIDEODRIVER asks for the {driver} driver, which shows nothing.")
    else:
        yield good(f"{width}x{height}, through {driver}.")


def check_caller(settings: Settings) -> Iterator[Diagnosis]:
    if settings.caller == "off":
        yield unchecked("Off.")
        return
    found = voices.voices_for(settings.voice, settings.language)
    if not found:
        yield unchecked("There is no voice. Run: pi-table voice install")
    elif settings.voice.lower() not in ("auto", "espeak", found[0].name.lower()):
        yield bad(
            f"The voice {settings.voice} cannot be used. `pi-table voice` lists those that can."
        )
    for voice in found[:1]:
        try:
            voices.check(voice)
        except PiTableError as error:
            yield bad(f"{error} Install it again: pi-table voice install")
        else:
            yield good(f"It speaks with {voice.name}.")


def check_sound(settings: Settings, listen: bool) -> Iterator[Diagnosis]:
    if settings.mute or not settings.volume:
        yield unchecked("Switched off by mute or volume.")
        return
    speaker = Speaker()
    speaker.open(settings.speaker)
    if not pygame.mixer.get_init():
        yield bad("There is no audio device. Connect a loudspeaker, or set mute = true.")
        return
    if listen:
        speaker.play(TEST_SOUND, settings.volume)
        pygame.time.wait(TEST_SOUND_MS)
    speaker.close()
    output = speaker.output
    place = output.name if output else "the system's default output"
    if settings.speaker.lower() not in ("auto", output and output.card.lower()):
        yield bad(f"The speaker {settings.speaker!r} is absent or busy, so {place} is used.")
    yield good(f"A tune was played on {place}." if listen else f"Sound goes to {place}.")
    if others := [f'{each.name} ("{each.card}")' for each in sound_outputs() if each != output]:
        yield unchecked(f"The setting speaker can also be: {', '.join(others)}.")
