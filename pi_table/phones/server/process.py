"""The server's process. It ends when the kiosk does."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from aiohttp import web

from pi_table.phones.server.exchange import Exchange
from pi_table.phones.server.guards import IDLE_SECONDS, MOST_HEADER_BYTES, SPOKEN
from pi_table.phones.server.routes import application


def main(listener: socket.socket, pipe: Connection, folder: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the kiosk's to handle
    os.nice(5)  # the screen and the camera come first
    # aiohttp logs a traceback for each garbled request, with which anyone could fill the disk.
    logging.getLogger("aiohttp.server").disabled = True
    asyncio.run(_serve(listener, pipe, folder))


async def _serve(listener: socket.socket, pipe: Connection, folder: Path | None) -> None:
    exchange = Exchange(pipe.send)
    threading.Thread(target=_hear, args=(pipe, exchange, asyncio.get_running_loop())).start()
    await exchange.has_begun.wait()
    runner = web.AppRunner(
        application(exchange, folder),
        access_log=None,
        keepalive_timeout=30,
        max_field_size=MOST_HEADER_BYTES,
    )
    await runner.setup()
    await web.SockSite(runner, listener, backlog=256).start()
    assert runner.server
    await _hang_up_on_the_silent(runner.server)


def _hear(pipe: Connection, exchange: Exchange, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(EOFError, OSError):
        while True:
            for message in pickle.loads(pipe.recv_bytes()):
                loop.call_soon_threadsafe(exchange.hear, message)
    os._exit(0)


async def _hang_up_on_the_silent(server: web.Server) -> None:
    """aiohttp would wait for ever for a connection's first request."""
    silent: set[web.RequestHandler] = set()
    while True:
        await asyncio.sleep(IDLE_SECONDS)
        before, silent = (
            silent,
            {each for each in server.connections if each.transport not in SPOKEN},
        )
        for connection in before & silent:
            connection.force_close()
