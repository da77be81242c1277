import gc
import itertools
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from pi_table.runtime import buttons as pins_module
from pi_table.runtime.buttons import Buttons, open_pins
from pi_table.settings import Settings
from pi_table.ui.inputs import Key, KeyEvent

WIRED = Settings(button_pin=4, undo_pin=27, lamp_pin=22)


def test_every_edge_is_enqueued_with_its_time(pins):
    edges = []
    with closing(Buttons(WIRED, edges.append, itertools.count().__next__)) as buttons:
        gc.collect()
        pins.pin(4).drive_low()
        assert buttons.is_down(Key.MAIN)
        pins.pin(27).drive_low()
        pins.pin(4).drive_high()
        assert buttons.problems == []
    assert edges == [
        KeyEvent(Key.MAIN, True, 0),
        KeyEvent(Key.UNDO, True, 1),
        KeyEvent(Key.MAIN, False, 2),
    ]


def test_an_exception_in_a_callback_never_reaches_the_gpio_thread(pins, caplog):
    edges = []

    def enqueue(edge):
        if edge.pressed:
            raise MemoryError
        edges.append(edge)

    with closing(Buttons(WIRED, enqueue)):
        pins.pin(4).drive_low()  # a mock pin calls back on this thread
        pins.pin(4).drive_high()
    assert [edge.pressed for edge in edges] == [False]
    assert "press was lost" in caplog.text


def test_the_lamp(pins):
    with closing(Buttons(WIRED, print)) as buttons:
        for lit in (True, True, False):
            buttons.set_lamp(lit)
            assert pins.pin(22).state == lit


def test_a_pin_in_use_costs_only_its_own_button(pins):
    with (
        closing(Buttons(Settings(button_pin=27), print)),
        closing(Buttons(WIRED, print)) as buttons,
    ):
        assert (buttons.has(Key.MAIN), buttons.has(Key.UNDO)) == (True, False)
        assert buttons.problems[0].startswith("GPIO 27 cannot be used")


@pytest.fixture
def board(monkeypatch, tmp_path):
    """A /dev with no chips yet, and the real gpiozero on top of a fake lgpio."""
    lgpio = MagicMock(error=type("error", (Exception,), {}), labels={})

    def gpiochip_open(chip):
        if lgpio.labels[chip] is None:
            raise lgpio.error("can not open gpiochip")
        return 100 + chip

    def add_chips(labels):
        lgpio.labels = labels
        for chip in labels:
            (tmp_path / f"gpiochip{chip}").touch()
        return lgpio

    lgpio.gpiochip_open.side_effect = gpiochip_open
    lgpio.gpio_get_chip_info.side_effect = lambda handle: [0, 54, "", lgpio.labels[handle - 100]]
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    monkeypatch.setattr(pins_module, "DEVICES", tmp_path)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    yield add_chips
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "override", "chip"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, None, 0),
        ({0: "gpio-brcmstb@107d508500", 1: None, 4: "pinctrl-rp1"}, None, 4),
        ({4: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, None, 15),
        ({0: "pinctrl-rp1", 2: "ftdi"}, 2, 2),
    ],
)
def test_the_header_chip_is_found_by_its_label(board, labels, override, chip):
    lgpio = board(labels)
    folder = Path.cwd()
    factory = open_pins(override)
    assert (type(factory).__name__, factory.chip) == ("LGPIOFactory", chip)
    factory.close()
    lgpio.gpiochip_close.assert_called_with(100 + chip)
    assert Path.cwd() == folder


@pytest.mark.parametrize(
    ("labels", "advice"),
    [({}, "no GPIO pins"), ({0: None}, "group gpio"), ({0: "INT34C5:00"}, "Set gpio_chip")],
)
def test_without_pins_the_buttons_say_why_and_do_nothing(board, labels, advice):
    board(labels)
    with closing(Buttons(WIRED, print)) as buttons:
        buttons.set_lamp(True)
        assert not buttons.is_down(Key.MAIN)
        (problem,) = buttons.problems
    assert advice in problem


@pytest.mark.parametrize("lgpio", [None, object()], ids=["absent", "empty"])
def test_a_missing_lgpio_is_named(board, monkeypatch, lgpio):
    board({0: "pinctrl-rp1"})
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    assert "apt install python3-lgpio" in Buttons(WIRED, print).problems[0]


def test_a_host_who_wants_no_button_hears_no_complaint(board):
    assert Buttons(Settings(button_pin=None), print).problems == []
