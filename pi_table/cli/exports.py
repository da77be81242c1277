"""Saved games, for people, spreadsheets and reports of misread dice."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from pi_table.cli.results import Result, columns, outcome
from pi_table.errors import PiTableError
from pi_table.game.players import without_direction_marks
from pi_table.storage.pictures import Pictures
from pi_table.table.evening import Evening, winnings
from pi_table.table.match import Match
from pi_table.wording.amounts import money, pays
from pi_table.wording.games import GAME_WORDS

# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"""[-=+@'＝＋－＠\#] | [\W_]*\d | (true|false)$
      | (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d""",
    re.VERBOSE | re.IGNORECASE,
)


def status(match: Match) -> str:
    if match.state.over:
        return "carried" if match.state.winner is None else "won"
    return "playing" if match.in_play else "void"


def started_at(match: Match) -> datetime | None:
    """Local time, by the kiosk's clock. None if that showed no possible date."""
    try:
        return datetime.fromtimestamp(match.started.clock, UTC).astimezone()
    except (OverflowError, OSError, ValueError):
        return None


def as_json(match: Match) -> str:
    started = started_at(match)
    return Result(match.rolls, match.state).as_json(
        number=match.number,
        evening=match.started.evening,
        started=started and started.isoformat(),
        status=status(match),
        options=match.setup.options,
    )


def as_text(matches: Iterable[Match], currency: str) -> Iterator[str]:
    """For each evening: the games, the standings, and who pays whom."""
    for number, group in groupby(matches, lambda match: match.started.evening):
        games = []
        for match in group:
            games.append(_game_words(match))
        evening = Evening(match.started.standings).after(match.state)
        standings = [
            [each.name, f"won {each.wins} of {each.games}"]
            + [money(each.cents, currency, signed=True)] * evening.has_money
            for each in evening.standings
        ]
        payments = [
            f"{pays(each.payer, each.payee)} {money(each.cents, currency)}"
            for each in evening.payments
        ]
        parts = [f"Evening {number}\n{columns(games)}", columns(standings), "\n".join(payments)]
        yield without_direction_marks("\n\n".join(filter(None, parts)))


def _game_words(match: Match) -> list[str]:
    started, rolls = started_at(match), len(match.rolls)
    return [
        f"{match.number}.",
        f"{started:%Y-%m-%d %H:%M}" if started else "",
        GAME_WORDS[match.setup.game].title,
        f"{rolls} roll{'' if rolls == 1 else 's'}",
        "Not finished" if status(match) == "void" else outcome(match.state),
        f"({', '.join(match.setup.names)})",
    ]


def as_csv(matches: Iterable[Match]) -> Iterator[bytes]:
    """A row for each player in each game."""
    header = "number evening started game status seat player computer rolls chips pot won cents"
    # The byte-order mark is how Excel knows that accented names are UTF-8.
    pending = _csv([header.split()]).encode("utf-8-sig")
    for match in matches:
        rows = []
        state, started = match.state, started_at(match)
        when = f"{started:%Y-%m-%d %H:%M:%S}" if started else ""
        game = [match.number, match.started.evening, when, match.setup.game, status(match)]
        for seat, cents in enumerate(winnings(state)):
            player = match.setup.players[seat]
            rolls = sum(played.seat == seat for played in match.rolls)
            who = [seat + 1, _as_text(player.name), int(player.computer)]
            how = [rolls, state.chips[seat], state.pot, int(seat == state.winner), cents]
            rows.append([*game, *who, *how])
        yield pending + _csv(rows).encode()
        pending = b""
    yield pending


def _as_text(name: str) -> str:
    """With an apostrophe before anything that a spreadsheet would calculate or convert."""
    # Where a semicolon separates cells, a formula could also begin after one.
    name = re.sub(r";(?=[\s\"]*[-=+@])", ";'", without_direction_marks(name))
    return f"'{name}" if _NOT_TEXT.match(name) else name


def export_pictures(matches: Iterable[Match], home: Path, target: Path) -> int:
    """Copies the pictures that were corrected or in doubt, with labels.csv. Gives their number."""
    pictures, labels = Pictures(home), target / "labels.csv"
    header = ["file", "faces", "read", "sure", "dice"]
    rows: list[list[object]] = []
    try:
        target.mkdir(parents=True, exist_ok=True)
        if labels.exists() and not labels.read_bytes().startswith(_csv([header]).encode()):
            raise PiTableError(f"{labels} is not an earlier export. Choose another folder.")
        for played in (played for match in matches for played in match.rolls):
            name, seen = played.picture, played.sighting
            if name and seen and played.worth_reporting and (jpeg := pictures.load(name)):
                (target / name).write_bytes(jpeg)
                faces = [" ".join(sorted(each)) for each in (played.roll.faces, seen.faces)]
                rows.append([name, *faces, int(seen.sure), _as_text(seen.dice_set)])
        labels.write_bytes(_csv([header, *rows]).encode())
    except OSError as error:
        raise PiTableError(f"Cannot write to {target}: {error.strerror}.") from None
    return len(rows)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
