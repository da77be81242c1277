import shutil
import subprocess
import unicodedata

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_table.display import lettering
from pi_table.display.right_to_left import as_seen

WHITE = (255, 255, 255)


def pixels(text):
    return pygame.image.tostring(lettering.line(text, 30, WHITE), "RGBA")


@given(st.text(max_size=64), st.integers(60, 400))
@settings(max_examples=40)
def test_any_text_fits_its_room(text, room):
    assert lettering.line(text, 28, WHITE, room).get_width() <= room


def test_an_accent_looks_the_same_however_it_was_typed():
    assert pixels("Zoë") == pixels(unicodedata.normalize("NFD", "Zoë")) != pixels("Zoe")


@pytest.mark.parametrize(("one", "other"), [("Дж", "Жд"), ("ψω", "ωψ"), ("美咲", "咲美")])
def test_other_scripts_are_not_drawn_as_empty_boxes(one, other):
    query = ["fc-list", f":charset={ord(one[0]):x}"]
    if not (shutil.which("fc-list") and subprocess.run(query, capture_output=True).stdout):
        pytest.skip("this system has no font for the script")
    assert pixels(one) != pixels(other)


def test_hebrew_reads_from_the_right_and_arabic_is_joined():
    assert as_seen("Next: נועה כהן!") == "Next: " + "נועה כהן"[::-1] + "!"
    forms = [unicodedata.name(letter).split()[-2] for letter in as_seen("سارة")]
    assert forms == ["ISOLATED", "ISOLATED", "FINAL", "INITIAL"]


@pytest.mark.parametrize("name", ["美咲", "Дж", "ليلى"])
def test_a_comma_after_a_name_in_another_script_is_the_usual_comma(name):
    def last_mark(text):
        line, width = lettering.line(text, 30, WHITE), lettering.measure(",", 30)
        mark = line.subsurface(line.get_width() - width, 0, width, line.get_height())
        return pygame.surfarray.array_alpha(mark).tolist()

    assert last_mark(f"{name},") == last_mark(",")
