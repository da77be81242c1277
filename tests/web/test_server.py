"""The real server on loopback: its guards and limits, and how the kiosk runs it."""

import http.client
import json
import os
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pygame
import pytest

from pi_table.camera.messages import CameraState, Preview
from pi_table.controller.demo import Demo
from pi_table.display import palette
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.runtime import network
from pi_table.runtime.network import Address, Network, parse_address
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.table.commands import StartGame
from pi_table.ui.commands import UseVirtualDice
from pi_table.web import documents, guards, service, streams
from pi_table.web.service import PhoneService
from pi_table.web.sessions import SavedSessions, SessionStore
from tests.drivers.camera import ScriptedCamera
from tests.drivers.codes import needs_a_decoder, scanned
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import DOLLAR, THREE, lose

pytestmark = pytest.mark.system

LOOPBACK = "127.0.0.1"
PATIENCE = 60  # seconds; reached only when something is broken


def until(it, is_done):
    """The kiosk keeps ticking, though its own clock hardly moves."""
    end = time.monotonic() + PATIENCE
    while not is_done():
        assert time.monotonic() < end
        it.wait(0.001)
        time.sleep(0.002)


class Client:
    def __init__(self, it, cookie="one"):
        until(it, lambda: it.kiosk.state.phones.link)
        self.it, self.cookie = it, cookie
        _, _, self.address, self.secret, _ = it.kiosk.state.phones.link.split("/")

    def open(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        usual = {"Cookie": f"phone={self.cookie}", "Origin": f"http://{self.address}"}
        usual |= {"Content-Type": "application/json", "Connection": "close"}
        headers = usual | {name.replace("_", "-"): value for name, value in headers.items()}
        path = path if path.startswith("/") else f"/{self.secret}/{path}"
        sent = {name: value for name, value in headers.items() if value}
        connection.request("GET" if body is None else "POST", path, body, sent)
        return self.wait_for(connection.getresponse)

    def wait_for(self, work):
        with ThreadPoolExecutor(1) as pool:
            until(self.it, (future := pool.submit(work)).done)
        return future.result()

    def get(self, *arguments, **headers):
        with self.open(*arguments, **headers) as response:
            return response.status, response.read()

    def view(self):
        with self.open("views") as stream:
            return json.loads(self.wait_for(stream.readline).removeprefix(b"data:"))

    def do(self, what, **details):
        return self.get(
            "do", json.dumps({"do": what, "revision": self.view()["revision"]} | details)
        )


@pytest.fixture
def kiosk(home):
    phones = PhoneService(home, Address(LOOPBACK, 0), network=lambda: None)
    camera, settings = ScriptedCamera(CameraState.WATCHING), Settings(phones=True)
    with KioskDriver(camera, settings, folder=home, phones=phones, skips_set_up=True) as it:
        yield it


def test_a_stranger_without_the_link_can_do_nothing(kiosk):
    client = Client(kiosk)
    join = json.dumps({"do": "Join", "revision": client.view()["revision"], "name": "Eve"})
    for prefix in "", "/x", "/" + client.secret[:-1], f"/x/../{client.secret}", "/%C3%A9":
        for path in "", "views", "words", "main.js", "history.csv", "picture/menu":
            status, words = client.get(f"{prefix}/{path}")
            assert (status, client.secret in words.decode()) == (404, False)
        assert client.get(f"{prefix}/do", join)[0] == 404
    assert kiosk.kiosk.state.draft.names == ()
    assert client.get("do", join)[0] == 200
    assert kiosk.kiosk.state.draft.names == ("Eve",)


def test_forged_and_rebound_requests_and_bad_bodies_are_refused(kiosk):
    client = Client(kiosk)
    join = json.dumps({"do": "Join", "revision": client.view()["revision"], "name": "Eve"})
    for status, body, headers in [
        (403, join, {"Origin": "http://elsewhere.test"}),
        (403, join, {"Origin": "null"}),
        (403, join, {"Origin": None}),
        (403, join, {"Content_Type": "text/plain"}),
        (421, join, {"Host": "elsewhere.test", "Origin": "http://elsewhere.test"}),
        (421, join, {"Host": f"{LOOPBACK}.elsewhere.test"}),
        (421, join, {"Host": "localhost"}),
        (401, join, {"Cookie": None}),
        (413, " " * (guards.MOST_BODY_BYTES + 1), {}),
        (413, iter([b" " * guards.MOST_BODY_BYTES, b"  "]), {}),
        (400, b'{"do": "Join", "revision": 1, "name": "\xff"}', {}),
        (400, "[" * 50_000, {}),
        (400, '{"do": "Join", "name": "Eve"}', {}),
        (400, join.replace("}", ', "is_host": true}'), {}),
    ]:
        assert client.get("do", body, **headers)[0] == status, headers
    assert kiosk.kiosk.state.draft.names == ()
    assert client.get("", Host=f"{socket.gethostname().split('.')[0].upper()}.local")[0] == 200


def test_the_cookies_of_other_services_on_the_machine_do_not_hide_ours(kiosk):
    client = Client(kiosk)
    client.do("Join", name="Ann")
    for foreign in 'prefs={"a": [1, 2], "b": "c d"}', 'a="open', "é", f"big={'x' * 20_000}":
        for header in f"{foreign}; phone=one", f"phone=one; {foreign}":
            with client.open("views", Cookie=header) as stream:
                assert b'"me":{"guest":"ann"' in client.wait_for(stream.readline)
            with client.open("", Cookie=header) as page:
                assert page.headers["Set-Cookie"].startswith("phone=one;")


@pytest.mark.parametrize("is_appliance", [True, False])
def test_wifi_power_saving_is_off_while_phones_are_on(monkeypatch, shut_downs, is_appliance):
    monkeypatch.setenv("PI_TABLE_APPLIANCE", str(int(is_appliance)))
    wifi = Network(LOOPBACK, "Home", "wlan0")
    phones = PhoneService(None, Address(LOOPBACK, 0), network=lambda: wifi)
    with KioskDriver(settings=Settings(phones=True), phones=phones) as it:
        until(it, lambda: it.kiosk.state.phones.wifi)
        it.configure(phones=False)
        it.wait(service.CLOSING_SECONDS)
    expected = [
        f"--no-ask-password {verb} pi-table-wifi@wlan0.service" for verb in ("start", "stop")
    ]
    assert shut_downs() == expected * is_appliance


def test_the_page_is_locked_down_and_needs_no_other_host(kiosk):
    client = Client(kiosk)
    with client.open("", Cookie=None) as page:
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert re.search("HttpOnly.*SameSite=Lax", page.headers["Set-Cookie"])
    with client.open(f"/{client.secret.upper()}") as typed:
        assert typed.headers["Location"] == f"/{client.secret}/"
    assert client.get("..%2Fservice.py")[0] == 404
    for file in documents.PAGE.iterdir():
        text = file.read_text().replace("http://www.w3.org/2000/svg", "")
        assert not re.search("https?:|innerHTML|insertAdjacentHTML", text), file.name


def test_the_page_has_the_kiosks_colours():
    style = (documents.PAGE / "style.css").read_text()
    for colour in palette.BACKDROP, palette.GOLD, palette.FELT:
        assert f"#{bytes(colour).hex()};" in style
    for seat in range(12):
        assert f".colour-{seat} {{ --seat: #{bytes(palette.seat_colour(seat)).hex()}; }}" in style


def test_only_the_host_gets_the_picture_and_the_history(kiosk):
    kiosk.do(StartGame(rules.new_setup(["=Ann", "Bo"], options=DOLLAR)))
    lose(kiosk, 1)
    kiosk.kiosk.camera.reports.append(Preview(bytes(48), (4, 4), (640, 480)))
    host, guest = Client(kiosk), Client(kiosk, "two")
    assert guest.do("Join", place="seat of", guest="bo")[0] == host.do("AskToHost")[0] == 200
    assert host.get("history.csv")[0] == 403
    kiosk.choose("Yes")
    until(kiosk, lambda: host.view()["host"])
    for label in "More", "Dice and camera", "Aim the camera":
        labels = [each["label"] for each in host.view()["panels"]["menu"]["buttons"]]
        host.do("PressButton", panel="menu", row=labels.index(label))
    assert host.get("picture/menu")[1].startswith(b"\xff\xd8")
    assert ",1,'=Ann,0,1,0,1,0,-100" in host.get("history.csv")[1].decode()
    assert guest.get("picture/menu")[0] == guest.get("history.csv")[0] == 403
    assert kiosk.match.started.seed not in json.dumps([guest.view(), host.view()])


def test_a_phone_that_asks_too_fast_is_refused_and_others_are_not(kiosk):
    greedy = Client(kiosk)
    with closing(http.client.HTTPConnection(greedy.address, timeout=PATIENCE)) as connection:
        for _ in range(50 * guards.PHONE_RATE.burst):
            connection.request("GET", f"/{greedy.secret}/words", headers={"Cookie": "phone=one"})
            if (response := connection.getresponse()).read() and response.status != 200:
                break
    assert response.status == 429
    assert Client(kiosk, "two").do("Join", name="Bo")[0] == 200


def test_a_guest_cannot_keep_the_disk_busy(kiosk):
    client = Client(kiosk)
    request = json.dumps({"do": "SayAs", "revision": 0, "text": "Again"})
    statuses = [client.get("do", request)[0] for _ in range(2 * guards.CHANGE_RATE.burst)]
    assert (statuses[0], 429 in statuses) == (409, True)


def test_streams_are_limited_and_a_phones_new_one_ends_its_oldest(kiosk):
    with ExitStack() as stack:
        own = [stack.enter_context(Client(kiosk).open("views")) for _ in range(4)]
        assert Client(kiosk).wait_for(own[0].read).startswith(b"data:")
        for number in range(streams.MOST_STREAMS - streams.MOST_FOR_ONE_PHONE):
            assert stack.enter_context(Client(kiosk, f"n{number}").open("views")).status == 200
        assert Client(kiosk, "late").get("views") == (503, b"Too many phones are connected.")
        kiosk.do(StartGame(rules.new_setup(THREE)), UseVirtualDice(True))
        kiosk.tap()
        assert len(kiosk.match.rolls) == 1


def test_a_hung_server_holds_no_roll_up_and_a_dead_one_is_replaced(kiosk):
    client = Client(kiosk)
    client.do("Join", name="Ann")
    kiosk.do(StartGame(rules.new_setup(["Ann", *map(str, range(63))], options={"chips": 20})))
    kiosk.do(UseVirtualDice(True))
    worker = kiosk.app.phones.server.worker
    os.kill(worker.pid, signal.SIGSTOP)
    kiosk.tap(150)  # more than the pipe holds
    assert len(kiosk.match.rolls) == 150
    worker.close()
    until(kiosk, lambda: not kiosk.app.phones.server.worker)
    kiosk.wait(service.RESTART_SECONDS)
    until(kiosk, lambda: kiosk.app.phones.server.worker not in (worker, None))
    assert client.view()["me"]["count"] == kiosk.match.state.chips[0]


def free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@needs_a_decoder
def test_the_code_on_the_screen_holds_the_link(home):
    phones = PhoneService(home, Address(LOOPBACK, 0))
    with KioskDriver(
        settings=Settings(phones=True), folder=home, phones=phones, size=(800, 480)
    ) as it:
        client = Client(it)
        it.menu("Phones")
        it.wait(1)
        window = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
        assert scanned(window) == f"http://{LOOPBACK}:{phones.server.port}/{client.secret}/"


def test_no_port_is_open_until_the_host_turns_phones_on(home, monkeypatch):
    monkeypatch.setattr(service, "EVERYWHERE", LOOPBACK)
    port, networks = free_port(), [Network(LOOPBACK, "Our Wi-Fi")]
    phones = PhoneService(home, network=lambda: networks[-1])
    with KioskDriver(settings=Settings(phones_port=port), folder=home, phones=phones) as it:
        until(it, lambda: it.kiosk.state.phones.has_network)
        assert "Phones" in it.page.scene.invitation.lines[0]
        assert (is_open(port), (home / "phones.json").exists()) == (False, False)
        it.menu("Phones", "Turn phones on")
        client = Client(it)
        assert (client.get("")[0], load_settings()[0].phones) == (200, True)
        assert "Our Wi-Fi" in it.page.scene.lines[0]
        assert it.kiosk.state.phones.link == f"http://{LOOPBACK}:{port}/{client.secret}/"

        it.choose("New code", "Yes")
        until(it, lambda: client.get("")[0] == 404)
        for networks[0], expected in (Network("127.0.0.2"), "127.0.0.2"), (None, "no network"):
            it.wait(service.POLL_SECONDS)
            until(it, lambda: expected in repr(it.page.scene))  # noqa: B023
        assert it.kiosk.screens.screens[0].screen(it.kiosk.state).scene.invitation.lines == (
            "There is no network.",
        )
        it.choose("Turn phones off")
        until(it, lambda: not is_open(port))


def test_a_port_that_is_taken_is_a_warning_until_it_is_free(home, monkeypatch):
    monkeypatch.setattr(service, "EVERYWHERE", LOOPBACK)
    taken = socket.create_server((LOOPBACK, 0))
    settings = Settings(phones=True, phones_port=taken.getsockname()[1])
    with (
        taken,
        KioskDriver(settings=settings, phones=PhoneService(home, network=lambda: None)) as it,
    ):
        it.wait()
        assert "already in use" in it.shown.warning
        with pytest.raises(PiTableError, match="already in use"):
            PhoneService(home, Address(*taken.getsockname()))
        taken.close()
        it.wait(2 * service.POLL_SECONDS, step=1)
        assert (it.shown.warnings, is_open(settings.phones_port)) == ((), True)


def test_a_phone_takes_the_demo_over():
    def demo(clock):
        return Demo(Settings(phones=True), open_camera=lambda _: ScriptedCamera(), clock=clock)

    with KioskDriver(build=demo, phones=PhoneService(None, Address(LOOPBACK, 0))) as it:
        ann = Client(it)
        assert ann.do("Join", place="seat of", guest="ann")[0] == 200
        until(it, lambda: ann.view()["panels"])
        assert ann.do("PressButton", panel="turn", row=0)[0] == 200
        assert [each.player for each in it.match.rolls] == ["Ann"]


@pytest.mark.parametrize("text", ["8080", "127.0.0.1", "127.0.0.1:x", ":70000", ":-1", ":²"])
def test_an_address_without_a_port_is_refused(text):
    with pytest.raises(PiTableError, match="HOST:PORT"):
        parse_address(text)


def test_the_link_follows_the_best_default_route(tmp_path, monkeypatch):
    def adapter(name, address):
        return network.ifaddr.Adapter(name, name, [network.ifaddr.IP(address, 24, name)])

    adapters = [adapter("lo", LOOPBACK), adapter("eth0", "169.254.1.1")]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(network, "ROUTES", tmp_path / "route")
    assert network.find_network() is None
    adapters += [adapter("docker0", "172.17.0.1"), adapter("wlan0", "192.168.1.20")]
    monkeypatch.setattr(network, "ADAPTERS", tmp_path)
    (device := tmp_path / "wlan0" / "device").mkdir(parents=True)
    assert network.find_network().host == "192.168.1.20"  # as on a hotspot, which has no route
    device.rmdir()
    (tmp_path / "route").write_text(
        "Iface Destination Gateway Flags RefCnt Use Metric Mask\n"
        "docker0 000011AC 00000000 0001 0 0 0 0000FFFF\n"
        "wlan0 00000000 0101A8C0 0003 0 0 600 00000000\n"
    )
    assert network.find_network().host == "192.168.1.20"


def test_version_1_of_the_file_opens_whole():
    kept = SessionStore(Path(__file__).parents[1] / "storage" / "phones-1").saved
    assert (kept.secret, kept.evening, kept.clock) == ("k7m2xq9pwd", 3, 1798500000)
    assert [(each.name, each.is_host) for each in kept.phones.values()] == [("Zoë 🦊", True)]
    assert (kept.seating.players[0].guest, kept.seating.options) == ("zoë 🦊", {"stake": 25})


def test_a_damaged_file_is_set_aside_and_a_newer_one_left_alone(home):
    for content, survivor in ("{", "phones-damaged.json"), ('{"version": 2}', "phones.json"):
        (home / "phones.json").write_text(content)
        sessions = SessionStore(home)
        assert sessions.saved == SavedSessions()
        sessions.new_link(1)
        sessions.write()
        assert (home / survivor).read_text() == content
