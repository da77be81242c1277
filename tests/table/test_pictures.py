import io
import shutil

import pytest
from click.testing import CliRunner
from PIL import Image

from pi_table.cli.main import cli
from pi_table.events import Corrected, Undone
from pi_table.game.state import Roll
from pi_table.storage import pictures
from pi_table.table.table import Table
from tests.game.play import setup
from tests.settings.saving import save
from tests.table.tables import rematch, roll, roll_virtual
from vision.results import Region


def kept(home):
    return [path.read_bytes() for path in sorted(home.glob("pictures/*.jpg"))]


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_roll_keeps_the_picture_that_was_read(home, on_disk):
    with Table(home if on_disk else None) as table:
        table.start(setup())
        roll(table, ". . .", jpeg=b"undone")
        table.execute(Undone(1))
        roll(table, ". . .", jpeg=b"first")
        roll_virtual(table)
        assert [table.picture(played.picture or "") for played in table.state.match.rolls] == [
            b"first",
            None,
        ]


def test_only_doubtful_and_corrected_pictures_outlast_their_game(home):
    with Table(home) as table:
        table.start(setup())
        roll(table, ". . .", jpeg=b"plain")
        roll(table, ". . .", sure=False, jpeg=b"doubtful")
        roll(table, ". . .", jpeg=b"corrected")
        table.execute(Corrected(2, Roll(("C", "dot", "dot"))))
    with Table(home) as table:
        rematch(table)
    assert kept(home) == [b"doubtful", b"corrected"]


def test_past_the_cap_the_oldest_pictures_go(home, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_BYTES", 25)
    for letters in (b"abc", b"de"):
        with Table(home) as table:
            table.start(setup())
            for letter in letters:
                roll(table, ". . .", sure=False, jpeg=bytes([letter]) * 8)
            roll(table, ". . .", jpeg=b"too large to keep at all, ever")
    assert kept(home) == [b"c" * 8, b"d" * 8, b"e" * 8]


def test_a_picture_that_cannot_be_saved_costs_no_roll(home):
    (home / "pictures").write_text("in the way")
    with Table(home) as table:
        table.start(setup())
        roll(table, "L L C", jpeg=b"picture")
    with Table(home) as table:
        (played,) = table.state.match.rolls
        assert table.picture(played.picture) is None


TRAY = Region(0.5, 0.25, 1.0, 0.75)


def whole_frames(home):
    """As earlier releases stored them: a white room, with a green tray at its right."""
    frame = Image.new("RGB", (320, 240), "white")
    frame.paste("green", (160, 60, 320, 180))
    frame.save(jpeg := io.BytesIO(), "JPEG")
    with Table(home) as table:
        table.start(setup())
        roll(table, ". . .", ". . .", sure=False, jpeg=jpeg.getvalue())
    (home / "pictures/.version").unlink(missing_ok=True)
    save(region=TRAY)


def shows_only_the_tray(path):
    with Image.open(path) as picture:
        return picture.size == (160, 120) and picture.convert("L").getextrema()[1] < 128


def run_the_kiosk():
    CliRunner().invoke(cli, ["--camera", "none", "--seconds", "0"], catch_exceptions=False)


def test_stored_pictures_of_the_room_are_cropped_once(home):
    whole_frames(home)
    for _ in range(2):
        run_the_kiosk()
        assert [shows_only_the_tray(each) for each in home.rglob("*.jpg")] == [True, True]


def test_cropping_goes_on_after_a_power_cut(home, tmp_path):
    whole_frames(home)
    shutil.copy(home / "pictures/000001-000001.jpg", tmp_path)
    run_the_kiosk()
    shutil.copytree(tmp_path, home / "pictures-uncropped")  # cropped, but not yet deleted
    run_the_kiosk()
    assert [shows_only_the_tray(each) for each in home.rglob("*.jpg")] == [True, True]


def test_the_room_is_not_exported_before_the_kiosk_has_cropped_it(home, tmp_path):
    whole_frames(home)
    CliRunner().invoke(cli, ["history", "--pictures", str(tmp_path)], catch_exceptions=False)
    assert [shows_only_the_tray(each) for each in tmp_path.glob("*.jpg")] == [True, True]


def test_without_a_region_stored_pictures_stay_as_they_are(home):
    whole_frames(home)
    before = kept(home)
    Table(home).close()
    assert kept(home) == before
