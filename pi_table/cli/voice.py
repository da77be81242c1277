"""The commands for the caller's voices."""

import shutil
import subprocess
import sys

import click

from pi_table.cli.common import settings_with_warnings
from pi_table.errors import PiTableError

USUAL_VOICE = "en_US-ljspeech-medium"  # made from public-domain recordings
_PIPER = ("piper-tts>=1.3", "onnxruntime!=1.21.0")  # that release crashes a Pi 4


@click.group(invoke_without_command=True)
@click.pass_context
def voice(context: click.Context) -> None:
    """List the caller's voices."""
    if context.invoked_subcommand:
        return
    from pi_table.caller import voices

    settings = settings_with_warnings()
    in_use = [each.name for each in voices.voices_for(settings.voice, settings.language)][:1]
    for name in *voices.piper_voices(), *["espeak-ng"] * bool(shutil.which("espeak-ng")):
        click.echo(f"{name} (in use)" if name in in_use else name)
    if not voices.piper_python():
        click.echo("For a natural voice, run: pi-table voice install")


@voice.command()
@click.argument("name", default=USUAL_VOICE)
def install(name: str) -> None:
    """Download Piper (GPL), and one of its voices: a natural English one, if none is named."""
    from pi_table.caller import voices

    if not (python := voices.piper_python()):
        folder = voices.piper_folder()
        python = folder / "bin" / "python"
        try:
            _run("make a Python environment", sys.executable, "-m", "venv", str(folder))
            _run("install Piper", str(python), "-m", "pip", "install", "--no-cache-dir", *_PIPER)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)  # half of one would pass for a whole one
            raise
    voices.voices_folder().mkdir(parents=True, exist_ok=True)
    download = "-m", "piper.download_voices", "--download-dir", str(voices.voices_folder())
    _run(f"download the voice {name!r}", str(python), *download, "--force-redownload", "--", name)
    click.echo(f"{name} is installed. Restart the kiosk to use it.")


def _run(purpose: str, *command: str) -> None:
    click.echo(f"About to {purpose}.", err=True)
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = (done.stderr or done.stdout).strip().rpartition("\n")[2]
        raise PiTableError(f"Could not {purpose}: {cause}")
