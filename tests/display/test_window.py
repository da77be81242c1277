"""The mode that is asked of SDL, whose driver is faked."""

import os
from unittest.mock import Mock

import pygame
import pytest

from pi_table.display import window
from pi_table.display.window import open_window

HD, UHD, SMALL = (1920, 1080), (3840, 2160), (800, 480)


@pytest.mark.parametrize(
    ("driver", "modes", "asked"),
    [
        ("KMSDRM", [UHD, HD, SMALL], (HD, pygame.FULLSCREEN)),
        ("KMSDRM", [(2560, 1440), HD], (HD, pygame.FULLSCREEN)),
        ("KMSDRM", [UHD], (HD, pygame.FULLSCREEN | pygame.SCALED)),
        ("KMSDRM", [SMALL, HD], (SMALL, pygame.FULLSCREEN)),
        ("x11", [UHD, HD], (HD, pygame.FULLSCREEN | pygame.SCALED)),
    ],
)
def test_a_large_television_is_driven_in_hd_with_vsync(monkeypatch, driver, modes, asked):
    monkeypatch.delenv("SDL_RENDER_VSYNC", raising=False)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: driver)
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: modes[:1])
    monkeypatch.setattr(pygame.display, "list_modes", lambda: modes)
    monkeypatch.setattr(pygame.display, "set_mode", set_mode := Mock())
    open_window(windowed=False)
    set_mode.assert_called_once_with(*asked)
    assert os.environ["SDL_RENDER_VSYNC"] == "1"


def test_a_4k_television_is_asked_for_60_hz(monkeypatch):
    """The real SDL, with its dummy driver. Only the last call is caught."""
    sdl, asked = window._sdl(), []
    assert sdl.SDL_SetWindowDisplayMode
    sdl.SDL_SetWindowDisplayMode = lambda _, mode: asked.append(mode._obj)
    monkeypatch.setattr(window, "_sdl", lambda: sdl)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "KMSDRM")
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [UHD])
    monkeypatch.setattr(pygame.display, "list_modes", lambda: [UHD, HD])
    open_window(windowed=False)
    assert [(mode.w, mode.h, mode.refresh_rate) for mode in asked] == [(*HD, 60)]
