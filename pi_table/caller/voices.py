"""Piper and espeak-ng. Both are GPL, so each runs as a program of its own, reading plain text."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import wave
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from pi_table.errors import PiTableError
from pi_table.paths import data_folder

HUNG_SECONDS = 60.0  # for one phrase; a Pi needs 15 to load a Piper voice
_PAUSE_SECONDS = 0.14  # after each phrase
_SILENCE = 150  # of 32,767


class Clip(NamedTuple):
    rate: int
    samples: bytes  # mono, 16 bits

    def as_wav(self) -> bytes:
        with wave.open(buffer := io.BytesIO(), "wb") as file:
            file.setparams((1, 2, self.rate, 0, "NONE", ""))
            file.writeframes(self.samples)
        return buffer.getvalue()


class Voice(Protocol):
    name: str

    def render(self, phrase: str) -> Clip:
        """Raises PiTableError."""

    def close(self) -> None: ...


class Espeak:
    name = "espeak-ng"

    def __init__(self, language: str) -> None:
        self._command = ["espeak-ng", "-v", language.replace("_", "-"), "-b", "1", "--stdout"]

    def render(self, phrase: str) -> Clip:
        try:
            done = subprocess.run(
                self._command, input=phrase.encode(), capture_output=True, timeout=HUNG_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise PiTableError(f"espeak-ng cannot be run: {error}") from None
        return _clip(done.stdout, f"espeak-ng failed: {done.stderr.decode(errors='replace')}")

    def close(self) -> None:
        pass


class Piper:
    """It stays running, since loading a voice takes far longer than a phrase."""

    def __init__(self, python: Path, model: Path) -> None:
        self.name, self._command = model.stem, [str(python), "-m", "piper", "--model", str(model)]
        self._process: subprocess.Popen[str] | None = None

    def render(self, phrase: str) -> Clip:
        last = ""
        try:
            process = self._process or self._start()
            assert process.stdin
            assert process.stderr
            watchdog = threading.Timer(HUNG_SECONDS, process.kill)
            watchdog.daemon = True
            watchdog.start()
            try:
                print(phrase, file=process.stdin, flush=True)
                for last in process.stderr:
                    if path := last.partition("Wrote ")[2].strip():
                        sound = Path(path).read_bytes()
                        Path(path).unlink()
                        return _clip(sound, f"The voice {self.name} made no sound.")
            finally:
                watchdog.cancel()
        except OSError as error:
            last = str(error)
        raise PiTableError(f"The voice {self.name} has stopped. {last.strip()}")

    def close(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()
            self._folder.cleanup()
            for pipe in filter(None, (process.stdin, process.stderr)):
                with suppress(OSError):
                    pipe.close()

    def _start(self) -> subprocess.Popen[str]:
        self._folder = tempfile.TemporaryDirectory(prefix="pi-table-voice-")
        self._process = subprocess.Popen(
            [*self._command, "--output-dir", self._folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONUTF8": "1"},
            start_new_session=True,  # Ctrl-C is the kiosk's to handle
        )
        with suppress(OSError):  # the screen and the camera come first
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 10)
        return self._process


def piper_folder() -> Path:
    return data_folder() / "piper"


def voices_folder() -> Path:
    return data_folder() / "voices"


def piper_python() -> Path | None:
    own = piper_folder() / "bin" / "python"
    if own.exists():
        return own
    # By the package's name, since Debian has an unrelated module called piper.
    return Path(sys.executable) if any(metadata.distributions(name="piper-tts")) else None


def piper_voices() -> dict[str, Path]:
    return {file.stem: file for file in sorted(voices_folder().glob("*.onnx"))}


def voices_for(wish: str, language: str) -> list[Voice]:
    """The one that the settings ask for, and then what can stand in for it."""
    models, python = piper_voices(), piper_python()
    named = [model for name, model in models.items() if name.lower() == wish.lower()]
    # Piper's voices are named after their language, as in en_US-ljspeech-medium.
    native = [model for name, model in models.items() if name.startswith(f"{language[:2]}_")]
    wanted = [] if wish.lower() == "espeak" else named or native
    voices: list[Voice] = [Piper(python, wanted[0])] if python and wanted else []
    return [*voices, Espeak(language)] if shutil.which("espeak-ng") else voices


def _clip(wav: bytes, complaint: str) -> Clip:
    """Without the silence at its ends, so that it starts at once."""
    try:
        with wave.open(io.BytesIO(wav)) as file:
            rate, samples = file.getframerate(), np.frombuffer(file.readframes(len(wav)), "<i2")
    except (wave.Error, EOFError, ValueError):
        raise PiTableError(complaint.strip()) from None
    loud = np.flatnonzero(np.abs(samples.astype(np.int32)) > _SILENCE)
    spoken = samples[loud[0] : loud[-1]] if len(loud) else samples[:0]
    return Clip(rate, spoken.tobytes() + bytes(2 * round(_PAUSE_SECONDS * rate)))
