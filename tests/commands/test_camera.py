"""read, teach and score, from the command line."""

import json
import shutil
import sys

import cv2
import numpy as np
import PIL.Image
import pytest

from pi_table.cli.main import main
from pi_table.paths import bundled
from tests.commands.first_release import ROOT, SCORE, assert_holds
from tests.vision.readers import SAMPLES, png_header
from tests.vision.scenes import Cube, Table
from vision.capture.pictures import load_picture

FILM = bundled("assets", "demo", "game.mp4")
SHOP, EMPTY = SAMPLES / "shop-dice.jpg", SAMPLES / "shop-dice-empty.jpg"
HEIC = SAMPLES / "shop-dice-on-its-side.heic"  # with the turn that sets it upright, as phones save
# Player, faces, and the second at which the dice rest: from the scene that the film was made from.
ROLLS = [
    ("Ann", "dot dot dot", 2.29), ("Bo", "C R dot", 5.02), ("Cy", "C R dot", 7.72),
    ("Ann", "L L dot", 11.23), ("Bo", "C L R", 14.01), ("Cy", "dot dot", 16.59),
    ("Ann", "R R dot", 19.2), ("Bo", "R", 23.19), ("Cy", "L dot dot", 25.64),
    ("Ann", "C L dot", 29.09), ("Bo", "dot", 32.24), ("Cy", "dot dot dot", 35.09),
    ("Ann", "R", 38.44), ("Bo", "C", 41.27),
]  # fmt: skip


@pytest.fixture
def run(monkeypatch, capfd):
    """Gives what a command printed, and its errors, those of native libraries included."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["pi-table", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, errors = capfd.readouterr()
        errors += ended.value.code if isinstance(ended.value.code, str) else ""
        assert bool(ended.value.code) == any(
            not line.startswith("Warning: ") for line in errors.splitlines()
        )
        return out, errors.strip()

    return run


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_read_prints_a_line_for_each_picture(run):
    first, second = lines(run("read", SHOP, EMPTY, "--empty", EMPTY, "--json")[0])
    assert first.pop("ms") > 0
    assert first == {"file": str(SHOP), "faces": ["R", "R", "dot"], "sure": True}
    assert (second["faces"], second["sure"]) == ([], True)
    assert run("read", SHOP, EMPTY)[0] == f"{SHOP}: R R dot\n{EMPTY}: no dice\n"


def test_read_prints_a_line_for_each_throw_of_a_film(run, five_throws):
    throws, rolls = lines(run("read", FILM, "--json")[0]), ROLLS[:5]
    assert [" ".join(throw["faces"]) for throw in throws] == [faces for _, faces, _ in rolls]
    assert [throw["at"] for throw in throws] == pytest.approx([at for *_, at in rolls], abs=0.4)


def test_score_gives_the_filmed_game_as_the_first_release_did(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    (result,) = lines(run(*SCORE["command"].split())[0])
    assert_holds([result], SCORE["output"])
    rolls = [(roll["player"], " ".join(roll["faces"]), roll["at"]) for roll in result["rolls"]]
    assert rolls == [(who, faces, pytest.approx(at, abs=0.4)) for who, faces, at in ROLLS]
    assert (result["chips"], result["pot"]) == ({"Ann": 0, "Bo": 0, "Cy": 4}, 5)
    assert result["winner"] == "Cy"


def test_draw_saves_a_picture_and_replaces_nothing(run, tmp_path):
    run("read", SHOP, SHOP, "--draw", tmp_path / "why")
    saved = sorted(path.name for path in (tmp_path / "why").iterdir())
    assert saved == ["shop-dice-read-2.png", "shop-dice-read.png"]
    assert cv2.imread(str(tmp_path / "why" / saved[0])).shape == (720 + 30 + 3 * 84, 960, 3)


def turned_by_exif(picture, path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 2  # mirrored, as from a phone's front camera
    picture.transpose(PIL.Image.Transpose.FLIP_LEFT_RIGHT).save(path, "JPEG", exif=exif)


SAVERS = {
    "mirrored.jpg": turned_by_exif,
    "CAPITALS é.JPEG": lambda picture, path: picture.save(path, progressive=True),
    "cmyk.jpg": lambda picture, path: picture.convert("CMYK").save(path),
    "large.jpg": lambda picture, path: picture.resize((4000, 3000)).save(path),
    "48 megapixels.jpg": lambda picture, path: picture.resize((8064, 6048), 0).save(path),
    "a.avif": lambda picture, path: picture.save(path, speed=10),
    "a.gif": lambda picture, path: picture.save(path),
    "IMG_0001.HEIC": lambda _, path: shutil.copy(HEIC, path),
    "heic-without-suffix": lambda _, path: shutil.copy(HEIC, path),
    "alpha.png": lambda picture, path: picture.convert("RGBA").save(path),
    "palette.png": lambda picture, path: picture.convert("L").convert("P").save(path),
    "deep.png": lambda picture, path: cv2.imwrite(str(path), np.uint16(picture.convert("L")) * 257),
    "really-png.jpg": lambda picture, path: picture.save(path, "PNG"),
    "no-suffix": lambda picture, path: picture.save(path, "BMP"),
}


@pytest.mark.parametrize("name", SAVERS)
def test_pictures_as_people_save_them(run, tmp_path, name):
    with PIL.Image.open(SHOP) as picture:
        SAVERS[name](picture, tmp_path / name)
    assert run("read", tmp_path / name)[0].endswith(": R R dot\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.jpg", None, "No such file"),
        ("missing.mp4", None, "No such file"),
        ("nothing.jpg", b"", "is empty"),
        ("nothing.mp4", b"", "is empty"),
        ("text.jpg", b"L C R", "is not a JPEG"),
        ("text.mp4", b"L C R", "is not a film"),
        ("cut.jpg", SHOP.read_bytes()[:20_000], "is damaged"),
        ("cut.mp4", FILM.read_bytes()[:40_000], "is damaged"),
        ("huge.png", png_header(9000, 9000), "limit of 64 megapixels"),
        ("vast.png", png_header(60_000, 60_000), "limit of 64 megapixels"),
        ("cut.heic", HEIC.read_bytes()[:5000], "is damaged"),
        ("notes.txt", b"L C R and so on\n" * 500, "is not a film"),
        ("a.ppm", cv2.imencode(".ppm", np.zeros((99, 99, 3), "u1"))[1].tobytes(), "single picture"),
        ("speck.png", cv2.imencode(".png", np.zeros((3, 3), "u1"))[1].tobytes(), "too small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_message_and_the_rest_are_read(run, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    out, errors = run("read", tmp_path / name, SHOP)
    assert out == f"{SHOP}: R R dot\n"
    assert name in errors
    assert message in errors
    assert "\n" not in errors


def test_a_heic_picture_is_upright_and_in_its_own_colours():
    assert cv2.absdiff(load_picture(HEIC), load_picture(SHOP)).mean() < 4


@pytest.mark.parametrize("picture", [SHOP, HEIC], ids=["jpeg", "heic"])
def test_score_refuses_a_picture(run, picture):
    out, errors = run("score", picture, "--players", "Ann,Bo")
    assert (out, errors) == ("", f"Error: {picture} is a picture, not a film.")


@pytest.mark.parametrize("command", [["read"], ["score", "--players", "Ann,Bo"]])
def test_a_film_with_no_throw_does_not_pass_in_silence(run, tmp_path, command):
    frames = [PIL.Image.fromarray(Table().photograph() + level) for level in range(3)]
    frames[0].save(tmp_path / "still.gif", save_all=True, append_images=frames[1:], duration=100)
    assert "still.gif: no throw was seen" in run(*command, tmp_path / "still.gif")[1]


def test_a_film_that_breaks_off_is_not_scored(run, tmp_path):
    writer = cv2.VideoWriter(
        str(path := tmp_path / "cut.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, (480, 360)
    )
    for _ in range(60):
        writer.write(Table().photograph())
    writer.release()
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    out, errors = run("score", path, "--players", "Ann,Bo")
    assert not out
    assert "cut.avi is damaged: it breaks off at 1." in errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--players", "Ann"], "2"),
        (["--players", "Ann,ann"], "ann"),
        (["--players", "Ann,Bo", "--dice", "../lcr"], "no dice set '../lcr'"),
    ],
)
def test_score_refuses_bad_options(run, home, options, message):
    out, errors = run("score", FILM, *options)
    assert not out
    assert message in errors
    assert not list(home.iterdir())


@pytest.fixture
def lessons(tmp_path):
    for name, text in {"l.JPG": "#7", "Star.png": "&", "dot.jpg": "K"}.items():
        cv2.imwrite(str(tmp_path / name), Table(pixels=50).photograph(Cube(text)))
    (tmp_path / "._l.JPG").write_bytes(b"left by a Mac")
    (tmp_path / "Thumbs.db").write_bytes(b"left by Windows")
    return tmp_path


def test_taught_dice_are_read_by_name(run, lessons):
    assert run("teach", "Our_dice-2", lessons)[0].startswith("Learnt C, dot, L.")
    assert run("read", lessons / "l.JPG", "--dice", "our_DICE-2")[0].endswith(": L\n")


def test_teach_keeps_the_set_that_it_replaces_and_says_where(run, home, lessons):
    (home / "dice").mkdir()
    (home / "learnt").mkdir()
    (home / "dice/Ours.json").write_text("the first")
    (home / "learnt/Ours.json").write_text("its examples")
    for number in 1, 2:
        assert str(home / f"dice/Ours-old-{number}.json") in run("teach", "ours", lessons)[0]
    assert (home / "dice/Ours-old-1.json").read_text() == "the first"
    assert [path.read_text() for path in home.glob("learnt/Ours-old-1.json")] == ["its examples"]
    assert not (home / "learnt/Ours.json").exists()


def test_teach_takes_any_kind_of_picture_and_names_what_it_skips(run, lessons):
    PIL.Image.fromarray(Table(pixels=50).photograph(Cube("Z"))).save(lessons / "R.avif", speed=10)
    shutil.copy(HEIC, lessons / "dot.HEIC")
    (lessons / "wild.dng").write_bytes(b"raw")
    out, errors = run("teach", "ours", lessons)
    assert out.startswith("Learnt C, dot, L, R.")
    skipped = [line.split(" is skipped")[0].rpartition("/")[2] for line in errors.splitlines()]
    assert skipped == ["Thumbs.db", "dot.HEIC", "wild.dng"]


@pytest.mark.parametrize("name", ["../up", "a b", "é", "", "x" * 65, "LCR", "ours\n"])
def test_teach_refuses_a_bad_name(run, home, lessons, name):
    assert repr(name) in run("teach", name, lessons)[1]
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("copy", "message"),
    [("R.jpg", "too alike"), ("dot.png", "same face"), ("left.jpg", "not named after a face")],
)
def test_a_refused_lesson_leaves_the_old_set(run, home, lessons, copy, message):
    run("teach", "ours", lessons)
    before = (home / "dice" / "ours.json").read_bytes()
    shutil.copy(lessons / "dot.jpg", lessons / copy)
    assert message in run("teach", "ours", lessons)[1]
    assert (home / "dice" / "ours.json").read_bytes() == before


def test_score_names_a_damaged_dice_set(run, home):
    (home / "dice").mkdir()
    (home / "dice" / "ours.json").write_text("{")
    out, errors = run("score", FILM, "--players", "Ann,Bo", "--dice", "ours")
    assert (out, "ours.json" in errors) == ("", True)
