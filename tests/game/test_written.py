import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_table.errors import PiTableError
from pi_table.game import rules, written
from pi_table.game.state import Pick, Roll

SETUP = rules.new_setup(["Ann", "Zoë", "Mary Jo", "O'Neil", "Dot", "#1"], "wild")
GAME = "# Friday\nwild L . take Zoë\n\nR • C  # close\n"
ROLLS = [Roll(("wild", "L", "dot"), (Pick("take", 1),)), Roll(("R", "dot", "C"))]


def rolls_in(data):
    return [step.roll for step in written.replay(written.read_text(io.BytesIO(data)), SETUP)]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(encoding, line_end):
    assert rolls_in(GAME.replace("\n", line_end).encode(encoding)) == ROLLS


@pytest.mark.parametrize(
    "line",
    [
        "L dot dot",
        "l DOT Dot",
        " L,.,. ",
        "L\t•\t·",
        "L; . ;.;;",
        "L ..",
        "left\u00a0.\u00a0.",
        '"L","dot","dot",""',
        '"L . ."',
        "L . .# one to Bo, it's \"fine",
        "Ｌ . .",
        "l..",
        "1. L . .",
        "2) l..",
        "(12)L••",
        "3:\tL dot dot",
    ],
)
def test_faces_as_people_type_them(line):
    assert written.parse_line(line, SETUP) == Roll(("L", "dot", "dot"))


def test_faces_need_no_spaces_and_a_number_is_no_pip():
    faces = [roll.faces for roll in rolls_in(b"LLC\n2) r..\n3. 456\n4. ...\n5 . .")]
    assert list(map(" ".join, faces)) == ["L L C", "R dot dot", "4 5 6", "dot dot dot", "5 dot dot"]


def test_an_editor_may_join_three_dots_and_a_star_is_c():
    assert written.parse_line("…", SETUP).faces == ("dot",) * 3
    assert written.parse_line("★ star 5", SETUP).faces == ("C", "C", "5")


@pytest.mark.parametrize(
    ("name", "seat"),
    [
        ("ZOË", 1),
        ("Zoe\u0308", 1),
        ('"Mary Jo"', 2),
        ("'mary jo'", 2),
        ("“Mary Jo”", 2),
        ("O'Neil", 3),
        ("O’Neil", 3),
        ("'O'Neil'", 3),
        ("Dot", 4),
        ('"#1"', 5),
    ],
)
def test_names_as_people_type_them(name, seat):
    assert written.parse_line(f"wild wild TAKE {name}, {name}", SETUP).picked("take") == [seat] * 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"L L L\r\n\r\n# x\r\nL X L", "line 4: 'X' is not a face"),
        (b"LXC", "line 1: 'LXC' is not a face"),
        (b"4.5", "line 1: '4.5' is not a face"),
        (b"1. LLC\n2.", "line 2: '2.' has no roll after it"),
        (b"L L", "line 1: Ann must roll 3 dice, not 2"),
        (b"wild . . take Mary Jo", "Nobody is called 'Mary'.*quotes"),
        (b"wild . . take", "'take' needs a name"),
        (b"commit 1 L L L", "wild game has no 'commit'"),
        (b"L " * 501, "at most 1000 characters"),
        (b"\n" * 1_000_001, "at most 1 MB"),
        (b". . .\n" * 20_001, "at most 20,000 rolls"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"\xff\xfeL", "not a face"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_bad_files(data, message):
    with pytest.raises(PiTableError, match=message):
        rolls_in(data)


@pytest.mark.parametrize("number", ["-1", "1.5", "two", "9" * 900])
def test_a_commitment_is_a_whole_number(number):
    with pytest.raises(PiTableError, match="needs a whole number"):
        written.parse_line(f"commit {number} C C", rules.new_setup(["A", "B"], "commitment"))


def test_a_name_pasted_with_an_invisible_character_can_be_taken_from():
    pasted = rules.new_setup(["Ann", "B\u200bo"], "wild")
    for name in "Bo", "B\u200bo":
        assert written.parse_line(f"wild take {name}", pasted).picked("take") == [1]


def test_a_spreadsheets_export():
    assert rolls_in(b"\xef\xbb\xbfsep=;\r\nL;L;C\r\n;;\r\n") == [Roll(("L", "L", "C"))]


def test_a_comment_may_be_long():
    assert written.parse_line("L # " + "x" * 5000, SETUP) == Roll(("L",))


PIECES = [*"LCR.•156 ,\n#\"'“", "wild ", "take ", "commit ", "Zoë", "Ann", "\r", "\0", "\ufeff"]


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map(lambda parts: "".join(parts).encode()))
def test_any_file_gives_legal_rolls_or_one_short_line(data):
    try:
        rolls, message = rolls_in(data), ""
    except PiTableError as error:
        rolls, message = [], str(error)
    assert all(1 <= len(roll.faces) <= 3 for roll in rolls)
    assert message.isprintable()
    assert len(message) < 600


def final_state(text):
    return list(written.replay(text, rules.new_setup(["Ann", "Mary Jo", "Cy"])))[-1].after


def test_lines_set_the_turn_the_chips_and_the_winner():
    state = final_state("TURN: “mary jo”\nL . .\n3. chips 2, 4, 0 pot 3  # counted\nC .\n")
    assert (state.chips, state.pot, state.turn, state.over) == ((1, 4, 0), 4, 1, False)
    assert (final_state("winner Cy").winner, final_state("chips 0 6 0 pot 3").winner) == (2, 1)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("chips 2 4 0 pot 4", "line 1: That makes 10 chips, but the table has 9"),
        ("chips 2 4 pot 3", "line 1: There are 3 players, but 2 counts"),
        ("chips 0 0 0 pot 9", "line 1: Somebody must hold a chip"),
        ("chips 2 x 0 pot 3", "line 1: 'chips' needs a whole number"),
        ("C C C\nturn Ann", "line 2: Ann has no chips"),
        ("turn Mary Jo", "line 1: 'turn' needs one name after it, in quotes"),
        ("winner Zed", "line 1: Nobody is called 'Zed'"),
        ("winner Ann\nturn Cy", "line 2: The game is already over"),
    ],
)
def test_a_line_that_cannot_be_so_is_named(text, error):
    with pytest.raises(PiTableError, match=error):
        final_state(text)
