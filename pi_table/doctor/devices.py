"""Checks the display, the sound, the caller, the buttons and the phones' port."""

import queue
from collections.abc import Iterator
from contextlib import closing
from ctypes.util import find_library
from importlib.util import find_spec

import pygame

from pi_table.audio import voices
from pi_table.audio.player import TEST_SOUND, SoundPlayer
from pi_table.audio.sound_cards import sound_outputs
from pi_table.display.window import NoScreenError, open_window
from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.runtime import network
from pi_table.runtime.buttons import Buttons
from pi_table.settings import Settings
from pi_table.ui.inputs import Key, KeyEvent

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
            f"{error} Switch the screen on. Without a desktop, use the package, whose pygame and "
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
    speaker = SoundPlayer()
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


def check_buttons(settings: Settings, wait_seconds: float | None) -> Iterator[Diagnosis]:
    """Asks for a press of each button, unless there is nobody to wait for."""
    edges: queue.SimpleQueue[KeyEvent] = queue.SimpleQueue()
    with closing(Buttons(settings, edges.put)) as buttons:
        for problem in buttons.problems:
            yield bad(f'{problem} To play by keyboard instead, set button_pin = "none".')
        if settings.button_pin is None:
            yield unchecked('Switched off by button_pin = "none".')
        buttons.set_lamp(True)
        for key, pin in ((Key.MAIN, settings.button_pin), (Key.UNDO, settings.undo_pin)):
            name = f"{key} button on GPIO {pin}"
            if buttons.is_down(key):
                yield bad(f"The {name} is stuck down. Free it, and wire its NO contact, not NC.")
            elif buttons.has(key) and wait_seconds is None:
                yield good(f"The {name} is ready. Run this in a terminal to try a press.")
            elif buttons.has(key):
                lamp = "" if settings.lamp_pin is None else " The lamp should be lit."
                yield unchecked(f"Press the {name} now.{lamp}")
                if _pressed(key, edges, wait_seconds):
                    yield good("It works.")
                else:
                    yield bad(f"No press came. Wire the button between GPIO {pin} and ground.")


def _pressed(key: Key, edges: queue.SimpleQueue[KeyEvent], seconds: float | None) -> bool:
    try:
        while edges.get(timeout=seconds).key is not key:
            pass
    except queue.Empty:
        return False
    return True


def check_phones(settings: Settings, kiosk_is_running: bool) -> Iterator[Diagnosis]:
    found = network.find_network()
    if not settings.phones:
        remark = "" if found else " There is no network for them."
        yield unchecked(f"Off, so no port is open. The menu turns them on.{remark}")
        return
    if not find_spec("aiohttp"):
        yield bad("The library aiohttp is missing. Install pi-table again.")
    if found is None:
        yield bad("There is no network. Connect the Wi-Fi or a cable, or turn phones off.")
        return
    try:
        if not kiosk_is_running:  # else the port is its own, and its screen shows any trouble
            network.listen(network.Address(network.EVERYWHERE, settings.phones_port)).close()
    except PiTableError as error:
        yield bad(f"{error} Choose another phones_port.")
    else:
        wifi = f", on the Wi-Fi {found.wifi}" if found.wifi else ""
        yield good(f"They connect to {found.host}:{settings.phones_port}{wifi}.")
