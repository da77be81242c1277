import math
import os
import signal
import socket
import sqlite3
from contextlib import closing

import cv2
import pytest
from click.testing import CliRunner

from pi_table.cli.doctor import doctor
from pi_table.doctor import camera, devices
from pi_table.doctor.devices import check_buttons, check_phones
from pi_table.doctor.diagnosis import Health
from pi_table.doctor.files import check_storage
from pi_table.game import rules
from pi_table.paths import bundled
from pi_table.runtime import network
from pi_table.settings import Settings
from pi_table.table.table import Table
from vision.capture.film import Film

FILM = bundled("assets", "demo", "game.mp4")


@pytest.fixture(scope="module")
def tray():
    with Film(FILM) as film:
        return next(frame.image for frame in film if frame.at >= 3)


@pytest.fixture
def any_speed(monkeypatch):
    """So that the tests pass under emulation too."""
    monkeypatch.setattr(camera, "SLOWEST_READING_MS", math.inf)


def faults(diagnoses):
    return " ".join(diagnosis.text for diagnosis in diagnoses if diagnosis.health is Health.BAD)


def test_a_healthy_machine_passes_and_nothing_is_written(home, pins, any_speed):
    result = CliRunner().invoke(doctor, ["--camera", str(FILM)])
    parts = [line.split()[0] for line in result.output.splitlines() if line[:1].strip()]
    assert (
        " ".join(parts)
        == "Settings Storage Display Sound Camera Button Caller Phones Speed Nothing"
    )
    assert "Reading 3 dice takes" in result.output
    assert (result.exit_code, list(home.iterdir())) == (0, [])


def test_every_fault_is_listed_with_its_remedy(home, pins, monkeypatch, any_speed):
    (home / "config.toml").write_text('chips = 0\ncamera = "/dev/v4l/by-id/absent"')
    monkeypatch.setenv("SDL_VIDEODRIVER", "absent")
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    devices.pygame.display.quit()
    devices.pygame.mixer.quit()
    result = CliRunner().invoke(doctor)
    for remedy in ("from 1 to 20", "Switch the screen on", "mute = true", "Check the cable"):
        assert remedy in result.output
    assert (result.exit_code, result.output.splitlines()[-1]) == (1, "Things to fix: 4.")


def test_a_running_kiosk_keeps_its_devices(home, any_speed):
    with Table(home):
        result = CliRunner().invoke(doctor)
    assert "systemctl stop pi-table" in result.output
    assert (result.exit_code, "Camera" in result.output) == (0, False)


def test_a_screen_that_would_stay_black(monkeypatch):
    monkeypatch.setattr(devices, "find_library", lambda name: name != "GL")
    monkeypatch.setattr(devices.pygame.display, "get_driver", lambda: "KMSDRM")
    assert "apt install libgl1 " in faults(devices.check_display())


@pytest.mark.parametrize(
    ("spoil", "remedy"),
    [
        (lambda image: image * 0, "Uncover the lens"),
        (lambda image: image // 8, "Put a lamp"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 5), "Focus the lens"),
        (lambda image: cv2.resize(image, None, fx=0.45, fy=0.45, interpolation=3), "too small"),
    ],
)
def test_a_poor_picture(tray, spoil, remedy):
    assert remedy in faults(camera.check_picture(spoil(tray), "webcam", Settings()))


def test_a_good_picture_is_read_aloud(tray):
    diagnoses = list(camera.check_picture(tray, "webcam", Settings()))
    assert {diagnosis.health for diagnosis in diagnoses} == {Health.GOOD}
    assert diagnoses[-1].text == "It reads dot dot dot as lcr dice."


def test_a_missing_dice_set(tray):
    assert "no dice set 'lost'" in faults(camera.check_picture(tray, "", Settings(dice="lost")))


def hang(_):
    signal.pause()


def test_a_camera_that_hangs_does_not_hang_the_doctor():
    assert "does not answer" in faults(camera.check_camera(Settings(), hang, patience=0))


def test_a_slow_machine():
    assert "2000 ms. Use a Pi 4" in faults(camera.check_speed(iter(range(0, 99, 2)).__next__))


def test_a_press_is_asked_for(pins):
    diagnoses = check_buttons(Settings(undo_pin=27), wait_seconds=0)
    assert next(diagnoses).text == "Press the main button on GPIO 17 now."
    pins.pin(17).drive_low()
    assert next(diagnoses).health is Health.GOOD
    assert faults(diagnoses) == "No press came. Wire the button between GPIO 27 and ground."


def test_a_stuck_button(pins):
    diagnoses = check_buttons(Settings(button_pin=None, undo_pin=27), wait_seconds=None)
    next(diagnoses)
    pins.pin(27).drive_low()
    assert "stuck down" in faults(diagnoses)


def test_damaged_and_newer_games_are_reported_and_left_alone(home):
    with Table(home) as table:
        table.start(rules.new_setup(["Ann", "Bo"]))
    (diagnosis,) = check_storage()
    assert f"{home}: 1." in diagnosis.text
    with closing(sqlite3.connect(home / "games.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "Upgrade" in faults(check_storage())
    (home / "games.db").write_bytes(b"damaged" * 999)
    assert "damaged" in faults(check_storage())
    assert (home / "games.db").read_bytes() == b"damaged" * 999


def test_a_folder_that_cannot_be_made(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setitem(os.environ, "PI_TABLE_HOME", str(home / "file" / "games"))
    assert "cannot be saved" in faults(check_storage())


def test_phones_need_a_network_and_a_free_port(monkeypatch):
    monkeypatch.setattr(network, "EVERYWHERE", "127.0.0.1")
    monkeypatch.setattr(network, "find_network", lambda: network.Network("127.0.0.1"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = Settings(phones=True, phones_port=taken.getsockname()[1])
        assert "another phones_port" in faults(check_phones(settings, kiosk_is_running=False))
    assert faults(check_phones(settings, kiosk_is_running=False)) == ""
    monkeypatch.setattr(network, "find_network", lambda: None)
    assert "no network" in faults(check_phones(settings, kiosk_is_running=False))
    assert faults(check_phones(Settings(), kiosk_is_running=False)) == ""
