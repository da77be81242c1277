"""What confirmed faces teach, and what one slip must not."""

import random

import pytest

from pi_table.dice_sets import find_dice_set
from tests.vision.readers import reader, said
from tests.vision.scenes import Cube, Table
from vision.errors import VisionError
from vision.reading import learning
from vision.reading.dice_set import load_dice_set
from vision.reading.reader import Reader

LETTERS = load_dice_set(find_dice_set("lcr"))
STRANGE = "&"  # on these dice, it stands for C


def picture(text, turn):
    return Table(pixels=50).photograph(Cube(text, turn=turn))


def ink(text, turn):
    (die,) = reader().read(picture(text, turn)).dice
    return die.ink


def confirmed(*throws):
    """Each throw is what one die shows, and the face that people say it is."""
    examples = ()
    for number, (text, face) in enumerate(throws):
        examples = learning.with_throw(examples, str(number), [(face, ink(text, 20 + 47 * number))])
    return examples


def faces_learnt(examples):
    return [each.face for each in learning.trusted(LETTERS, examples)]


def reads(examples, text):
    learnt = Reader(learning.with_templates(LETTERS, learning.trusted(LETTERS, examples)))
    return said(learnt.read(picture(text, 200)))


def test_two_confirmations_end_the_question():
    assert reads(confirmed((STRANGE, "C")), STRANGE) is None
    examples = confirmed((STRANGE, "C"), (STRANGE, "C"))
    assert [reads(examples, text) for text in (STRANGE, "L", "R")] == ["C", "L", "R"]


def test_the_dice_of_one_throw_are_one_opinion():
    inks = [("C", ink(STRANGE, turn)) for turn in (10, 80, 150)]
    assert faces_learnt(learning.with_throw((), "only", inks)) == []


def test_a_correction_replaces_what_was_said_of_the_same_throw():
    examples = confirmed((STRANGE, "R"), (STRANGE, "R"))
    assert faces_learnt(learning.with_throw(examples, "1", [("C", ink(STRANGE, 67))])) == []


def test_like_examples_of_another_face_outvote_a_repeated_slip():
    slips = [(STRANGE, "R")] * 2
    assert faces_learnt(confirmed(*slips, *[(STRANGE, "C")] * 2)) == []
    assert faces_learnt(confirmed(*slips, *[(STRANGE, "C")] * 3)) == ["C"] * 3


@pytest.mark.parametrize("seed", range(6))
def test_one_wrong_confirmation_is_never_learnt(seed):
    chance, meanings = random.Random(seed), {"L": "L", "R": "R", "dot": "dot", STRANGE: "C"}
    throws = chance.choices(list(meanings.items()), k=chance.randrange(8))
    text, face = chance.choice(list(meanings.items()))
    place = chance.randint(0, len(throws))
    throws.insert(place, (text, chance.choice(sorted(set(meanings.values()) - {face}))))
    assert str(place) not in {each.throw for each in learning.trusted(LETTERS, confirmed(*throws))}


def test_a_face_that_the_set_lacks_is_not_learnt():
    assert faces_learnt(confirmed((STRANGE, "wild"), (STRANGE, "wild"))) == []


def test_only_the_latest_examples_of_a_face_are_kept():
    examples, blank = confirmed(("L", "L")), bytes(64 * 64)
    for throw in range(1, 41):
        examples = learning.with_throw(examples, str(throw), [("dot", blank), ("R", b"")])
    assert [each.throw for each in examples] == ["0", *map(str, range(29, 41))]


def test_examples_come_back_from_their_file():
    examples = confirmed((STRANGE, "C"), ("L", "L"))
    assert learning.decode_examples(learning.encode_examples(examples)) == examples


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b'{"version": 2}', "version 2"),
        (b'{"version": 1, "examples": [{"throw": "a", "face": "L", "ink": "AAAA"}]}', "damaged"),
        (learning.encode_examples([learning.Example("a", "L", b"short")]), "cut short"),
    ],
)
def test_a_bad_file_is_refused(content, cause):
    with pytest.raises(VisionError, match=cause):
        learning.decode_examples(content)
