"""Piper and espeak-ng. Both are GPL, so each runs as a program of its own, reading plain text."""

import io
import shutil
import subprocess
import sys
import sysconfig
import wave
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from pi_table.errors import PiTableError
from pi_table.paths import data_folder
from pi_table.worker import Worker, WorkerStoppedError

# From version 1.29 on, onnxruntime would report to its makers.
PIPER_ENV = {"ORT_DISABLE_TELEMETRY": "1"}
_PIPER_WORKER = Path(__file__).with_name("piper_worker.py")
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
        try:
            with wave.open(io.BytesIO(done.stdout)) as file:
                return _trimmed(Clip(file.getframerate(), file.readframes(len(done.stdout))))
        except (wave.Error, EOFError, ValueError):
            why = done.stderr.decode(errors="replace").strip()
            raise PiTableError(f"espeak-ng failed: {why}") from None

    def close(self) -> None:
        pass


class Piper:
    """It stays running, since loading a voice takes far longer than a phrase."""

    def __init__(self, python: Path, model: Path) -> None:
        self.name = model.stem
        self._command = str(python), "-P", str(_PIPER_WORKER), str(model)
        self._worker: Worker | None = None

    def render(self, phrase: str) -> Clip:
        try:
            self._worker = self._worker or Worker(self._command, env=PIPER_ENV, niceness=10)
            self._worker.send(phrase)
            answer = next(self._worker.receive(HUNG_SECONDS), "It does not answer.")
        except (OSError, WorkerStoppedError) as error:
            answer = str(error)
        if isinstance(answer, str):
            raise PiTableError(f"The voice {self.name} does not work. {answer}")
        return _trimmed(Clip(*answer))

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def piper_folder() -> Path:
    return data_folder() / "piper"


def voices_folder() -> Path:
    return data_folder() / "voices"


def piper_python() -> Path | None:
    own = piper_folder() / "bin" / "python"
    # An upgrade of the system can leave it with packages for a Python that has gone.
    made_for = {each.name for each in piper_folder().glob("lib/python3.*")}
    if own.exists() and made_for <= {f"python{sysconfig.get_python_version()}"}:
        return own
    # By the package's name, since Debian has an unrelated module called piper.
    return Path(sys.executable) if any(metadata.distributions(name="piper-tts")) else None


def piper_voices() -> dict[str, Path]:
    return {file.stem: file for file in sorted(voices_folder().glob("*.onnx"))}


def voices_for(preferred: str, language: str) -> list[Voice]:
    """The one that the settings ask for, and then what can stand in for it."""
    models, python = piper_voices(), piper_python()
    named = [model for name, model in models.items() if name.lower() == preferred.lower()]
    # Piper's voices are named after their language, as in en_US-ljspeech-medium.
    native = [model for name, model in models.items() if name.startswith(f"{language[:2]}_")]
    wanted = {} if preferred.lower() == "espeak" else dict.fromkeys((*named, *native))
    voices: list[Voice] = [Piper(python, model) for model in wanted] if python else []
    return [*voices, Espeak(language)] if shutil.which("espeak-ng") else voices


def check(voice: Voice) -> None:
    """Raises PiTableError unless it can speak. It is closed afterwards."""
    with closing(voice):
        if not any(voice.render("1").samples):
            raise PiTableError(f"The voice {voice.name} makes no sound.")


def _trimmed(clip: Clip) -> Clip:
    """Without the silence at its ends, so that it starts at once."""
    samples = np.frombuffer(clip.samples, "<i2")
    loud = np.flatnonzero(np.abs(samples.astype(np.int32)) > _SILENCE)
    spoken = samples[loud[0] : loud[-1]] if len(loud) else samples[:0]
    return Clip(clip.rate, spoken.tobytes() + bytes(2 * round(_PAUSE_SECONDS * clip.rate)))
