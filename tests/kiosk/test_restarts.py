"""Whatever has been shown is in the journal, so a restart loses none of it."""

import pytest

from pi_table.camera.messages import CameraState
from pi_table.events import PassedOver
from pi_table.game.state import Pick
from pi_table.game.steps import CameraReading
from pi_table.settings import Settings
from tests.drivers.camera import ScriptedCamera
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import seated
from vision.results import Verdict


def with_a_camera(home):
    camera = ScriptedCamera(CameraState.WATCHING)
    return {"camera": camera, "settings": Settings(region_camera="scripted"), "folder": home}


def test_a_roll_that_waits_for_a_steal_goes_on_with_its_picture(home):
    with seated(game="wild", **with_a_camera(home)) as it:
        it.kiosk.camera.throw(["wild", "wild", "L"], jpeg=b"the picture")
        it.wait()
        it.choose("Cy")
    with KioskDriver(**with_a_camera(home)) as it:
        assert (it.page.headline.aside, it.labels()[:2]) == ("Choice 2", ["Bo", "Cy"])
        it.choose("Bo")
        (roll,) = it.match.rolls
        assert (it.match.state.chips, roll.sighting.faces) == ((4, 3, 2), ("wild", "wild", "L"))
        assert it.kiosk.table.picture(roll.picture) == b"the picture"


def test_a_bet_stands(home):
    with seated(game="commitment", folder=home) as it:
        it.menu("Commit 3")
    with KioskDriver(folder=home) as it:
        it.tap()
        assert it.match.rolls[0].roll.picks == (Pick("commit", 3),)


def test_a_throw_that_was_in_question_is_in_the_list_once(home):
    with seated(**with_a_camera(home)) as it:
        it.kiosk.camera.throw(["L", "C", "R"], Verdict.COCKED, b"the picture")
        it.wait()
    for _ in range(2):
        with KioskDriver(**with_a_camera(home)) as it:
            reading = CameraReading(("L", "C", "R"), False, "lcr")
            assert it.match.throws == (
                PassedOver("cocked", reading.faces, reading, "000001-000001.jpg"),
            )
            assert it.title == "Ann"


def test_a_newcomer_still_waits(home):
    with seated(folder=home) as it:
        it.menu("Players", "Someone arrives", "Left of Bo", "Use Seat")
        planned = it.kiosk.state.draft
    with KioskDriver(folder=home) as it:
        assert (it.kiosk.state.draft, len(it.page.scene.queue)) == (planned, 1)


@pytest.mark.parametrize("restarts", [1, 2])
def test_seats_that_were_taken_before_the_first_game_stay(home, restarts):
    with KioskDriver(folder=home) as it:
        it.tap(4)
    for _ in range(restarts):
        with KioskDriver(folder=home) as it:
            assert it.title == "4 players, ready?"
