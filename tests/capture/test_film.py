"""Films that were trimmed, or have sound, are whole. Films that were cut off are not."""

from fractions import Fraction

import av
import numpy as np
import pytest

from vision.capture.film import Film
from vision.errors import VisionError

RATE, FRAMES = 10, 60


def make_film(path, trimmed=0, seconds_of_sound=0):
    """A trim without re-encoding keeps the frames before it, and gives them times below zero."""
    rng = np.random.default_rng(0)
    options = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", options=options) as file:
        video = file.add_stream("mpeg4", RATE)
        video.width, video.height, video.codec_context.gop_size = 64, 48, 100
        sound = file.add_stream("mp2", 48_000) if seconds_of_sound else None
        for number in range(FRAMES):
            frame = av.VideoFrame.from_ndarray(rng.integers(255, size=(48, 64, 3), dtype="u1"))
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            for packet in video.encode(frame):
                packet.pts = packet.dts = packet.pts - round(trimmed / packet.time_base)
                file.mux(packet)
        if sound:
            silence = np.zeros((1, 2 * 48_000 * seconds_of_sound), np.int16)
            frame = av.AudioFrame.from_ndarray(silence, "s16", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = 48_000, 0, Fraction(1, 48_000)
            file.mux(sound.encode(frame))
    return path


def count_frames(path):
    with Film(path) as film:
        return sum(1 for _ in film), film.frame_count


def test_a_trimmed_film_is_whole(tmp_path):
    assert count_frames(make_film(tmp_path / "a.mp4", trimmed=2)) == (FRAMES - 2 * RATE, FRAMES)


def test_a_film_whose_sound_runs_on_is_whole(tmp_path):
    played, expected = count_frames(make_film(tmp_path / "a.mkv", seconds_of_sound=9))
    assert played == FRAMES < expected - RATE


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["cut", "zeroed"])
def test_half_a_film_is_damaged(tmp_path, name, filler):
    whole = make_film(path := tmp_path / name).read_bytes()
    half = len(whole) // 2
    path.write_bytes(whole[:half] + filler * half)
    with pytest.raises(VisionError, match=r"is damaged: it breaks off at [23]"):
        count_frames(path)
