"""The files that the host's phone downloads and uploads."""

import asyncio
import sys
import tempfile
from pathlib import Path

from aiohttp import web

from pi_table.files import replacing
from pi_table.i18n import _
from pi_table.maintenance.backup import MOST_BYTES
from pi_table.maintenance.replacement import UPLOADED
from pi_table.paths import data_folder
from pi_table.web.guards import IDLE_SECONDS, RefusedError


async def history() -> bytes:
    return await _run_command("history", "--csv")


async def backup() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        await _run_command("backup", str(file := Path(scratch, "backup.zip")))
        return file.read_bytes()


async def save_upload(request: web.Request) -> None:
    too_large = RefusedError(413, _("That file is too large to be a pi-table backup."))
    if (request.content_length or 0) > MOST_BYTES:
        raise too_large
    try:
        with replacing(data_folder() / UPLOADED) as draft, draft.open("wb") as file:
            while part := await asyncio.wait_for(request.content.readany(), IDLE_SECONDS):
                if file.tell() + len(part) > MOST_BYTES:  # its length need not be stated
                    raise too_large
                file.write(part)
    except (TimeoutError, ConnectionError):
        raise
    except OSError as error:
        words = _("The kiosk’s folder cannot be changed: {reason}.", reason=error.strerror)
        raise RefusedError(507, words) from None


async def _run_command(*words: str) -> bytes:
    """In a process of its own, since a long history takes a minute."""
    program, pipe = "from pi_table.cli.main import main; main()", asyncio.subprocess.PIPE
    command = await asyncio.create_subprocess_exec(
        sys.executable, "-c", program, *words, stdout=pipe, stderr=pipe
    )
    output, error_text = await command.communicate()
    if command.returncode:
        raise RefusedError(500, error_text.decode(errors="replace")[-300:])
    return output
