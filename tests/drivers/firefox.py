"""One phone in the system's Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import asyncio
import json
import shutil
import subprocess
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any, Self

import aiohttp

from tests.drivers.browser import NAME
from tests.drivers.waiting import wait_for

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_PREFERENCES = {"network.dns.localDomains": NAME, "network.proxy.type": 0}


class Firefox:
    def __init__(self, profile: Path) -> None:
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines))
        command = [str(FIREFOX), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        self._process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        try:
            self._open_tab()
        except BaseException:
            self._process.kill()
            raise

    def _open_tab(self) -> None:
        assert self._process.stderr
        address = next(line for line in self._process.stderr if "ws://" in line).split()[-1]
        self._loop, self._ids = asyncio.new_event_loop(), count()
        self._thread = ThreadPoolExecutor(1)  # Playwright may have a loop running on this one
        self._run(self._connect(f"{address}/session"))
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call(
            "browsingContext.setViewport", context=self._tab, viewport={"width": 360, "height": 640}
        )

    def open(self, link: str) -> None:
        self._call("browsingContext.navigate", context=self._tab, url=link, wait="complete")

    def evaluate(self, expression: str) -> Any:
        target = {"context": self._tab}
        reply = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        return reply["result"].get("value")

    def wait_for(self, words: str) -> None:
        wait_for(lambda: words in self.evaluate("document.body.innerText"))

    def press(self, label: str) -> None:
        found = f"[...document.querySelectorAll('button')].find(e => e.innerText == {label!r})"
        wait_for(
            lambda: self.evaluate(f"Boolean({found}) && !document.body.matches('.ignoring-taps')")
        )
        self.evaluate(f"{found}.click()")

    def _run(self, work: Awaitable[Any]) -> Any:
        return self._thread.submit(self._loop.run_until_complete, work).result()

    async def _connect(self, address: str) -> None:
        self._session = aiohttp.ClientSession()
        self._socket = await self._session.ws_connect(address)

    def _call(self, method: str, **params: object) -> Any:
        async def exchange() -> Any:
            await self._socket.send_json(
                {"id": next(self._ids), "method": method, "params": params}
            )
            reply = await self._socket.receive_json(timeout=60)
            assert reply["type"] == "success", reply
            return reply["result"]

        return self._run(exchange())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._session.close())
        self._loop.close()
        self._process.kill()
        self._process.wait()
