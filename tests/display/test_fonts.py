import shutil
import subprocess
import unicodedata

import PIL.features
import PIL.ImageFont
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.display import fonts

WHITE = (255, 255, 255)


def has_font(letter):
    query = ["fc-list", f":charset={ord(letter):x}"]
    return shutil.which("fc-list") and subprocess.run(query, capture_output=True).stdout


def pixels(text):
    return pygame.image.tostring(fonts.line(text, 30, WHITE), "RGBA")


@given(st.text(max_size=64), st.integers(60, 400))
@settings(max_examples=40)
def test_any_text_fits_its_room(text, room):
    assert fonts.line(text, 28, WHITE, room).get_width() <= room


def test_an_accent_looks_the_same_however_it_was_typed():
    assert pixels("Zoë") == pixels(unicodedata.normalize("NFD", "Zoë")) != pixels("Zoe")


@pytest.mark.parametrize(
    ("one", "other"), [("Дж", "Жд"), ("ψω", "ωψ"), ("美咲", "咲美"), ("민준", "준민"), ("रम", "मर")]
)
def test_other_scripts_are_not_drawn_as_empty_boxes(one, other):
    if not has_font(one[0]):
        pytest.skip("this system has no font for the script")
    assert pixels(one) != pixels(other)


@pytest.mark.skipif(not PIL.features.check("raqm"), reason="needs libfribidi0")
def test_hebrew_reads_from_the_right():
    def ink(text):
        return pygame.surfarray.array_alpha(fonts.line(text, 30, WHITE)).sum(axis=1, dtype=int)

    first, name = ink("ש"), ink("ש ווו")
    assert abs(name[-len(first) :].sum() - first.sum()) < 0.05 * first.sum()


@pytest.mark.skipif(not PIL.features.check("raqm"), reason="needs libfribidi0")
def test_arabic_is_joined():
    if not has_font("ب"):
        pytest.skip("this system has no font for the script")
    assert fonts.measure("ببب", 30) < 2.5 * fonts.measure("ب", 30)


@pytest.mark.skipif(not PIL.features.check("raqm"), reason="needs libfribidi0")
def test_devanagari_letters_form_their_conjuncts():
    if not has_font("प"):
        pytest.skip("this system has no font for the script")
    assert fonts.measure("प्र", 30) < 0.7 * fonts.measure("पर", 30)


@pytest.mark.parametrize("name", ["தமிழ்", "علي", "ऋतु"])
def test_marks_that_hang_low_are_not_cut_off(name):
    if not has_font(name[0]):
        pytest.skip("this system has no font for the script")
    whole = PIL.ImageFont.truetype(fonts.font_for(name), 60).getmask(name).getbbox()
    assert fonts.line(name, 60, WHITE).get_bounding_rect().height >= whole[3] - whole[1]


@pytest.mark.skipif(not fonts.emoji_picture("🦊", 30), reason="needs fonts-noto-color-emoji")
def test_an_emoji_is_in_colour_and_a_joined_one_is_one_picture():
    fox = fonts.line("🦊", 30, WHITE)
    red, _, blue, _ = pygame.transform.average_color(fox)
    assert red > 1.5 * blue
    if PIL.features.check("raqm"):
        assert fonts.measure("👩\u200d🚀", 30) == fonts.measure("👍🏽", 30) == fox.get_width()


@pytest.mark.parametrize("name", ["美咲", "Дж", "ليلى"])
def test_a_comma_after_a_name_in_another_script_is_the_usual_comma(name):
    def last_mark(text):
        line, width = fonts.line(text, 30, WHITE), fonts.measure(",", 30)
        mark = line.subsurface(line.get_width() - width, 0, width, line.get_height())
        return pygame.surfarray.array_alpha(mark)[1:].tolist()  # the name may overhang by a pixel

    assert last_mark(f"{name},") == last_mark(",")
