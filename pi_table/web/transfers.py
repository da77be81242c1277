"""The files that the host's phone downloads and uploads."""

import asyncio
import tempfile
from pathlib import Path

from aiohttp import web

from pi_table.files import replacing
from pi_table.maintenance.backup import MOST_BYTES, too_large_error
from pi_table.maintenance.replacement import UPLOADED, folder_error
from pi_table.paths import data_folder
from pi_table.web.guards import IDLE_SECONDS, RefusedError
from pi_table.worker import OWN_COMMAND, child_environment


async def history() -> bytes:
    return await _run_command("history", "--csv")


async def zip_from(command: str) -> bytes:
    """What `pi-table backup` or `pi-table report` writes."""
    with tempfile.TemporaryDirectory() as scratch:
        await _run_command(command, str(file := Path(scratch, f"{command}.zip")))
        return file.read_bytes()


async def save_upload(request: web.Request) -> None:
    too_large = RefusedError(413, str(too_large_error()))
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
        raise RefusedError(507, str(folder_error(error))) from None


async def _run_command(*words: str) -> bytes:
    """In a process of its own, since a long history takes a minute."""
    pipe = asyncio.subprocess.PIPE
    command = await asyncio.create_subprocess_exec(
        *OWN_COMMAND, *words, stdout=pipe, stderr=pipe, env=child_environment()
    )
    output, error_text = await command.communicate()
    if command.returncode:
        raise RefusedError(500, error_text.decode(errors="replace")[-300:])
    return output
