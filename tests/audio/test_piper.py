"""Choosing, installing and running Piper's voices."""

import sys
from contextlib import closing

import pytest

from pi_table.audio import voices
from pi_table.errors import PiTableError
from tests.audio.fake_piper import install_fake_piper
from tests.drivers.command_line import invoke


@pytest.fixture(autouse=True)
def piper(home):
    install_fake_piper(home)
    yield
    assert not (home / "piper/lib/piper/telemetry").exists()


def voice(*arguments):
    return invoke("voice", *arguments).stdout


@pytest.mark.parametrize(
    ("preferred", "language", "names"),
    [
        ("auto", "en", ["en_US-one-low"]),
        ("auto", "de", ["de_DE-zwei-low"]),
        ("DE_de-zwei-low", "en", ["de_DE-zwei-low", "en_US-one-low"]),
        ("auto", "fr", []),
        ("espeak", "en", []),
    ],
)
def test_a_voice_is_chosen_by_name_and_then_by_language(preferred, language, names):
    assert [
        each.name for each in voices.voices_for(preferred, language) if "-low" in each.name
    ] == names


def test_text_without_a_sound_is_silence_and_a_crash_is_an_error():
    with closing(voices.voices_for("auto", "en")[0]) as piper:
        assert not any(piper.render("-").samples)
        assert piper.render("Ann").samples.startswith(b"\0\x10" * 800 + b"\0\0")
        with pytest.raises(PiTableError, match=r"does not work\. Its exit status was 9"):
            piper.render("crash")


@pytest.mark.parametrize(
    ("download", "cause"), [("interrupted", "Connection reset"), ("short", "Protobuf parsing")]
)
@pytest.mark.parametrize("name", ["en_US-one-low", "en_GB-new-low"])
def test_a_broken_download_is_no_voice_and_replaces_none(home, monkeypatch, download, cause, name):
    before = {path: path.read_bytes() for path in (home / "voices").iterdir()}
    monkeypatch.setenv("DOWNLOAD", download)
    with pytest.raises(PiTableError, match=cause):
        voice("install", name)
    assert {path: path.read_bytes() for path in (home / "voices").iterdir()} == before


def test_a_whole_download_is_used_and_one_left_broken_is_marked(home, monkeypatch):
    (home / "voices/en_US-one-low.onnx").write_text("short")
    monkeypatch.setenv("DOWNLOAD", "whole")
    voice("install", "en_US-two-low")
    assert voice().splitlines()[1:3] == ["en_US-one-low (broken)", "en_US-two-low (in use)"]


def test_a_piper_made_for_another_python_counts_as_not_installed(home):
    (packages := home / f"piper/lib/python3.{sys.version_info.minor}").mkdir()
    assert voices.piper_python() == home / "piper/bin/python"
    packages.rename(packages.with_name("python3.9"))
    assert voices.piper_python() != home / "piper/bin/python"
