"""Frames are held as they come, and become clips of the tray only when asked for."""

import itertools
import json
import math
import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pi_table.camera import clip_store, frame_buffer
from pi_table.camera import messages as m
from pi_table.camera.clip_store import Clip, ClipStore
from pi_table.camera.frame_buffer import FrameBuffer
from pi_table.camera.labels import Label
from pi_table.camera.pipeline import CameraPipeline
from pi_table.settings import Settings
from tests.camera.fakes import expect
from vision.capture.film import Film
from vision.frames import Frame, JpegFrame
from vision.results import Region

MISSED = Label(3, (), None, ("L", "C", "dot"), "lcr")
TRAY = Settings(region=Region(0.25, 0.25, 0.753, 0.753))  # 161 by 121 pixels


def room():
    """A green tray in a red room, with two pixels to spare, since a JPEG smears colours."""
    picture = np.full((240, 320, 3), (0, 0, 255), np.uint8)
    picture[58:183, 78:243] = 40, 140, 40
    return picture


def webcam(picture):
    jpeg = cv2.imencode(".jpg", picture)[1]
    return (JpegFrame(jpeg, picture.shape[1::-1], at / 30) for at in itertools.count())


def module(picture):
    return (Frame(picture.copy(), at / 30) for at in itertools.count())


def clips_of(frames, home, *later_orders, **watch):
    pipeline = CameraPipeline(TRAY, previews=False)
    pipeline.handle(replace(expect(3, settings=TRAY), **{"holds_frames": True, **watch}))
    for frame in itertools.islice(frames, 12):
        pipeline.process(frame)
    for order in *later_orders, m.KeepClip("1.mp4", MISSED, -math.inf, math.inf):
        pipeline.handle(order)
    pipeline.closed(m.CameraState.ENDED)
    return ClipStore(home).clips()


@pytest.mark.parametrize("camera", [webcam, module])
def test_a_clip_shows_nothing_outside_the_tray(home, camera):
    assert clips_of(camera(room()), home) == [Clip("1.mp4", MISSED, is_whole_view=False)]
    with Film(home / "clips" / "1.mp4") as film:
        pictures = np.array([frame.image for frame in film])
    assert pictures.shape[1:] == (120, 160, 3)
    assert np.abs(pictures.mean(axis=(0, 1, 2)) - (40, 140, 40)).max() < 6
    assert (pictures[..., 2] < pictures[..., 1]).all()


def test_no_clip_is_made_of_the_set_up_or_where_nothing_is_stored(home):
    assert not clips_of(module(room()), home, whole_picture=True)
    assert not clips_of(module(room()), home, expect(3, settings=TRAY, whole_picture=True))
    assert not clips_of(module(room()), home, holds_frames=False)


@pytest.mark.parametrize("camera", [webcam, module])
def test_endless_movement_takes_bounded_memory(camera, monkeypatch):
    monkeypatch.setattr(frame_buffer, "MOST_BYTES", 5_000_000)
    monkeypatch.setattr(frame_buffer, "MOST_STILL_BYTES", 1_000_000)
    buffer, frames = FrameBuffer(), camera(room())
    tracemalloc.start()
    for frame in itertools.islice(frames, 900):
        buffer.add(frame)
        assert frame.image.size  # as the pipeline decodes it
        if frame.at < 25:
            buffer.note_movement(frame.at)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 7_000_000
    assert buffer.between(24.9, 25)
    assert not buffer.between(0, 5)


def test_a_still_tray_pushes_no_throw_out_and_is_never_decoded(monkeypatch):
    buffer, frames = FrameBuffer(), webcam(room())
    monkeypatch.delattr(cv2, "imdecode")
    for frame in itertools.islice(frames, 3000):
        buffer.add(frame)
        if 10 <= frame.at <= 12:
            buffer.note_movement(frame.at)
    times = [each.at for each in buffer.between(0, 20)]
    assert 9.5 <= times[0] < 9.6
    assert times[-59:] == [at / 30 for at in range(302, 361)]


def test_the_oldest_clips_go_past_either_limit(home, monkeypatch):
    store = ClipStore(home)
    monkeypatch.setattr(clip_store, "MOST_CLIPS", 3)
    monkeypatch.setattr(clip_store, "MOST_BYTES", 100)
    for number in range(5):
        store.add(Clip(f"{number}.mp4", MISSED, False), b"film")
    assert [each.file for each in store.clips()] == ["2.mp4", "3.mp4", "4.mp4"]
    (store.folder / ".9.mp4.new").write_text("cut off")
    store.add(Clip("5.mp4", MISSED, False), bytes(95))
    assert {path.name for path in store.folder.iterdir()} == {"4.mp4", "5.mp4", "index.json"}


def test_version_1_opens_a_damaged_list_starts_afresh_and_a_newer_one_stays(home, caplog):
    store, new = ClipStore(home), Clip("b.mp4", MISSED, False)
    store.folder.mkdir()
    (store.folder / "a.mp4").write_text("film")
    label = {"wanted": 3, "read": [], "verdict": None, "thrown": ["L", "C", "dot"]}
    entry = {"file": "a.mp4", "label": label | {"dice_set": "lcr"}, "is_whole_view": True}
    (index := store.folder / "index.json").write_text(json.dumps({"version": 1, "throws": [entry]}))
    assert store.clips() == [Clip("a.mp4", MISSED, True)]

    index.write_text(newer := '{"version": 2, "throws": {}}')
    store.add(new, b"film")
    assert (index.read_text(), (store.folder / "a.mp4").exists()) == (newer, True)
    assert "from a newer pi-table" in caplog.text

    index.write_bytes(b'{"version": 1, "thr')
    store.add(new, b"film")
    assert store.clips() == [new]
