"""What 64 phones cost, on loopback. Run: python -m tools.benchmark.phones

The real kiosk plays the same rolls twice: with phones off, and with a phone for every seat. One is
the host's, some never read their stream, and they speak four languages. All times are wall times.
"""

import asyncio
import json
import socket
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import aiohttp

from tests.drivers.process import KioskProcess

PHONES, STALLED, ROLLS = 64, 8, 120
ROLL_SECONDS = 0.5
NAMES = [f"Guest {number}" for number in range(PHONES)]


class Frame(NamedTuple):
    began: float
    seconds: float
    revision: int


class Phone:
    def __init__(self, session: aiohttp.ClientSession, link: str, number: int) -> None:
        self._session, self._link = session, link
        self._headers = {"Cookie": f"phone={number}", "Origin": link.rsplit("/", 2)[0]}
        self._headers["Accept-Language"] = ("en", "es", "fr", "de")[number % 4]
        self.heard: list[tuple[float, bytes]] = []  # parsed later, so as not to slow the others

    async def view(self) -> Any:
        async with self._session.get(f"{self._link}views", headers=self._headers) as stream:
            return _view(await stream.content.readline())

    async def guest_called(self, name: str) -> str:
        seats = (await self.view())["join"]["seats"]
        return str(next(seat["guest"] for seat in seats if seat["name"] == name))

    async def ask(self, **request: Any) -> None:
        request["revision"] = (await self.view())["revision"]
        done = await self._session.post(f"{self._link}do", json=request, headers=self._headers)
        assert done.ok, await done.text()

    async def listen(self) -> None:
        async with self._session.get(f"{self._link}views", headers=self._headers) as stream:
            async for line in stream.content:
                if line.startswith(b"data:"):
                    self.heard.append((time.monotonic(), line))

    def connect_and_never_read(self, port: int) -> socket.socket:
        line = socket.socket()
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        line.connect(("127.0.0.1", port))
        path, cookie = self._link.split("/", 3)[3], self._headers["Cookie"]
        request = f"GET /{path}views HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookie}\r\n\r\n"
        line.sendall(request.encode())
        return line


def _view(line: bytes) -> Any:
    return json.loads(line.removeprefix(b"data:"))


def megabytes(pid: int) -> float:
    """Resident, with all its children. What processes share counts once."""
    folder = Path("/proc", str(pid))
    kilobytes = int((folder / "smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    children = [
        each for file in folder.glob("task/*/children") for each in file.read_text().split()
    ]
    return kilobytes * 1024 / 1e6 + sum(megabytes(int(child)) for child in children)


async def play(kiosk: KioskProcess) -> tuple[list[Frame], float]:
    await asyncio.sleep(3)
    await asyncio.to_thread(kiosk.order, "report")
    for _ in range(ROLLS):
        await asyncio.to_thread(kiosk.order, "throw", "sure", "L", "dot", "dot")
        await asyncio.sleep(ROLL_SECONDS)
    return [Frame(*each) for each in kiosk.order("report")], megabytes(kiosk.process.pid)


async def play_with_phones(kiosk: KioskProcess) -> tuple[list[Frame], float, list[Phone]]:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        phones = [Phone(session, kiosk.link, number) for number in range(PHONES)]
        for phone, name in zip(phones, NAMES, strict=True):
            await phone.ask(do="Join", place="seat of", guest=await phone.guest_called(name))
        await phones[-1].ask(do="AskToHost")
        kiosk.say_yes()
        stalled = [phone.connect_and_never_read(kiosk.port) for phone in phones[:STALLED]]
        listening = [asyncio.create_task(phone.listen()) for phone in phones[STALLED:]]
        frames, memory = await play(kiosk)
        for task in listening:
            task.cancel()
        for line in stalled:
            line.close()
    return frames, memory, phones[STALLED:]


def rolls_among(frames: list[Frame]) -> list[Frame]:
    pairs = pairwise(frames)
    return [frame for before, frame in pairs if frame.revision != before.revision]


def delays(frames: list[Frame], phones: list[Phone]) -> list[float]:
    """For each roll, from the start of its frame until the last phone has it."""
    heard = [[(at, _view(line)["table"]["roller"]) for at, line in each.heard] for each in phones]
    return [
        max(
            next(
                at for at, turn in views if at > roll.began and turn == (roll.revision - 1) % PHONES
            )
            for views in heard
        )
        - roll.began
        for roll in rolls_among(frames)
    ]


def report(label: str, seconds: list[float]) -> None:
    high = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    figures = (statistics.median(seconds), high, max(seconds))
    print(f"{label:<36}" + "".join(f"{1000 * each:>8.2f}" for each in figures), len(seconds))


def main() -> None:
    arguments = "--players", ",".join(NAMES)
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        for home in one, other:
            Path(home, "config.toml").write_text('chips = 10\ncaller = "off"\n')
        with KioskProcess(Path(one), *arguments, port=None) as kiosk:
            alone, memory_alone = asyncio.run(play(kiosk))
        with KioskProcess(Path(other), *arguments) as kiosk:
            frames, memory, phones = asyncio.run(play_with_phones(kiosk))
    print(f"{'Milliseconds':<36}  median     99%   worst count")
    for label, timed in ("Phones off", alone), (f"{PHONES} phones", frames):
        report(f"{label}: every frame", [each.seconds for each in timed])
        report(f"{label}: the frame of a roll", [each.seconds for each in rolls_among(timed)])
    report(f"A roll has reached all {len(phones)}", delays(frames, phones))
    print(f"Memory of all processes: {memory_alone:.0f} MB, and {memory:.0f} MB with phones")


if __name__ == "__main__":
    main()
