"""Which loudspeaker plays, on a Pi 4's cards."""

import os

import pygame
import pytest

from pi_table.audio import sound_cards
from pi_table.doctor.devices import check_sound
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from tests.kiosk.guests import seated


class Machine:
    """Its ALSA notes each device that SDL opens."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.opened, self.busy = folder, [], set()
        monkeypatch.setattr(sound_cards, "CARDS", folder)
        monkeypatch.setattr(sound_cards, "CONNECTORS", folder)
        monkeypatch.delenv("AUDIODEV", raising=False)
        init = pygame.mixer.init

        def open_device(**options):
            if (device := os.environ.get("AUDIODEV", "default")) in self.busy:
                raise pygame.error("Device or resource busy")
            self.opened.append(device)
            init(**options)

        monkeypatch.setattr(pygame.mixer, "init", open_device)
        for card in "Headphones", "vc4hdmi0", "vc4hdmi1":
            self.plug_in(card, "pcm0p")
        self.plug_in("WEBCAM", "pcm0c", "usbid")
        self.connect_screen(1)

    def plug_in(self, card, *files):
        (folder := self.folder / f"card{len(list(self.folder.glob('card?')))}").mkdir()
        for name in "id", *files:
            (folder / name).write_text(f"{card}\n")

    def connect_screen(self, port):
        for each in 0, 1:
            (folder := self.folder / f"card1-HDMI-A-{each + 1}").mkdir(exist_ok=True)
            (folder / "status").write_text("connected\n" if each == port else "disconnected\n")


@pytest.fixture
def pi(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def said(settings):
    return " ".join(each.text for each in check_sound(settings, listen=False))


@pytest.mark.parametrize(
    ("port", "device", "named"),
    [
        (0, "sysdefault:CARD=vc4hdmi0", "HDMI 0"),
        (1, "sysdefault:CARD=vc4hdmi1", "HDMI 1"),
        (None, "default", "the system's default output"),
    ],
)
def test_the_connected_screen_plays_and_the_doctor_names_it(pi, port, device, named):
    pi.connect_screen(port)
    assert f"Sound goes to {named}." in said(Settings())
    assert (pi.opened, "AUDIODEV" in os.environ) == ([device], False)


@pytest.mark.parametrize("speaker", ["Headphones", "Unplugged"])
def test_a_speaker_that_fails_gives_way_to_the_screen(pi, speaker):
    pi.busy.add("sysdefault:CARD=Headphones")
    assert "is absent or busy, so HDMI 1 is used" in said(Settings(speaker=speaker))


def test_a_television_that_is_switched_on_later_gets_the_sound(pi):
    pi.connect_screen(None)
    with seated() as it:
        it.app.open_sound()
        pi.connect_screen(0)
        it.wait(60, step=2)
        assert pi.opened == ["default", "sysdefault:CARD=vc4hdmi0"]


@pytest.mark.parametrize("others", [[], ["default", "sysdefault:CARD=Headphones"]])
def test_so_does_one_whose_socket_was_connected_all_along(pi, others):
    pi.busy |= {"sysdefault:CARD=vc4hdmi0", "sysdefault:CARD=vc4hdmi1", *others}
    with seated() as it:
        it.app.open_sound()
        it.wait(60, step=2)
        pi.busy.clear()
        it.wait(20, step=2)
        assert pi.opened[-1] == "sysdefault:CARD=vc4hdmi1"


def test_a_speaker_that_is_plugged_back_in_is_opened_again(pi):
    pi.plug_in("Boom", "pcm0p", "usbid")
    with seated(settings=Settings(speaker="Boom")) as it:
        it.app.open_sound()
        pygame.event.post(pygame.event.Event(pygame.AUDIODEVICEREMOVED, which=2, iscapture=0))
        it.wait(10, step=1)
        assert pi.opened == ["sysdefault:CARD=Boom"] * 2
        (pi.folder / "card4/pcm0p").unlink()
        it.wait(10, step=1)
        (pi.folder / "card4/pcm0p").touch()
        it.wait(10, step=1)
        assert pi.opened[2:] == ["sysdefault:CARD=vc4hdmi1", "sysdefault:CARD=Boom"]


def test_the_host_picks_an_output_and_hears_it(pi):
    with seated() as it:
        it.app.open_sound()
        pi.plug_in("Boom", "pcm0p", "usbid")
        it.wait(4)
        it.menu("More", "Settings", "Sound output")
        labels = [row.label for row in it.page.menu]
        assert labels == ["Back", "Automatic", "Headphone jack", "HDMI 0", "HDMI 1", "USB: Boom"]
        played = []
        it.app.speaker.play = lambda name, volume: played.append((name, pi.opened[-1]))
        it.choose("USB")
        assert ("win", "sysdefault:CARD=Boom") in played
    assert load_settings()[0].speaker == "Boom"
