"""A stand-in for the package `piper`. What a voice does is written in its model file."""

import sys

_PACKAGE = """
import os
from pathlib import Path
from types import SimpleNamespace

if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
    (Path(__file__).parent / "telemetry").touch()


class PiperVoice:
    config = SimpleNamespace(sample_rate=8000)

    @classmethod
    def load(cls, model):
        if Path(model).read_text() != "whole" or not Path(f"{model}.json").exists():
            raise RuntimeError("Protobuf parsing failed.")
        return cls()

    def synthesize(self, text):
        if text == "crash":
            os._exit(9)
        if any(map(str.isalnum, text)):
            samples = bytes(1000) + bytes([0, 16]) * 801 + bytes(1000)
            yield SimpleNamespace(audio_int16_bytes=samples)
"""
_DOWNLOADER = """
import os, sys
from pathlib import Path

*_, folder, _, name = sys.argv
Path(folder, f"{name}.onnx").write_text(os.environ["DOWNLOAD"])
if os.environ["DOWNLOAD"] == "interrupted":
    sys.exit("Connection reset")
Path(folder, f"{name}.onnx.json").write_text("{}")
"""


def install_fake_piper(home, model="whole"):
    for folder in "piper/bin", "piper/lib/piper", "voices":
        (home / folder).mkdir(parents=True)
    (home / "piper/lib/piper/__init__.py").write_text(_PACKAGE)
    (home / "piper/lib/piper/download_voices.py").write_text(_DOWNLOADER)
    python = home / "piper/bin/python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH="{home}/piper/lib" exec "{sys.executable}" -S "$@"\n')
    python.chmod(0o755)
    for name in "en_US-one-low", "de_DE-zwei-low":
        (home / f"voices/{name}.onnx").write_text(model)
        (home / f"voices/{name}.onnx.json").write_text("{}")
