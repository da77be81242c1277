"""The camera's logic, on the real film, reader and throw detector, with faults put in between."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pi_table.camera import messages as m
from pi_table.camera.loop import watch
from pi_table.camera.pipeline import CameraPipeline
from pi_table.camera.recorded import RecordedCamera
from pi_table.dice_sets import dice_set_names
from pi_table.paths import bundled
from pi_table.settings import Settings
from tests.camera.fakes import expect
from vision.capture.film import Film
from vision.errors import VisionError
from vision.frames import Frame
from vision.results import Flaw, Region, Verdict

FIRST, SECOND = ("dot", "dot", "dot"), ("C", "R", "dot")  # at rest from 2.3 s and 5.0 s
STATE = m.CameraState


@pytest.fixture(scope="module")
def frames():
    with Film(bundled("assets", "demo", "game.mp4")) as film:
        return list(itertools.takewhile(lambda frame: frame.at < 6, film))


def only(kind, reports):
    return [report for report in reports if isinstance(report, kind)]


def rolls(reports):
    throws = [seen.throw for seen in only(m.ThrowSeen, reports)]
    return [throw.faces for throw in throws if throw.verdict is Verdict.SURE]


def states(reports):
    return [
        state
        for state, _ in itertools.groupby(each.state for each in only(m.CameraStatus, reports))
    ]


def play(frames, settings=Settings(), **order):  # noqa: B008
    pipeline = CameraPipeline(settings)
    pipeline.opened("webcam")
    pipeline.handle(expect(**{"count": 3, "dice": settings.dice, "settings": settings, **order}))
    return [report for frame in frames for report in pipeline.process(frame)]


def test_each_throw_comes_with_its_picture_and_the_revision_that_expected_it(frames):
    camera = RecordedCamera(frames, Settings())
    camera.send(expect(3, revision=7))
    reports = camera.poll(100) + camera.poll(101)
    assert rolls(reports) == []
    reports += camera.poll(200)
    camera.send(expect(3, revision=8))
    for _ in range(4):
        reports += camera.poll(200)

    first, second = only(m.ThrowSeen, reports)
    assert (first.throw.faces, first.revision) == (FIRST, 7)
    assert (second.throw.faces, second.revision) == (SECOND, 8)
    read = next(frame.image for frame in frames if frame.at == second.throw.at)
    saved = cv2.imdecode(np.frombuffer(second.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.absdiff(saved, read).mean() < 2
    assert states(reports) == [STATE.WATCHING, STATE.ENDED]
    assert [report.busy for report in only(m.CameraStatus, reports)][-3:] == [True, False, False]
    assert not any(each.advice for each in only(m.CameraStatus, reports))


def test_the_preview_is_small_and_red_comes_first():
    red = np.full((720, 1280, 3), (0, 0, 200), np.uint8)
    (preview,) = only(m.Preview, play([Frame(red, 0), Frame(red, 0.03)]))
    assert preview == m.Preview(bytes((200, 0, 0)) * 320 * 180, (320, 180), (1280, 720))


def test_advice_comes_even_if_the_picture_never_rests():
    noise = np.random.default_rng(1).integers(0, 30, (8, 12, 16), np.uint8)
    dim = [cv2.cvtColor(cv2.resize(each, (640, 480)), cv2.COLOR_GRAY2BGR) for each in noise]
    bright = dim[0] + 100
    reports = play([Frame(image, at) for at, image in enumerate([bright, *dim])])
    assert only(m.CameraStatus, reports)[-1].advice == (Flaw.DARK,)


def test_no_roll_is_taken_until_one_is_expected(frames):
    assert rolls(play(frames, count=0)) == []


def test_dice_outside_the_region_are_ignored_unless_it_was_another_cameras(frames):
    corner = Settings(region=Region(0, 0, 0.15, 0.15), region_camera="webcam")
    assert rolls(play(frames, corner)) == []
    assert rolls(play(frames, replace(corner, region_camera="module"))) == [FIRST, SECOND]
    assert rolls(play(frames, corner, whole_picture=True)) == [FIRST, SECOND]


def test_only_the_tray_leaves_the_camera_and_dice_are_placed_in_its_picture(frames):
    tray = Settings(region=Region(0.125, 0.1, 0.875, 0.9))
    reports, uncropped = play(frames, tray), only(m.ThrowSeen, play(frames))[0]
    seen = only(m.ThrowSeen, reports)[0]
    read = next(frame.image for frame in frames if frame.at == seen.throw.at)
    saved = cv2.imdecode(np.frombuffer(seen.jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.absdiff(saved, read[48:432, 80:560]).mean() < 2
    assert {each.frame_size for each in only(m.Preview | m.ThrowSeen, reports)} == {(480, 384)}
    places = [sorted((die.x, die.y) for die in each.throw.dice) for each in (seen, uncropped)]
    assert np.add(places[0], (80, 48)) == pytest.approx(np.array(places[1]), abs=3)


def test_set_up_gets_the_whole_live_picture_but_none_to_store(frames):
    reports = play(frames, Settings(region=Region(0, 0, 0.5, 0.5)), whole_picture=True)
    assert {each.frame_size for each in only(m.Preview | m.ThrowSeen, reports)} == {(640, 480)}
    assert {each.jpeg for each in only(m.ThrowSeen, reports)} == {b""}


SPOILED = {
    "black": np.zeros((480, 640, 3), np.uint8),
    "misshapen": np.full((1, 921_600), 90, np.uint8),
}


@pytest.mark.parametrize("fault", SPOILED)
def test_a_blind_spell_is_reported_and_so_are_the_dice_that_landed_in_it(frames, fault):
    spoiled = [Frame(SPOILED[fault], f.at) if 0.5 < f.at < 2.8 else f for f in frames]
    reports = play(spoiled)
    assert states(reports) == [STATE.WATCHING, STATE.FAILED, STATE.WATCHING]
    assert any(fault in each.why for each in only(m.CameraStatus, reports))
    assert rolls(reports)[-1] == SECOND
    if fault == "black":
        assert only(m.ThrowSeen, reports)[0].throw.faces == FIRST


def test_dice_that_landed_in_the_dark_are_no_throw_once_the_button_has_rolled(frames):
    pipeline, reports = CameraPipeline(Settings()), []
    for frame in frames:
        pipeline.handle(expect(3, revision=int(frame.at > 2.5)))
        reports += pipeline.process(
            Frame(SPOILED["black"], frame.at) if 0.5 < frame.at < 2.8 else frame
        )
    assert [seen.throw.faces for seen in only(m.ThrowSeen, reports)] == [SECOND]


@pytest.mark.parametrize("fault", SPOILED)
def test_odd_bad_frames_change_nothing(frames, fault):
    spoiled = [Frame(SPOILED[fault], f.at) if n % 9 == 8 else f for n, f in enumerate(frames)]
    reports = play(spoiled)
    assert (states(reports), rolls(reports)) == ([STATE.WATCHING], [FIRST, SECOND])


def test_a_camera_that_changes_its_size(frames):
    grown = [Frame(cv2.resize(f.image, (800, 600)), f.at) if f.at > 3 else f for f in frames]
    assert rolls(play(grown)) == [FIRST, SECOND]


def test_a_missing_dice_set_is_named_and_another_can_be_chosen(frames):
    (status,) = only(m.CameraStatus, play(frames[:3], Settings(dice="lost")))
    assert (status.state, "no dice set 'lost'" in status.why) == (STATE.FAILED, True)
    reports = play(frames, Settings(dice="lost"), dice="lcr")
    assert rolls(reports) == [FIRST, SECOND]


def test_an_absent_unplugged_or_black_camera_is_opened_again(frames):
    def unplugged():
        yield from (frame for frame in frames if frame.at < 3)
        raise VisionError("Unplugged.")

    black = (Frame(SPOILED["black"], second) for second in range(1000))
    back = (frame for frame in frames if frame.at >= 3)
    attempts = iter([None, None, unplugged(), black, back])

    def opener(_):
        if (source := next(attempts)) is None:
            raise VisionError("Absent.")
        return "webcam", source, None

    waiting = [expect(3)]
    batches = watch(Settings(), lambda _: [waiting.pop() for _ in list(waiting)], opener)
    reports = [report for batch in batches for report in batch.reports]
    said = (status.why[:10] or status.state for status in only(m.CameraStatus, reports))
    whys = [why for why, _ in itertools.groupby(said)]
    assert whys == ["Absent.", "watching", "Unplugged.", "The camera", "watching", "ended"]
    assert rolls(reports) == [FIRST, SECOND], "the dice left lying must not count twice"


def test_a_slow_reading_gets_more_deadline_than_a_silent_camera(frames):
    batches = watch(Settings(), lambda _: [], lambda _: ("webcam", (f for f in frames), None))
    before_reading, before_next_frame = next(batches), next(batches)
    assert (before_reading.deadline, before_next_frame.deadline) == (180, 8)


def drawn_dice(shape):
    image = np.full((480, 640, 3), (40, 90, 30), np.uint8)
    for x, y in [(150, 120), (330, 300), (480, 160)] if shape else []:
        cv2.rectangle(image, (x - 30, y - 30), (x + 30, y + 30), (235, 235, 235), -1)
        cv2.drawMarker(image, (x, y), (20, 20, 20), shape - 1, 32, 6)
    return cv2.GaussianBlur(image, (0, 0), 0.8)


def test_teaching_saves_a_dice_set_from_the_captured_pictures():
    pipeline = CameraPipeline(Settings())
    assert pipeline.handle(m.Capture(0)) == [m.TeachingFailed("The camera has no picture.")]
    for step, shape in enumerate([0, 1 + cv2.MARKER_CROSS, 1 + cv2.MARKER_TRIANGLE_UP]):
        pipeline.process(Frame(drawn_dice(shape), step))
        assert pipeline.handle(m.Capture(step)) == [m.Captured(step)]
    pipeline.process(Frame(cv2.convertScaleAbs(drawn_dice(shape), alpha=0.8), 9))
    assert pipeline.handle(m.Capture(3)) == [m.Captured(3, is_new=False)]

    assert "Start again" in pipeline.handle(m.Teach("ours", ("L", "C", "R")))[0].why
    assert "built-in" in pipeline.handle(m.Teach("pips", ("L", "R")))[0].why
    assert "ours" not in dice_set_names()
    assert pipeline.handle(m.Teach("ours", ("L", "R"))) == [m.Taught("ours")]
    assert "ours" in dice_set_names()
