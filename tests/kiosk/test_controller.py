"""The controller by itself: no screen, no pins, and the same path for the kiosk and `score`."""

import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

from pi_table.camera.messages import CameraState
from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.demo import FILM
from pi_table.controller.scoring import score_frames
from pi_table.game import rules
from pi_table.settings import Settings
from pi_table.table.loader import saved_matches
from pi_table.ui.inputs import Choose, Tap
from tests.kiosk.guests import THREE, seated
from vision.capture.film import Film
from vision.frames import Frame


def test_a_whole_evening_is_played_by_a_process_that_never_imports_pygame(home):
    root = Path(__file__).parents[2]
    evening = [sys.executable, "-m", "tests.kiosk.screenless_evening"]
    done = subprocess.run(evening, cwd=root, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    matches = list(saved_matches(home, pytest.fail))
    winners = [match.setup.names[match.state.winner] for match in matches]
    assert (done.stdout.splitlines(), len(winners)) == (winners, 3)
    assert matches[-1].ended_evening


def test_an_input_for_a_table_that_has_changed_since_is_dropped():
    with seated() as it:
        revision = it.shown.revision
        it.tap()
        it.now += 1
        it.kiosk.post(Choose(revision=revision))
        it.wait()
        assert len(it.match.rolls) == 1
        it.kiosk.post(Tap(revision=it.shown.revision))
        it.wait()
        assert len(it.match.rolls) == 2


@pytest.fixture(scope="module")
def frames():
    with Film(FILM) as film:
        return list(takewhile(lambda frame: frame.at < 12.5, film))


@pytest.mark.parametrize("dark", [(0, 0), (0.6, 2.29), (3.5, 4.5)], ids=str)
def test_score_and_the_kiosk_give_the_same_rolls(frames, dark):
    black = np.zeros_like(frames[0].image)
    frames = [Frame(black, each.at) if dark[0] < each.at < dark[1] else each for each in frames]
    scored = score_frames(frames, rules.new_setup(THREE), Settings()).match
    with seated(camera=RecordedCamera(frames, Settings())) as it:
        while it.kiosk.state.camera.state is not CameraState.ENDED:
            it.wait(0.2)
        assert [(each.player, each.roll) for each in it.match.rolls] == [
            (each.player, each.roll) for each in scored.rolls
        ]
    assert len(scored.rolls) >= (3 if any(dark) else 4)
