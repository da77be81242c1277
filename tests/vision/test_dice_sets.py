"""Teaching, and the files that dice sets are kept in."""

import base64
import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.dice_sets import BUILT_IN, find_dice_set, learn_dice_set
from pi_table.errors import PiTableError
from tests.vision.readers import SAMPLES, png_header, said
from tests.vision.scenes import BLACK, BLUE, RED, WHITE, Chip, Cube, Style, Table
from tools.draw_dice_sets import built_in_sets, distractors
from vision.errors import VisionError
from vision.reading.dice_set import encode_dice_set, load_dice_set
from vision.reading.matching import DISTRACTORS_FILE
from vision.reading.reader import Reader
from vision.reading.teaching import teach

TABLE = Table(pixels=50, tilt=12)
SYMBOLS = {"L": "#7", "C": "&", "R": "?", "dot": "K"}
VERSION_1 = SAMPLES / "symbols-version-1.json"
drawn_sets = cache(built_in_sets)


def dice(*printed):
    style = Style(BLUE, WHITE)
    return [
        Cube(text, 2.6 * n - 2.6, n - 1, 15 + 100 * n, style=style, sides=("K", "&", "K", "?"))
        for n, text in enumerate(printed)
    ]


def pictures(symbols, count=3):
    return {face: TABLE.photograph(*dice(*[text] * count)) for face, text in symbols.items()}


@cache
def taught():
    return teach(pictures(SYMBOLS), TABLE.photograph())


def reads_the_symbols(dice_set):
    table = replace(TABLE, pixels=44, light=(0.7, 0.8, 0.9))
    throw = [cube.moved(0.3, 0.2, 133) for cube in dice("?", "#7", "&")]
    return said(Reader(dice_set).read(table.photograph(*throw))) == "C L R"


def test_any_symbols_can_be_taught():
    assert reads_the_symbols(taught())


def test_one_die_and_no_empty_view_are_enough():
    assert reads_the_symbols(teach(pictures(SYMBOLS, count=1)))


def test_pips_are_learnt_whole():
    reader = Reader(teach(pictures({face: face for face in "123456"}), TABLE.photograph()))
    assert said(reader.read(TABLE.photograph(*dice(*"642")))) == "2 4 6"


@pytest.mark.parametrize(
    ("symbols", "message"),
    [
        ({"L": "K", "R": "K"}, "L and R look too alike"),
        ({"L": "n", "R": "u"}, "L and R look too alike"),
        ({"L": "K"}, "at least two"),
        ({"L": "K", "left": "?"}, "'left' is not a face"),
    ],
)
def test_teaching_refuses_by_name(symbols, message):
    blank_sides = {
        face: TABLE.photograph(Cube(text, sides=("",) * 4)) for face, text in symbols.items()
    }
    with pytest.raises(VisionError, match=message):
        teach(blank_sides, TABLE.photograph())


def test_a_picture_without_dice_is_refused():
    with pytest.raises(VisionError, match="No die was found in the picture of R"):
        teach({**pictures(SYMBOLS), "R": TABLE.photograph()}, TABLE.photograph())


def test_a_blank_face_can_be_taught_and_saved(tmp_path):
    learn_dice_set(tmp_path / "set", pictures({**SYMBOLS, "dot": ""}), TABLE.photograph())
    reader = Reader(load_dice_set(tmp_path / "set"))
    assert said(reader.read(TABLE.photograph(*dice("", "&", "")))) == "C dot dot"


def test_a_template_that_lacks_a_hairline_still_fits():
    reader = Reader(teach(pictures({**SYMBOLS, "L": "canopy"}), TABLE.photograph()))
    throw = [replace(cube, style=Style()) for cube in dice("umbrella", "&", "umbrella")]
    assert said(reader.read(TABLE.photograph(*throw))) == "C L L"


def test_faces_with_a_ring_are_no_chips():
    reader = Reader(teach(pictures({"L": "(X)", "R": "(?)", "dot": "(I)"}), TABLE.photograph()))
    throw = [cube.moved(0.3, 0.2, 133) for cube in dice("(?)", "(I)", "(X)")]
    assert said(reader.read(TABLE.photograph(*throw, Chip(3, -2)))) == "L R dot"


def test_pip_dice_in_three_colours_can_be_taught():
    def coloured(*faces):
        styles = Style(RED, WHITE), Style(BLUE, WHITE), Style(WHITE, BLACK)
        cubes = zip(dice(*faces), styles, strict=True)
        return TABLE.photograph(*(replace(cube, style=style, sides=()) for cube, style in cubes))

    dice_set = teach({face: coloured(face, face, face) for face in "123456"}, TABLE.photograph())
    assert said(Reader(dice_set).read(coloured(*"535"))) == "3 5 5"


def test_teaching_from_poor_pictures_loses_nothing_that_the_built_in_set_reads():
    built_in, faces = (
        load_dice_set(find_dice_set("lcr")),
        {face: face for face in ("L", "R", "dot")},
    )
    soft = {face: cv2.GaussianBlur(each, (0, 0), 2) for face, each in pictures(faces).items()}
    dice_set = teach(soft, known=[built_in])
    assert all(len(dice_set.templates[face]) > len(built_in.templates[face]) for face in faces)
    assert said(Reader(dice_set).read(TABLE.photograph(*dice(*faces)))) == "L R dot"


def test_dice_that_barely_stand_out_can_be_taught():
    table = Table("featureless", (30, 28, 28), pixels=34, shadow=0, noise=4)

    def faint(*faces):
        return table.photograph(
            *(replace(c, style=Style(BLACK, WHITE), sides=()) for c in dice(*faces))
        )

    lessons = {face: faint(face, face, face) for face in ("L", "C", "R", "dot")}
    dice_set = teach(lessons, table.photograph(), known=[load_dice_set(find_dice_set("lcr"))])
    assert said(Reader(dice_set).read(faint(*"RCL"), table.photograph())) == "C L R"


def test_a_picture_of_mixed_faces_is_refused():
    mixed = {**pictures(SYMBOLS), "C": TABLE.photograph(*dice("&", "#4"))}
    with pytest.raises(VisionError, match="picture of C do not all show the same face"):
        teach(mixed, TABLE.photograph())


def test_a_saved_set_comes_back_whole(tmp_path):
    (path := tmp_path / "ours.json").write_bytes(encode_dice_set(taught()))
    np.testing.assert_equal(load_dice_set(path).templates, taught().templates)


def test_a_failed_save_leaves_the_old_set(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "ours.json").write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(PiTableError, match="No space left"):
        learn_dice_set(path, pictures(SYMBOLS), TABLE.photograph())
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_set_of_version_1_still_reads_its_dice():
    assert reads_the_symbols(load_dice_set(VERSION_1))


def test_a_set_that_passed_through_a_windows_editor(tmp_path):
    text = VERSION_1.read_text().replace("\n", "\r\n")
    (path := tmp_path / "ours.json").write_bytes(text.encode("utf-8-sig"))
    np.testing.assert_equal(load_dice_set(path).templates, load_dice_set(VERSION_1).templates)


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_built_in_sets_are_what_the_script_draws(name):
    drawn, stored = drawn_sets()[name], load_dice_set(find_dice_set(name))
    assert stored.faces == drawn.faces
    for face in stored.faces:
        assert abs(np.int16(stored.templates[face]) - drawn.templates[face]).mean() < 0.5


def test_the_distractors_are_what_the_script_draws():
    assert abs(np.int16(cv2.imread(str(DISTRACTORS_FILE), 0)) - distractors()).mean() < 0.5


def png(picture):
    return base64.b64encode(cv2.imencode(".png", picture)[1]).decode()


GOOD = png(np.tri(64, dtype=np.uint8) * 255)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"version": 2, "faces": "of a new kind"}, "version 2"),
        ({"faces": {}}, "missing required field `version`"),
        ({"version": 1, "faces": {"L": [GOOD]}}, "fewer than two faces"),
        ({"version": 1, "faces": {"L": [GOOD], "R": []}}, "length >= 1"),
        ({"version": 1, "faces": {"L": [GOOD], "X": [GOOD]}}, "'X' is not a face"),
        ({"version": 1, "faces": {"L": [GOOD], "R": ["AAAA"]}}, "R is damaged"),
        ({"version": 1, "faces": {"L": [GOOD], "R": [png(np.uint8([[0, 255]]))]}}, "not 64 pixels"),
        (
            {"version": 1, "faces": {"L": [GOOD], "R": [png(np.full((64, 64), 99, "u1"))]}},
            "R is neither blank nor clearly inked",
        ),
        ("x" * 4_000_000, "larger than 4 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_bad_set_is_refused_by_name(tmp_path, content, message):
    (path := tmp_path / "ours.json").write_text(json.dumps(content))
    with pytest.raises(VisionError, match=f"ours.json.*{message}"):
        load_dice_set(path)


@pytest.mark.filterwarnings("error")
def test_a_template_that_claims_a_huge_size_gets_only_our_message(tmp_path):
    huge = base64.b64encode(png_header(12_000, 12_000)).decode()
    content = {"version": 1, "faces": {"L": [GOOD], "R": [huge]}}
    (path := tmp_path / "ours.json").write_text(json.dumps(content))
    with pytest.raises(VisionError, match="not 64 pixels"):
        load_dice_set(path)


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_set_is_refused_or_works(tmp_path, data):
    content = bytearray(VERSION_1.read_bytes())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 8))] = data.draw(st.binary(max_size=8))
    (path := tmp_path / "ours.json").write_bytes(content)
    try:
        outcome = Reader(load_dice_set(path))
    except VisionError as error:
        outcome = str(error)
    assert isinstance(outcome, Reader) or str(path) in outcome
