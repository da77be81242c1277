"""Finds the sound outputs. ALSA's own default on a Pi 4 is the headphone jack, not the screen."""

from contextlib import suppress
from pathlib import Path

from pi_table.i18n import _
from pi_table.ui.inputs import SoundOutput

CARDS, CONNECTORS = Path("/proc/asound"), Path("/sys/class/drm")
_PORT_OF_CARD = {"vc4hdmi": 0, "vc4hdmi0": 0, "vc4hdmi1": 1}  # as printed on the board


def sound_outputs() -> tuple[SoundOutput, ...]:
    found = []
    for folder in sorted(CARDS.glob("card[0-9]*")):
        with suppress(OSError):  # it was unplugged just now
            if any(folder.glob("pcm*p")):  # unlike a webcam's microphone, it can play
                found.append(_output(folder))
    return tuple(found)


def outputs_to_try(speaker: str) -> list[SoundOutput]:
    """The one that the setting names, and then any screen's."""
    outputs = sound_outputs()
    chosen = [each for each in outputs if each.card.lower() == speaker.lower()]
    return [*chosen, *(each for each in outputs if _has_screen(each.card))]


def _output(folder: Path) -> SoundOutput:
    card = name = (folder / "id").read_text().strip()
    if card in _PORT_OF_CARD:
        name = _("HDMI {port}", port=_PORT_OF_CARD[card])
    elif card == "Headphones":
        name = _("Headphone jack")
    elif (folder / "usbid").exists():
        name = _("USB: {card}", card=card)
    return SoundOutput(card, name)


def _has_screen(card: str) -> bool:
    if card not in _PORT_OF_CARD:
        return False
    states = CONNECTORS.glob(f"card*-HDMI-A-{_PORT_OF_CARD[card] + 1}/status")
    return any(state.read_text().strip() == "connected" for state in states)
