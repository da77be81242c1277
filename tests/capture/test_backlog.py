from itertools import pairwise

import numpy as np

from vision.capture.source import Backlog
from vision.frames import Frame

PICTURE = np.zeros((4, 4, 3), np.uint8)


def waiting_after(frames):
    backlog = Backlog()
    for number in range(frames):
        backlog.add(Frame(PICTURE, number / 30))
    return [round(30 * frame.at) for frame in backlog]


def test_a_throw_during_a_long_reading_is_kept_at_half_the_rate():
    assert waiting_after(10) == [0, 2, 4, 6, 8, 9]


def test_a_reader_that_stalls_is_never_more_than_a_second_and_a_half_behind():
    waiting = waiting_after(301)
    assert (waiting[0], waiting[-1]) == (256, 300)
    assert {later - earlier for earlier, later in pairwise(waiting)} == {2}
