"""The commands for the caller's voices."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from pi_table.cli.common import settings_with_warnings, warn
from pi_table.errors import PiTableError
from pi_table.files import make_folder, move, sync

USUAL_VOICE = "en_US-ljspeech-medium"  # made from public-domain recordings
_PIPER = ("piper-tts>=1.3", "onnxruntime!=1.21.0")  # that release crashes a Pi 4


@click.group(invoke_without_command=True)
@click.pass_context
def voice(context: click.Context) -> None:
    """List the caller's voices."""
    if context.invoked_subcommand:
        return
    from pi_table.audio import voices

    settings = settings_with_warnings()
    python, working = voices.piper_python(), {}
    for name, model in voices.piper_voices().items():
        try:
            if python:
                voices.check(voices.Piper(python, model))
            working[name] = True
        except PiTableError as error:
            working[name] = False
            warn(f"{error} To download it again, run: pi-table voice install {name}")
    if shutil.which("espeak-ng"):
        working["espeak-ng"] = True
    wanted = voices.voices_for(settings.voice, settings.language)
    in_use = next((each.name for each in wanted if working[each.name]), None)
    for name, works in working.items():
        click.echo(f"{name} (in use)" if name == in_use else name if works else f"{name} (broken)")
    if not voices.piper_python():
        click.echo("For a natural voice, run: pi-table voice install")


@voice.command()
@click.argument("name", default=USUAL_VOICE)
def install(name: str) -> None:
    """Download Piper (GPL), and one of its voices: a natural English one, if none is named."""
    from pi_table.audio import voices

    if not (python := voices.piper_python()):
        folder = voices.piper_folder()
        python = folder / "bin" / "python"
        try:
            _run("make a Python environment", sys.executable, "-m", "venv", "--clear", str(folder))
            _run("install Piper", str(python), "-m", "pip", "install", "--no-cache-dir", *_PIPER)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)  # half of one would pass for a whole one
            raise
        os.sync()  # thousands of files, and the plug may be pulled next
    make_folder(folder := voices.voices_folder())
    # Apart from the others, until it has been heard to work.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".download-") as download:
        command = str(python), "-m", "piper.download_voices", "--download-dir", download, "--", name
        _run(f"download the voice {name!r}", *command)
        if not (model := next(Path(download).glob("*.onnx"), None)):
            raise PiTableError(f"There is no voice {name!r}.")
        try:
            voices.check(voices.Piper(python, model))
        except PiTableError as error:
            raise PiTableError(f"The download is broken, and was discarded. {error}") from None
        for file in Path(f"{model}.json"), model:  # a voice is listed by the second
            sync(file)
            move(file, folder / file.name)
    click.echo(f"{name} is installed. Restart the kiosk to use it.")


def _run(purpose: str, *command: str) -> None:
    from pi_table.audio.voices import PIPER_ENV

    click.echo(f"About to {purpose}.", err=True)
    env = {**os.environ, **PIPER_ENV, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env)
    if done.returncode:
        cause = (done.stderr or done.stdout).strip().rpartition("\n")[2]
        raise PiTableError(f"Could not {purpose}: {cause}")
