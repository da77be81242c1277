"""The commands as processes: the screen, signals, systemd, warnings and bad input."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pygame
import pytest
from click.testing import CliRunner

from pi_table import app
from pi_table.cli import main
from pi_table.controller.controller import Controller
from pi_table.controller.demo import FILM
from pi_table.display import window
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.runtime import buttons
from pi_table.table.loader import saved_matches
from pi_table.table.table import Table
from tests.audio.fake_piper import install_fake_piper
from tests.drivers.kiosk import KioskDriver
from tests.table.tables import roll_virtual
from vision.errors import VisionError

pytestmark = pytest.mark.system

PI_TABLE = [sys.executable, "-c", "from pi_table.cli.main import main; main()"]
BRIEFLY = ["--camera", "none", "--seconds", "0"]
PATIENCE = 60  # seconds; reached only when something is broken


@pytest.fixture
def systemd(tmp_path_factory, monkeypatch):
    """The service manager's socket."""
    if sys.platform != "linux":
        pytest.skip("systemd runs on Linux")
    path = str(tmp_path_factory.mktemp("run") / "notify")
    monkeypatch.setenv("NOTIFY_SOCKET", path)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(path)
        manager.settimeout(PATIENCE)
        yield manager


def notices_until(systemd, last):
    heard = []
    while last not in heard:
        heard.append(systemd.recv(999).decode())
    return heard


@pytest.fixture
def invisible(monkeypatch):
    """SDL has fallen back on a driver that nobody asked for. Clear the list to plug a screen in."""
    driver, real = ["offscreen"], pygame.display.get_driver
    monkeypatch.setattr(pygame.display, "get_driver", lambda: driver[0] if driver else real())
    return driver


def pi_table(*arguments):
    return CliRunner().invoke(main.cli, arguments, catch_exceptions=False)


def test_an_invisible_driver_is_refused_unless_it_was_asked_for(invisible):
    with pytest.raises(window.NoScreenError, match="invisible offscreen driver"):
        window.open_window(windowed=False)
    with pytest.raises(window.NoScreenError):
        pi_table(*BRIEFLY)
    invisible.clear()
    assert window.open_window(windowed=False).get_size() == window.WINDOW


def test_a_late_screen_is_picked_up_and_the_watchdog_is_fed_meanwhile(invisible, systemd, caplog):
    now = [0.0]

    def pause(seconds):
        now[0] += seconds
        if now[0] >= 5:
            invisible.clear()

    assert app.wait_for_screen(False, app.StopCondition(None, lambda: now[0]), pause)
    systemd.sendto(b"end", systemd.getsockname())
    heard = notices_until(systemd, "end")
    assert (heard[0], heard.count("WATCHDOG=1")) == ("READY=1", 5)
    assert caplog.text.count("Waiting for one") == 1


def test_sigterm_ends_the_wait_for_a_screen(invisible):
    lifetime = app.StopCondition(None)
    with lifetime.catching_signals():
        assert not app.wait_for_screen(
            False, lifetime, lambda _: signal.raise_signal(signal.SIGTERM)
        )


def test_the_kiosk_tells_systemd_and_leaves_cleanly_on_sigterm(systemd, home):
    with subprocess.Popen([*PI_TABLE, "--players", "Ann,Bo", "--camera", "none"]) as kiosk:
        try:
            heard = notices_until(systemd, "READY=1")
            kiosk.terminate()
            assert kiosk.wait(PATIENCE) == 0
        finally:
            kiosk.kill()
    assert "WATCHDOG=1" in heard + notices_until(systemd, "STOPPING=1")
    with Table(home) as table:
        assert table.state.can_resume(("Ann", "Bo"))


def test_a_quit_event_is_never_ignored():
    with KioskDriver() as it:
        it.hold()
        pygame.event.post(pygame.event.Event(pygame.QUIT))
        it.wait()
        assert not it.kiosk.running


def test_players_resume_their_own_game_and_others_start_anew(home, tmp_path):
    with Table(home) as table:
        table.start(rules.new_setup(["Ann", "Bo"], options={"chips": 9}))
        roll_virtual(table)
    pi_table("--players", "ann, BO", *BRIEFLY, "--screenshot", str(tmp_path / "table.png"))
    assert pygame.image.load(str(tmp_path / "table.png")).get_size() == window.WINDOW
    assert [len(match.rolls) for match in saved_matches(home, pytest.fail)] == [1]
    pi_table("--players", "Ann,Cy", *BRIEFLY)
    assert [match.in_play for match in saved_matches(home, pytest.fail)] == [False, True]


def test_broken_settings_storage_and_pins_are_all_shown_in_turn(home, tmp_path, monkeypatch):
    (home / "config.toml").write_text("chips = 99\n")
    (home / "games.db").write_bytes(b"not a database" * 100)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    monkeypatch.setattr(buttons, "DEVICES", tmp_path)
    shown, tick = set(), Controller.tick

    def for_a_minute(kiosk):
        kiosk.subscribers.append(lambda snapshot: shown.add(snapshot.warning))
        for second in range(60):
            monkeypatch.setattr(kiosk, "_clock", lambda second=second: second)
            tick(kiosk)

    monkeypatch.setattr(Controller, "tick", for_a_minute)
    assert pi_table("--players", "Ann,Bo", *BRIEFLY).exit_code == 0
    for words in "chips = 99", "damaged", "no GPIO pins. The space bar":
        assert any(words in warning for warning in shown), words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--players", "Ann"], "2 to 64 players"),
        (["--players", "Ann,ann"], "Two players are called"),
        (["--players", "Ann,Bo", "--camera", "nowhere.mp4"], "no film 'nowhere.mp4'"),
        (["--players", "Ann,Bo", "--camera", __file__], "test_process.py"),
        (["--screenshot", "nowhere/table.png"], "no folder nowhere"),
        (["demo", "--screenshot", "table.doc"], "must end in .png"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(arguments, cause, home):
    with pytest.raises((PiTableError, VisionError), match=cause):
        pi_table(*arguments, "--seconds", "0")
    assert list(home.iterdir()) == []


def test_with_no_screen_the_demo_says_so_and_scores_the_film(invisible, home):
    said = pi_table("demo").output
    assert said.startswith("There is no screen")
    assert "Cy" in said.splitlines()[-1]
    assert list(home.iterdir()) == []


def test_a_missing_system_library_names_its_package(monkeypatch):
    def broken():
        raise ImportError("libGL.so.1: cannot open shared object file")

    monkeypatch.setattr(main, "cli", broken)
    with pytest.raises(SystemExit, match="sudo apt install libgl1"):
        main.main()


@pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xdotool"))), reason="needs Xvfb and xdotool"
)
def test_the_space_bar_rolls_in_a_real_window(systemd, home):
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x480x24"]
    with ExitStack() as stack:

        def start(command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.terminate)
            return process

        number = start(server, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        on_screen = {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
        kiosk = start([*PI_TABLE, "--players", "Ann,Bo", "--camera", "none"], env=on_screen)
        notices_until(systemd, "STATUS=Showing the table through x11")
        for _ in range(PATIENCE):
            subprocess.run(
                ["xdotool", "mousemove", "9", "9", "key", "space"], env=on_screen, check=True
            )
            notices_until(systemd, "WATCHDOG=1")  # the loop has run on since the key
            if rolls := next(saved_matches(home, pytest.fail)).rolls:
                break
        assert (rolls[0].player, rolls[0].virtual) == ("Ann", True)
        subprocess.run(["xdotool", "key", "ctrl+q"], env=on_screen, check=True)
        assert kiosk.wait(PATIENCE) == 0


NOTES_SOCKETS = """
import os, socket, sys

def note(event, arguments):
    is_local = getattr(arguments and arguments[0], "family", None) == socket.AF_UNIX
    if event.startswith(("socket.connect", "socket.send", "socket.bind")) and not is_local:
        write(f"{event} {arguments[1][0]}")
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby")):
        write(f"lookup {arguments[0]}")

def write(line):
    with open(os.environ["NOTES"], "a") as file:
        print(line, file=file)

write("started")
sys.addaudithook(note)
"""


@pytest.mark.parametrize(
    ("flags", "asked_for"),
    [([], set()), (["--phones", "127.0.0.1:0"], {"lookup 127.0.0.1", "socket.bind 127.0.0.1"})],
)
def test_no_process_of_the_kiosk_uses_the_network_unasked(home, tmp_path, flags, asked_for):
    install_fake_piper(home)
    (tmp_path / "sitecustomize.py").write_text(NOTES_SOCKETS)
    env = os.environ | {"PYTHONPATH": str(tmp_path), "NOTES": str(notes := tmp_path / "notes")}
    arguments = ["--players", "Ann,Bo", "--camera", str(FILM), "--seconds", "1.5", *flags]
    subprocess.run([*PI_TABLE, *arguments], env=env, check=True, timeout=PATIENCE)
    assert notes.read_text().count("started") > 1
    assert set(notes.read_text().splitlines()) == {"started", *asked_for}
    assert not (home / "piper/lib/piper/telemetry").exists()
