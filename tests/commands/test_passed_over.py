"""What `score` and `read` say of a film in which they cannot see."""

import json
from itertools import takewhile

import cv2
import pytest

from pi_table.cli.main import cli
from pi_table.controller.demo import FILM
from vision.capture.film import Film


def filmed(path, spoil):
    """The demo's first two throws, which rest at 2.3 and 5.0 seconds."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, (640, 480))
    with Film(FILM) as film:
        for frame in takewhile(lambda frame: frame.at < 7, film):
            writer.write(spoil(frame))
    writer.release()
    return str(path)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("film") / "clean.avi", lambda frame: frame.image)


@pytest.fixture
def run(capfd):
    def run(*words):
        with pytest.raises(SystemExit, match=r"^0$"):
            cli([*words, "--json"])
        out, errors = capfd.readouterr()
        return list(map(json.loads, out.splitlines())), errors.splitlines()

    return run


def test_a_clean_film_passes_nothing_over(run, clean):
    (result,), warnings = run("score", clean, "--players", "Ann,Bo")
    assert (len(result["rolls"]), result["passed_over"], warnings) == (2, [], [])


def test_a_blackout_that_hides_a_throw_is_listed_and_warned_of(run, tmp_path):
    film = filmed(tmp_path / "dark.avi", lambda frame: frame.image * (not 3.4 < frame.at < 6.9))
    (result,), warnings = run("score", film, "--players", "Ann,Bo")
    assert result["passed_over"][0] == {"at": pytest.approx(3.4, abs=1.6), "reason": "too dark"}
    assert len(warnings) == len(result["passed_over"])
    assert warnings[0].startswith(f"Warning: {film} at ")
    assert "Too dark" in warnings[0]


def test_faces_that_cannot_be_read_are_passed_over(run, clean):
    (result,), warnings = run("score", clean, "--players", "Ann,Bo", "--dice", "pips")
    assert any(each["at"] == pytest.approx(5.3, abs=1) for each in result["passed_over"])
    assert len(warnings) == len(result["passed_over"])
    lines, warnings = run("read", clean, "--dice", "pips")
    assert len(warnings) >= sum(not each["sure"] for each in lines) > 0
