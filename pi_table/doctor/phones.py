"""Checks that phones could reach the kiosk. It opens no port while they are off."""

from collections.abc import Iterator
from importlib.util import find_spec

from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.phones import network
from pi_table.settings import Settings


def check_phones(settings: Settings, kiosk_is_running: bool) -> Iterator[Diagnosis]:
    found = network.find_network()
    if not settings.phones:
        remark = "" if found else " There is no network for them."
        yield unchecked(f"Off, so no port is open. The menu turns them on.{remark}")
        return
    if not find_spec("aiohttp"):
        yield bad("The library aiohttp is missing. Run the installer again.")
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
