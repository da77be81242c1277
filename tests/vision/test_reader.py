"""One picture at a time: ray-traced samples, and simulated scenes."""

import csv
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.readers import SAMPLES, reader, said
from tests.vision.scenes import BLACK, BLUE, FELT, RED, WHITE, YELLOW, Chip, Cube, Pen, Style, Table
from vision.errors import VisionError
from vision.results import Doubt, Region

LABELS = list(csv.DictReader((SAMPLES / "labels.csv").read_text().splitlines()))
every_sample = pytest.mark.parametrize("label", LABELS, ids=[row["trouble"] for row in LABELS])


def sample(label):
    return [cv2.imread(str(SAMPLES / f"{label['name']}{end}.jpg")) for end in ("", "-empty")]


def spread(*faces, style=Style()):  # noqa: B008 (it is frozen)
    return [
        Cube(face, 2.4 * n - 2.4, n - 1, 25 + 70 * n, style=style) for n, face in enumerate(faces)
    ]


def read(table, *things, dice="lcr"):
    return reader(dice).read(table.photograph(*things), table.photograph())


@every_sample
def test_samples_are_read_with_and_without_the_empty_view(label):
    picture, empty = sample(label)
    assert said(reader(label["dice"]).read(picture, empty)) == label["faces"]
    assert said(reader(label["dice"]).read(picture)) == label["faces"]


@every_sample
def test_an_empty_tray_is_surely_empty(label):
    empty = sample(label)[1]
    dimmer = cv2.convertScaleAbs(np.roll(empty, 2, axis=1), alpha=0.8)
    assert said(reader(label["dice"]).read(dimmer, empty)) == ""
    # With nothing to compare with, the holes in a tray's lettering may raise a doubt.
    assert all(die.doubt for die in reader(label["dice"]).read(empty).dice)


ABUSES = {
    "turned": lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
    "shrunk": lambda picture: cv2.resize(picture, None, None, 0.6, 0.6, cv2.INTER_AREA),
    "enlarged": lambda picture: cv2.resize(picture, None, None, 1.9, 1.9),
    "darkened": lambda picture: cv2.convertScaleAbs(picture, alpha=0.35),
    "softened": lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.5),
    "blurred": lambda picture: cv2.GaussianBlur(picture, (0, 0), 3),
}


@pytest.mark.parametrize("abuse", ABUSES)
def test_spoilt_pictures_are_mostly_read_and_never_wrong(abuse):
    answers = [said(reader(row["dice"]).read(*map(ABUSES[abuse], sample(row)))) for row in LABELS]
    assert all(answer in (row["faces"], None) for answer, row in zip(answers, LABELS, strict=True))
    assert sum(map(bool, answers)) >= (4 if abuse == "blurred" else len(LABELS) - 1)


@settings(max_examples=40)
@given(
    st.sampled_from(["L", "C", "R", "dot"]), st.floats(0, 360), st.floats(-4, 4), st.floats(0, 25)
)
def test_a_letter_is_read_at_any_angle_place_and_tilt(face, turn, x, tilt):
    assert said(read(Table(tilt=tilt), Cube(face, x, x / 2, turn))) == face


@settings(max_examples=30)
@given(st.sampled_from("123456"), st.floats(0, 360), st.floats(0.07, 0.11))
def test_pips_are_read_at_any_angle_and_size(face, turn, pip):
    cube = Cube(face, 2, -1, turn, style=Style(pip=pip, glint=True))
    assert said(read(Table(tilt=10), cube, dice="pips")) == face


@pytest.mark.parametrize(
    ("body", "ink"),
    [(WHITE, RED), (BLACK, WHITE), (BLUE, WHITE), (YELLOW, BLACK), (YELLOW, RED), (RED, BLACK)],
)
def test_any_body_and_ink(body, ink):
    assert said(read(Table(), *spread("L", "R", "dot", style=Style(body, ink)))) == "L R dot"


@pytest.mark.parametrize("radius", [0.08, 0.25])
def test_dots_small_and_large_with_glints(radius):
    assert said(read(Table(), *spread("dot", style=Style(dot=radius, glint=True)))) == "dot"


@pytest.mark.parametrize(
    ("dice", "printed", "faces"),
    [
        ("lcr", ("star", "C", "L"), "C C L"),
        ("words", ("LEFT", "RIGHT", "star"), "C L R"),
        ("wild", ("WILD", "dot", "R"), "R dot wild"),
    ],
)
def test_each_built_in_set(dice, printed, faces):
    assert said(read(Table(pixels=56), *spread(*printed), dice=dice)) == faces


@pytest.mark.parametrize(
    "table",
    [
        Table("checks", RED),
        Table("lettered"),
        Table("polka", RED),
        Table("flowers"),
        Table("grain", (60, 110, 160), shadow=1.2),
        Table(colour=(215, 218, 220)),
        Table(light=(0.45, 0.25, 0.4), noise=4),
    ],
    ids=["checks", "lettering", "polka dots", "flowers", "long shadows", "white on white", "dim"],
)
def test_hard_tables_with_chips_and_crumbs(table):
    things = *spread("C", "R", "dot"), Chip(3, -2, legend="LCR"), Chip(-3, 2, RED, "5")
    assert said(read(table, *things[:3])) == "C R dot"
    # A printed chip may raise a doubt, but is never counted.
    for some, faces in (things, ["C", "R", "dot"]), (things[3:], []):
        assert sorted(die.face for die in read(table, *some).dice if not die.doubt) == faces


@pytest.mark.parametrize("style", [Style(), Style(BLACK, WHITE), Style(BLUE, WHITE)])
def test_dice_on_small_bold_checks_which_hold_every_shade(style):
    table = Table("small checks", BLACK, pixels=30, size=(640, 480))
    assert said(read(table, *spread("L", "R", "dot", style=style))) == "L R dot"


@settings(max_examples=30)
@given(st.sampled_from(["LEFT", "RIGHT"]), st.floats(0, 360), st.integers(36, 60))
def test_a_mirrored_word_is_never_read_by_its_arrow(word, turn, pixels):
    picture = cv2.flip(Table(pixels=pixels).photograph(Cube(word, turn=turn)), 1)
    assert said(reader("words").read(picture)) in (word[0], None)


@pytest.mark.parametrize("turn", [20, 50, 80])
def test_a_face_whose_ink_cannot_be_seen_is_not_guessed(turn):
    cube = Cube("3", turn=turn, style=Style(WHITE, WHITE))
    assert [die.doubt for die in read(Table(tilt=15), cube, dice="pips").dice] == [Doubt.UNCLEAR]


@pytest.mark.parametrize("x", [-0.47, 0.6, 1.6])
def test_a_dot_that_lands_on_a_polka_dot_is_new(x):
    cube = Cube("dot", x, -0.1, style=Style(BLACK, WHITE, dot=0.17))
    assert said(read(Table("polka", RED), cube)) == "dot"


@pytest.mark.parametrize("face", ["dot", "L"])
def test_a_dark_die_beside_a_bright_rim_is_new(face):
    table = Table(colour=(60, 70, 50))
    pictures = (
        table.photograph(Cube(face, 1, 0, 0, style=Style(BLACK, (150,) * 3))),
        table.photograph(),
    )
    for picture in pictures:
        picture[:, 302:] = 255
    assert said(reader().read(*pictures)) == face


@pytest.mark.parametrize("turn", [10, 100, 215])
def test_a_c_keeps_its_hairlines(turn):
    assert said(read(Table(pixels=32), Cube("hairline C", turn=turn))) == "C"


@pytest.mark.parametrize("face", ["dot", "C"])
def test_round_ink_on_a_die_of_the_table_s_colour_is_no_chip(face):
    table = Table("featureless", (232, 235, 237), pixels=60, shadow=0)
    cubes = Cube(face, -1.5, style=Style(dot=0.25)), Cube("R", 1.5)
    assert read(table, *cubes).faces == tuple(sorted((face, "R")))


def test_a_two_with_faint_edges_is_not_outlined_round_one_of_its_pips():
    assert said(reader("pips").read(cv2.imread(str(SAMPLES / "faint-two.png")))) == "2"


def test_light_that_drifted_and_a_camera_that_shifted_since_the_empty_view():
    table = Table("lettered")
    later = replace(table, light=(0.6, 0.75, 0.9), shift=(4, -3))
    assert said(reader().read(later.photograph(Cube("R", 2, 2)), table.photograph())) == "R"


@pytest.mark.parametrize("faces", ["11", "23", "66", "145"])
def test_touching_dice_keep_their_own_pips(faces):
    cubes = [Cube(face, 1.03 * n - 1, 0, turn=90 * n) for n, face in enumerate(faces)]
    assert said(read(Table(), *cubes, dice="pips")) == " ".join(faces)


@pytest.mark.parametrize("turn", [0, 8, 45])
@pytest.mark.parametrize("side", "236")
def test_pips_on_a_side_do_not_join_the_top(turn, side):
    cube = Cube("4", 0, -2, turn, sides=(side,) * 4)
    assert said(read(Table(tilt=25, shadow=0), cube, dice="pips")) == "4"


@pytest.mark.parametrize("y", [-0.4, 0, 0.4])
def test_a_dark_pen_that_touches_a_die_takes_no_pips(y):
    assert said(read(Table(), Cube("5", turn=0), Pen(0.6, y), dice="pips")) == "5"


@pytest.mark.parametrize("slope", [0.42, 0.3, -0.1])
def test_a_hard_shadow_of_half_the_light_across_the_dice(slope):
    picture = Table().photograph(*spread("L", "R", "dot"))
    y, x = np.mgrid[-180:180, -240:240]
    picture[y > slope * x] //= 2
    assert said(reader().read(picture, Table().photograph())) == "L R dot"


@pytest.mark.parametrize("grey", [205, 220, 235])
def test_a_lone_pip_on_a_pale_surface_is_sure(grey):
    assert (
        said(read(Table("featureless", (grey,) * 3), Cube("dot", 1, style=Style(dot=0.1)))) == "dot"
    )


def test_red_dice_with_yellow_pips_on_wood():
    cubes = spread(*"256", style=Style(RED, YELLOW))
    assert said(read(Table("grain", (50, 95, 165)), *cubes, dice="pips")) == "2 5 6"


def test_dice_of_the_cloth_s_own_colour():
    assert said(read(Table(), *spread("C", "L", "dot", style=Style(FELT, WHITE)))) == "C L dot"


@pytest.mark.parametrize(
    "odd", [Cube("", 2), Cube("R", 5.75, turn=0)], ids=["blank", "cut by the picture's edge"]
)
def test_a_die_that_cannot_be_read_does_not_vanish(odd):
    reading = read(Table(), Cube("L", -2), odd)
    assert [bool(die.doubt) for die in sorted(reading.dice, key=lambda die: die.x)] == [False, True]


@pytest.mark.parametrize("x", [5.7, 5.8, 5.9])
@pytest.mark.parametrize("face", ["2", "3", "6"])
def test_a_face_that_the_pictures_edge_cuts_through_is_never_sure(face, x):
    reading = read(Table(), Cube("4"), Cube(face, x, turn=45), dice="pips")
    assert [die.face for die in reading.dice if not die.doubt] == ["4"]


def test_any_number_of_dice():
    places = [(x, y) for x in (-4, -2, 0, 2, 4) for y in (-2.5, 0, 2.5)]
    cubes = [Cube("123456"[n % 6], x, y, 31 * n) for n, (x, y) in enumerate(places)]
    assert read(Table(), *cubes, dice="pips").faces == tuple(sorted(cube.face for cube in cubes))


def test_a_die_that_shows_two_faces_is_cocked():
    (die,) = read(Table(), Cube("L", turn=70, lean=44, sides=("R",) * 4)).dice
    assert die.doubt is Doubt.COCKED


@pytest.mark.parametrize("printed", ["X", "#4", "&", "H", "O", "G", "B", "E"])
def test_a_face_from_another_set_is_a_doubtful_die(printed):
    (die,) = read(Table(), Cube(printed)).dice
    assert die.doubt is Doubt.UNCLEAR


@pytest.mark.parametrize(
    ("dice", "printed", "faces"), [("lcr", "LCR", "C L R"), ("words", ("LEFT", "RIGHT"), "L R")]
)
def test_a_mirrored_picture_is_read(dice, printed, faces):
    picture = cv2.flip(Table(pixels=56).photograph(*spread(*printed)), 1)
    assert said(reader(dice).read(picture)) == faces


def test_the_size_of_a_die_spares_the_search_and_changes_nothing():
    picture = Table("grain").photograph(*spread("L", "R", "dot"))
    known, unknown = (reader().inspect(picture, size=size) for size in (40, None))
    assert said(known.reading) == said(unknown.reading) == "L R dot"
    assert known.search.sizes == [40]
    assert len(unknown.search.sizes) > 1


def test_five_dice_that_lie_as_the_pips_of_a_five_are_five_dice():
    places = [(-1.3, -1.3), (1.3, -1.3), (0, 0), (-1.3, 1.3), (1.3, 1.3)]
    cubes = [Cube("2", x, y, 40 * n, style=Style(BLACK, WHITE)) for n, (x, y) in enumerate(places)]
    picture = Table("featureless", WHITE, pixels=30, size=(200, 200)).photograph(*cubes)
    assert said(reader("pips").read(picture)) == "2 2 2 2 2"


def test_only_the_region_is_read_and_places_are_of_the_whole_picture():
    picture = Table().photograph(Cube("L", -3), Cube("R", 3, turn=30))
    (die,) = reader().read(picture, region=Region(left=0.5)).dice
    assert die.face == "R"
    assert (die.x, die.y, die.size, die.angle) == pytest.approx((366, 180, 42, 30), abs=6)


def test_places_are_right_in_a_large_picture():
    (die,) = reader().read(cv2.resize(Table().photograph(Cube("C", 3)), None, None, 5, 5)).dice
    assert (die.x, die.y, die.size) == pytest.approx((1830, 900, 210), abs=25)


@pytest.mark.parametrize("shape", [(16, 16), (16, 900), (700, 17), (101, 333)])
def test_odd_shapes_of_noise_or_black_hold_no_sure_dice(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    black = np.zeros_like(noise)
    for picture, empty in [(noise, None), (noise, black), (black, noise), (black, None)]:
        assert all(die.doubt for die in reader().read(picture, empty).dice)


def test_an_empty_view_of_another_shape_is_refused():
    with pytest.raises(VisionError, match="480×360 and the empty view 360×360"):
        reader().read(Table().photograph(), Table(size=(360, 360)).photograph())
