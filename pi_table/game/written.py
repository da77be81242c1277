"""Games written down, one roll a line, as people type and save them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import IO

from pi_table.errors import PiTableError
from pi_table.files import decode_text
from pi_table.game import rules
from pi_table.game.adjustments import adjust
from pi_table.game.catalogue import GAMES
from pi_table.game.dice import CENTRE, DOT, LEFT, PIPS, RIGHT, WILD
from pi_table.game.players import name_key
from pi_table.game.state import Adjustment, Pick, Roll, Setup
from pi_table.game.steps import AppliedAdjustment, ScoredRoll, Step

MOST_BYTES = 1_000_000
MOST_ROLLS = 20_000
LONGEST_LINE = 1_000  # characters, without the comment

_SPELLINGS = {
    LEFT: "l left",
    CENTRE: "c center centre star * ★ ☆ ⭐",
    RIGHT: "r right",
    DOT: "dot . • · ● ∙ ⋅",
    WILD: "w wild",
}
_FACES = {word: face for face, words in _SPELLINGS.items() for word in words.split()}
_FACES |= dict(zip(PIPS, PIPS, strict=True))
_PICK_KINDS = {kind.word: kind for game in GAMES for kind in game.pick_kinds}

# Word processors and phones curl quotes. A closing quote ends a word, so O'Neil needs none.
_WORD = re.compile(
    r"""(?P<comment>\#.*)
      | ["“„«](?P<double>.*?)["”“»](?=[\s,;\#]|$)
      | ['‘](?P<single>.*?)['’](?=[\s,;\#]|$)
      | (?P<bare>[^\s,;\#]+)""",
    re.VERBOSE,
)
_NUMBERING = re.compile(r"\s*\(?\d{1,5}(?:\)|[.:](?![.\d]))")  # "1." or "2)", before a roll
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))


def read_text(file: IO[bytes]) -> str:
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise PiTableError(f"A written game can be at most {MOST_BYTES // 1_000_000} MB.")
    if "\0" in (text := decode_text(data)):
        raise PiTableError("This is not a text file. Save the game as plain text, in UTF-8.")
    return text


def replay(text: str, setup: Setup) -> Iterator[Step]:
    state = rules.start(setup)
    text = re.sub(r"\A\ufeff?sep=.", "", text)  # a spreadsheet's note of its separator
    lines = re.split(r"\r\n|[\r\n\x85\u2028\u2029]", text)
    if sum(bool(line.partition("#")[0].strip()) for line in lines) > MOST_ROLLS:
        raise PiTableError(f"A written game can have at most {MOST_ROLLS:,} rolls.")
    for number, line in enumerate(lines, 1):
        try:
            written = parse_line(line, setup)
            if isinstance(written, Roll):
                step: Step = ScoredRoll(state, written, *rules.play(state, written))
            elif written:
                step = AppliedAdjustment(state, written, adjust(state, written))
            else:
                continue
            yield step
            state = step.after
        except PiTableError as error:
            raise PiTableError(f"line {number}: {error}") from None


def parse_line(line: str, setup: Setup) -> Roll | Adjustment | None:
    """None for a line with nothing on it. Whether it is legal is for the rules to say."""
    line = line.translate(_INVISIBLE)
    number = _NUMBERING.match(line)
    words = _words(line[number.end() :] if number else line)
    if not words:
        if number:  # "4." may be a pip with a full stop, and must not vanish
            raise PiTableError(f"{_quoted(number[0].strip())} has no roll after it.")
        return None
    seats = {name_key(name): seat for seat, name in enumerate(setup.names)}
    match _keyword(words[0]):
        case "turn":
            return Adjustment(turn=_one_seat(words, seats))
        case "winner":
            return Adjustment(winner=_one_seat(words, seats))
        case "chips":
            return _counts(words[1:])
    return _roll(words, seats, setup)


def _keyword(word: str) -> str:
    return name_key(word).removesuffix(":")


def _one_seat(words: list[str], seats: dict[str, int]) -> int:
    if len(words) != 2:
        raise PiTableError(
            f"{_keyword(words[0])!r} needs one name after it, in quotes if it has a space."
        )
    return _seat(words[1], seats)


def _counts(words: list[str]) -> Adjustment:
    """Such as "2 4 0 pot 3". Without "pot", the pot stays as it is."""
    has_pot = len(words) > 1 and _keyword(words[-2]) == "pot"
    chips = tuple(_number(each, "chips") for each in (words[:-2] if has_pot else words))
    return Adjustment(chips=chips, pot=_number(words[-1], "pot") if has_pot else None)


def _roll(words: list[str], seats: dict[str, int], setup: Setup) -> Roll:
    faces: list[str] = []
    picks: list[Pick] = []
    while words:
        word = words.pop(0)
        kind = _PICK_KINDS.get(_keyword(word))
        if kind is None:
            faces += _faces(word)
            continue
        if kind not in rules.game_of(setup).pick_kinds:
            raise PiTableError(f"The {setup.game} game has no {kind.word!r}.")
        if not words:
            wanted = "a name" if kind.of_seats else "a number"
            raise PiTableError(f"{kind.word!r} needs {wanted} after it.")
        if kind.of_seats:
            # Names run to the end of the line, since a player may well be called Dot.
            picks += [Pick(kind.word, _seat(name, seats)) for name in words]
            break
        picks.append(Pick(kind.word, _number(words.pop(0), kind.word)))
    return Roll(tuple(faces), tuple(picks))


def _words(line: str) -> list[str]:
    words = []
    for found in _WORD.finditer(line[: LONGEST_LINE + 1]):
        if found["comment"]:
            break
        words.append(found["double"] or found["single"] or found["bare"] or "")
    else:
        if line[LONGEST_LINE:].strip():
            raise PiTableError(f"A roll can be at most {LONGEST_LINE} characters long.")
    return [word for word in words if word.strip()]


def _faces(word: str) -> list[str]:
    """One face; or several, when a spreadsheet has quoted them or they have no spaces."""
    faces = []
    for part in name_key(word).replace("\ufe0f", "").replace(",", " ").split():
        if part in _FACES:
            faces.append(_FACES[part])
        elif set(part) <= set(PIPS) or set(part) <= _FACES.keys() - PIPS:
            faces += [_FACES[mark] for mark in part]
        else:
            raise PiTableError(
                f"{_quoted(word)} is not a face. Write L, C, R, dot, wild or 1 to 6."
            )
    return faces


def _seat(name: str, seats: dict[str, int]) -> int:
    if name_key(name) not in seats:
        raise PiTableError(
            f"Nobody is called {_quoted(name)}. A name with a space in it needs quotes."
        )
    return seats[name_key(name)]


def _number(word: str, kind: str) -> int:
    digits = unicodedata.normalize("NFKC", word).strip()
    if not re.fullmatch(r"[0-9]{1,6}", digits):
        raise PiTableError(f"{kind!r} needs a whole number after it, not {_quoted(word)}.")
    return int(digits)


def _quoted(word: str) -> str:
    return repr(word if len(word) <= 40 else f"{word[:37]}...")
