"""A running guest: a root shell on its serial port, and its screen and keyboard."""

import json
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 900  # emulation is slow
_END = "end-of-command "


class Guest:
    def __init__(self, folder: Path, accelerator: str, screen: tuple[int, int]) -> None:
        self._folder = folder
        shell, shell_end = socket.socketpair()
        monitor, monitor_end = socket.socketpair()
        options = [
            ("-accel", accelerator),
            ("-cpu", "max" if accelerator == "kvm" else "Nehalem"),
            ("-smp", "1"),
            ("-m", "2048"),
            ("-kernel", f"{folder}/root/vmlinuz"),
            ("-initrd", f"{folder}/root/initrd.img"),
            ("-append", "root=/dev/vda rw console=ttyS0"),
            ("-drive", f"file={folder}/disk.img,format=raw,if=virtio"),
            ("-drive", f"file={folder}/stick.img,format=raw,if=none,id=stick"),
            ("-device", "qemu-xhci"),
            ("-device", "usb-storage,drive=stick,removable=on"),
            ("-vga", "none"),
            ("-device", f"virtio-vga,xres={screen[0]},yres={screen[1]}"),
            ("-display", "none"),
            ("-nic", "none"),
            ("-serial", f"file:{folder}/boot.log"),
            ("-chardev", f"socket,id=shell,fd={shell_end.fileno()}"),
            ("-serial", "chardev:shell"),
            ("-chardev", f"socket,id=monitor,fd={monitor_end.fileno()}"),
            ("-mon", "monitor,mode=control"),
        ]
        with shell_end, monitor_end:
            self._qemu = subprocess.Popen(
                ["qemu-system-x86_64", *(word for option in options for word in option)],
                pass_fds=(shell_end.fileno(), monitor_end.fileno()),
            )
        shell.settimeout(PATIENCE_SECONDS)
        self._shell = shell.makefile("rw", errors="replace")
        self._monitor = monitor.makefile("rw")

    def wait_for_boot(self) -> None:
        self._ask("qmp_capabilities")
        while "listening" not in self._line():
            pass
        self.attempt("systemctl is-system-running --wait; udevadm settle")

    def attempt(self, command: str) -> tuple[bool, str]:
        """Whether a shell command succeeded, and what it printed."""
        self._shell.write(f"({command}) </dev/null; printf '\\n{_END}%s\\n' $?\n")
        self._shell.flush()
        lines = []
        while not (line := self._line()).startswith(_END):
            lines.append(line)
        return line.split()[-1] == "0", "".join(lines).strip()

    def run(self, command: str) -> str:
        succeeded, output = self.attempt(command)
        if not succeeded:
            raise RuntimeError(f"{command} failed:\n{output}")
        return output

    def wait_until(self, command: str, seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not self.attempt(command)[0]:
            if time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not come true in {seconds} s.")
            time.sleep(2)

    def screenshot(self, name: str) -> Path:
        path = self._folder / f"{name}.png"
        self._ask("screendump", filename=str(path), format="png")
        return path

    def press(self, *keys: str) -> None:
        self._ask("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def pull_the_plug(self) -> None:
        self._qemu.kill()
        self._qemu.wait()

    def _line(self) -> str:
        if not (line := self._shell.readline()):
            raise RuntimeError(f"The guest has stopped. See {self._folder}/boot.log.")
        return line

    def _ask(self, command: str, **arguments: Any) -> None:
        self._monitor.write(json.dumps({"execute": command, "arguments": arguments}) + "\n")
        self._monitor.flush()
        while "return" not in (answer := json.loads(self._monitor.readline())):
            if "error" in answer:
                raise RuntimeError(f"QEMU refused {command}: {answer['error']['desc']}")
