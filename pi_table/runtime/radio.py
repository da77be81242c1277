"""What `iw` knows about the Wi-Fi radio, and NetworkManager does not."""

import re
import subprocess
from contextlib import suppress


def country() -> str:
    """The ISO 3166 code of the country whose rules it follows, if it has one."""
    found = re.search(r"^country ([A-Z]{2}):", _iw("reg", "get") or "", re.MULTILINE)
    return found[1] if found else ""


def has_clients(interface: str) -> bool:
    """Whether any phone is on the hotspot. In doubt, one is."""
    return _iw("dev", interface, "station", "dump") != ""


def has_lost_link(interface: str) -> bool:
    """NetworkManager can miss that a router has gone, and go on calling itself connected."""
    return _iw("dev", interface, "link") == "Not connected."


def _iw(*arguments: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(["iw", *arguments], errors="replace", timeout=10).strip()
    return None
