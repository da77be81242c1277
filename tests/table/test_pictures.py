import pytest

from pi_table.game.state import Roll
from pi_table.storage import pictures
from pi_table.storage.entries import Corrected, Undone
from pi_table.table.table import Table
from tests.game.play import setup
from tests.table.tables import rematch, roll, roll_virtual


def kept(home):
    return [path.read_bytes() for path in sorted((home / "pictures").iterdir())]


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_roll_keeps_the_picture_that_was_read(home, on_disk):
    with Table(home if on_disk else None) as table:
        table.start(setup())
        roll(table, ". . .", jpeg=b"undone")
        table.apply(Undone(1))
        roll(table, ". . .", jpeg=b"first")
        roll_virtual(table)
        assert [table.picture(played.picture or "") for played in table.view.match.rolls] == [
            b"first",
            None,
        ]


def test_only_doubtful_and_corrected_pictures_outlast_their_game(home):
    with Table(home) as table:
        table.start(setup())
        roll(table, ". . .", jpeg=b"plain")
        roll(table, ". . .", sure=False, jpeg=b"doubtful")
        roll(table, ". . .", jpeg=b"corrected")
        table.apply(Corrected(2, Roll(("C", "dot", "dot"))))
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
        (played,) = table.view.match.rolls
        assert table.picture(played.picture) is None
