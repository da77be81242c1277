"""Opens the screen, and refuses one that nobody could see."""

import ctypes
import math
import os

import pygame
from pygame import Surface

from pi_table.display import pieces
from pi_table.errors import PiTableError

WINDOW = (1280, 720)
# A television that is larger still scales this up by itself, at a quarter of the work.
LARGEST = (1920, 1080)
REFRESH_HZ = 60
# SDL falls back on these without a word when it finds no real screen.
_INVISIBLE_DRIVERS = ("dummy", "evdev", "offscreen")


class NoScreenError(PiTableError):
    pass


def open_window(windowed: bool, size: tuple[int, int] = WINDOW) -> Surface:
    """One try. An invisible driver is accepted only when SDL_VIDEODRIVER asks for it."""
    os.environ.setdefault("SDL_RENDER_VSYNC", "1")  # or a Pi's picture tears, and may garble
    try:
        pygame.display.init()
        driver = pygame.display.get_driver().lower()
        unseen = driver in _INVISIBLE_DRIVERS
        if unseen and driver != os.environ.get("SDL_VIDEODRIVER", "").lower():
            raise pygame.error(f"SDL found only its invisible {driver} driver")
        pygame.display.set_caption("pi-table")
        pygame.display.set_icon(pieces.die("L", 64))
        if unseen:
            return pygame.display.set_mode(size)
        desktop = pygame.display.get_desktop_sizes()[0]
        if windowed:
            fitting = (min(size[0], desktop[0]), min(size[1], desktop[1]))
            return pygame.display.set_mode(fitting, pygame.RESIZABLE)
        pygame.mouse.set_visible(False)
        is_console, is_large = driver == "kmsdrm", math.prod(desktop) > math.prod(LARGEST)
        if is_console and is_large and LARGEST in pygame.display.list_modes():
            pygame.display.set_mode(LARGEST, pygame.FULLSCREEN)  # SCALED would stay in 4K
            _ask_for_refresh_rate(LARGEST)
            return pygame.display.get_surface()
        if min(desktop) >= 2 * LARGEST[1]:
            half = (desktop[0] // 2, desktop[1] // 2)
            return pygame.display.set_mode(half, pygame.FULLSCREEN | pygame.SCALED)
        return pygame.display.set_mode(desktop, pygame.FULLSCREEN)
    except pygame.error as error:
        pygame.display.quit()  # so that the next try looks for a screen afresh
        raise NoScreenError(f"There is no screen to draw on ({error}).") from None


class _DisplayMode(ctypes.Structure):
    """SDL_DisplayMode."""

    _fields_ = (
        ("format", ctypes.c_uint32),
        ("w", ctypes.c_int),
        ("h", ctypes.c_int),
        ("refresh_rate", ctypes.c_int),
        ("driverdata", ctypes.c_void_p),
    )


def _ask_for_refresh_rate(size: tuple[int, int]) -> None:
    """SDL would keep the desktop's, which is 30 Hz in 4K on a Pi 4. pygame has no call for it."""
    sdl, mode = _sdl(), _DisplayMode(0, *size, REFRESH_HZ, None)
    sdl.SDL_GetKeyboardFocus.restype = ctypes.c_void_p
    window = ctypes.c_void_p(sdl.SDL_GetKeyboardFocus())  # on the console, the one window
    sdl.SDL_SetWindowDisplayMode(window, ctypes.byref(mode))


def _sdl() -> ctypes.CDLL:
    """The very library that pygame is linked to."""
    return ctypes.CDLL(pygame.display.__file__)
