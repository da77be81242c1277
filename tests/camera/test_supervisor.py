"""The supervisor, with a fake process and a clock of our own."""

import pytest

from pi_table.camera import messages as m
from pi_table.camera import supervisor
from pi_table.camera.supervisor import SupervisedCamera
from pi_table.settings import Settings
from tests.camera.fakes import FakeProcess, expect

WATCHING = m.CameraStatus(m.CameraState.WATCHING, name="webcam")


@pytest.fixture
def processes():
    return []


@pytest.fixture
def camera(processes):
    """One that has been watching since time 0."""

    def start(settings):
        processes.append(FakeProcess())
        return processes[-1]

    camera = SupervisedCamera(Settings(), start)
    assert processes == [], "the first screen must not wait for a process"
    assert camera.poll(0) == [m.CameraStatus(m.CameraState.STARTING)]
    processes[0].say(WATCHING)
    assert camera.poll(0) == [WATCHING]
    return camera


def failed(why):
    return [m.CameraStatus(m.CameraState.FAILED, why)]


def test_no_camera_means_no_process():
    camera = SupervisedCamera(Settings(camera="none"), pytest.fail)
    assert camera.poll(0) == [m.CameraStatus(m.CameraState.OFF)]
    camera.send(m.Capture(1))
    assert camera.poll(99) == [m.TeachingFailed("The camera is not running.")]


def test_reports_come_in_the_order_they_were_made(camera, processes):
    reports = [m.Preview(bytes(3), (1, 1), (9, 9)), m.Learnt(), *failed("Unplugged.")]
    processes[0].say(*reports[:2])
    processes[0].say(reports[2])
    assert camera.poll(1) == reports


def test_a_hung_process_is_killed_and_the_next_is_told_how_things_stand(camera, processes):
    for order in (expect(3, 1), m.Dismiss()):
        camera.send(order)
    assert camera.poll(m.Deadline.FRAME) == []
    assert camera.poll(9) == failed("The camera does not answer.")
    assert processes[0].killed
    camera.send(expect(2, 5))
    camera.poll(9 + supervisor.FIRST_PAUSE_SECONDS)
    assert processes[1].told == [expect(2, 5)]


def test_a_jump_of_the_clock_does_not_condemn_a_living_camera(camera, processes):
    processes[0].say()
    assert camera.poll(86_400) == []
    assert not processes[0].killed


def test_a_process_that_keeps_dying_is_tried_for_ever_but_less_often(camera, processes):
    started = []
    for second in range(1, 200):
        count = len(processes)
        processes[-1].die()
        camera.poll(second)
        started += [second] * (len(processes) - count)
    assert started == [2, 5, 10, 19, 36, 67, 98, 129, 160, 191]


def test_a_rare_failure_is_always_mended_quickly(camera, processes):
    for hour in range(1, 9):
        processes[-1].die()
        camera.poll(3600 * hour)
        camera.poll(3600 * hour + supervisor.FIRST_PAUSE_SECONDS)
    assert len(processes) == 9


def test_teaching_may_take_long_and_is_always_answered(camera, processes):
    camera.send(m.Teach("mine", ("L", "C")))
    processes[0].say(deadline=m.Deadline.WORK)
    assert camera.poll(1) == camera.poll(60) == []
    processes[0].die()
    refusal = m.TeachingFailed("The camera is not running.")
    assert camera.poll(61) == [refusal, *failed("The camera stopped.")]


def test_a_film_that_has_ended_is_not_played_again(camera, processes):
    ended = m.CameraStatus(m.CameraState.ENDED)
    processes[0].say(ended)
    processes[0].die()
    assert (camera.poll(1), camera.poll(999), len(processes)) == ([ended], [], 1)


def test_a_closed_camera_stays_closed(camera, processes):
    camera.close()
    camera.poll(999)
    assert [process.killed for process in processes] == [True]


def test_a_process_that_cannot_start_is_a_failure_like_any_other():
    def start(settings):
        raise OSError(12, "Cannot allocate memory")

    reports = SupervisedCamera(Settings(), start).poll(0)
    assert reports[1:] == failed("The camera cannot be started: Cannot allocate memory.")
