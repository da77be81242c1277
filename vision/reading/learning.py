"""Learns in play, from the faces that people confirm or correct.

People slip, so a confirmed face is only an example. It becomes a template once an example from
another throw agrees with it, and for as long as like examples of another face do not outvote it.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec
import numpy as np

from vision.errors import VisionError
from vision.frames import Image
from vision.reading.dice_set import TEMPLATE_SIZE, DiceSet
from vision.reading.matching import resemblances

FORMAT_VERSION = 1
AGREEMENT = 0.85  # score between examples of one face; raising it makes learning slower
MOST_EXAMPLES = 12  # of one face, the latest; each may cost the matcher a template

_INK_BYTES = TEMPLATE_SIZE**2


class Example(msgspec.Struct, frozen=True):
    throw: str  # the same for all the dice of one throw
    face: str
    ink: bytes  # as `Die.ink`


def with_throw(
    examples: Sequence[Example], throw: str, confirmed: Iterable[tuple[str, bytes]]
) -> tuple[Example, ...]:
    """Adds a throw's faces and inks, in place of whatever was said of that throw before."""
    kept = [each for each in examples if each.throw != throw]
    kept += [Example(throw, face, ink) for face, ink in confirmed if len(ink) == _INK_BYTES]
    return tuple(
        each
        for place, each in enumerate(kept)
        if sum(later.face == each.face for later in kept[place:]) <= MOST_EXAMPLES
    )


def trusted(dice_set: DiceSet, examples: Sequence[Example]) -> tuple[Example, ...]:
    """The examples that may serve as templates."""
    examples = [each for each in examples if each.face in dice_set.faces]
    if not examples:
        return ()
    printed = [(face, ink) for face, inks in dice_set.templates.items() for ink in inks]
    scores = resemblances([*map(_template, examples), *(ink for _, ink in printed)])
    faces = np.array([*(each.face for each in examples), *(face for face, _ in printed)])
    is_example = np.arange(len(faces)) < len(examples)

    def votes(voters: Image) -> int:
        return len({examples[index].throw for index in np.flatnonzero(voters & is_example)})

    def is_trusted(example: Example, likeness: Image) -> bool:
        own = faces == example.face
        # Where two faces are much alike, agreement must beat the other face's own templates.
        nearest_rival = likeness[~own & ~is_example].max(initial=AGREEMENT)
        against = max(
            votes((faces == face) & (likeness > AGREEMENT))
            for face in dice_set.faces
            if face != example.face
        )
        return votes(own & (likeness > nearest_rival)) > max(1, against)

    return tuple(each for each, row in zip(examples, scores, strict=False) if is_trusted(each, row))


def with_templates(dice_set: DiceSet, examples: Sequence[Example]) -> DiceSet:
    return DiceSet(
        {
            face: (*inks, *(_template(each) for each in examples if each.face == face))
            for face, inks in dice_set.templates.items()
        }
    )


def _template(example: Example) -> Image:
    return np.frombuffer(example.ink, np.uint8).reshape(TEMPLATE_SIZE, TEMPLATE_SIZE)


class _Versioned(msgspec.Struct):
    version: int


class _Stored(_Versioned):
    examples: Annotated[list[Example], msgspec.Meta(max_length=1000)]  # with their inks deflated


def encode_examples(examples: Iterable[Example]) -> bytes:
    deflated = [Example(each.throw, each.face, zlib.compress(each.ink)) for each in examples]
    return msgspec.json.format(msgspec.json.encode(_Stored(FORMAT_VERSION, deflated))) + b"\n"


def decode_examples(content: bytes) -> tuple[Example, ...]:
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
        if version != FORMAT_VERSION:
            raise VisionError(f"its format is version {version}, not {FORMAT_VERSION}")
        examples = tuple(
            Example(each.throw, each.face, zlib.decompressobj().decompress(each.ink, _INK_BYTES))
            for each in msgspec.json.decode(content, type=_Stored).examples
        )
    except (msgspec.DecodeError, ValueError, zlib.error, RecursionError) as error:
        raise VisionError(f"it is damaged ({error})") from error
    if any(len(each.ink) != _INK_BYTES for each in examples):
        raise VisionError("it is damaged (an example is cut short)")
    return examples
