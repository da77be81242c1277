"""Saved games, for people, spreadsheets and reports of misread dice."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pi_table.cli.results import Result, columns, outcome
from pi_table.errors import PiTableError
from pi_table.events import Standing
from pi_table.game.players import without_direction_marks
from pi_table.game.state import State
from pi_table.i18n.amounts import local_time, paid, pays
from pi_table.i18n.games import game_words
from pi_table.i18n.money import balances, money
from pi_table.storage.pictures import load_picture
from pi_table.table.evening import MoneyTransfer, winnings
from pi_table.table.guests import Roster
from pi_table.table.history import History
from pi_table.table.match import Match
from vision.results import Region

# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"""[-=+@'＝＋－＠\#] | [\W_]*\d | (true|false)$
      | (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d""",
    re.VERBOSE | re.IGNORECASE,
)


def status(match: Match) -> str:
    if match.state.over and not match.struck:
        return "carried" if match.state.winner is None else "won"
    return "playing" if match.in_play else "void"


def as_json(match: Match) -> str:
    started = local_time(match.started.clock)
    return Result(match.rolls, _counted(match)).as_json(
        number=match.number,
        evening=match.started.evening,
        started=started and started.isoformat(),
        status=status(match),
        options=match.setup.options,
        currency=match.setup.currency,
    )


def as_text(matches: Iterable[Match], roster: Roster) -> Iterator[str]:
    """For each evening: the games, the standings, and who pays whom."""
    history, games = History(), defaultdict(list)
    for match in matches:
        history = history.after(match)
        if match.is_listed:
            games[match.started.evening].append(_game_words(match))
    for number, rows in games.items():
        evening = history.evenings[number].totals.under(roster)
        payments = [
            f"{_transfer_words(each, is_owed)} {money(each.cents, each.currency)}"
            for is_owed, listed in ((False, evening.settled), (True, evening.unpaid))
            for each in listed
        ]
        standings = _standings(evening.standings)
        parts = [f"Evening {number}\n{columns(rows)}", standings, "\n".join(payments)]
        yield without_direction_marks("\n\n".join(filter(None, parts)))


def guests_as_text(standings: Iterable[Standing], roster: Roster) -> str:
    shown = [each for each in standings if not roster.hides(each.guest)]
    return without_direction_marks(_standings(shown))


def guest_as_json(standing: Standing, roster: Roster, currency: str) -> str:
    fields = {
        "name": standing.name,
        "games": standing.games,
        "wins": standing.wins,
        "cents": standing.balances.get(currency, 0),
        "id": standing.guest,
        "hidden": roster.hides(standing.guest),
        "balances": standing.balances,
    }
    return json.dumps(fields)


def transfers_as_text(transfers: Iterable[MoneyTransfer], is_owed: bool) -> str:
    rows = [
        [
            f"Evening {each.evening}",
            _transfer_words(each, is_owed),
            money(each.cents, each.currency),
        ]
        for each in transfers
    ]
    return without_direction_marks(columns(rows))


def transfer_as_json(transfer: MoneyTransfer, is_owed: bool) -> str:
    fields = {
        "payer": transfer.payer.name,
        "payee": transfer.payee.name,
        "cents": transfer.cents,
        "currency": transfer.currency,
        "evening": transfer.evening,
    }
    return json.dumps(fields if is_owed else fields | {"forgiven": transfer.forgiven})


def _transfer_words(transfer: MoneyTransfer, is_owed: bool) -> str:
    names = transfer.payer.name, transfer.payee.name
    return pays(*names) if is_owed else paid(*names, transfer.forgiven)


def _standings(standings: Sequence[Standing]) -> str:
    return columns(
        [[e.name, f"won {e.wins} of {e.games}", balances(e.balances)] for e in standings]
    )


def _counted(match: Match) -> State:
    """Nobody has won a game that was struck out."""
    return replace(match.state, winner=None) if match.struck else match.state


def _game_words(match: Match) -> list[str]:
    started, rolls = local_time(match.started.clock), len(match.rolls)
    void = "Struck out" if match.struck else "Not finished"
    return [
        f"{match.number}.",
        f"{started:%Y-%m-%d %H:%M}" if started else "",
        game_words()[match.setup.game].title,
        f"{rolls} roll{'' if rolls == 1 else 's'}",
        void if status(match) == "void" else outcome(match.state),
        f"({', '.join(match.setup.names)})",
    ]


def as_csv(matches: Iterable[Match], roster: Roster) -> Iterator[bytes]:
    """A row for each player in each game."""
    header = "number evening started game status seat player computer rolls chips pot won cents"
    header += " guest_id stake currency"
    # The byte-order mark is how Excel knows that accented names are UTF-8.
    pending = _csv([header.split()]).encode("utf-8-sig")
    for match in matches:
        rows = []
        state, started = _counted(match), local_time(match.started.clock)
        when = f"{started:%Y-%m-%d %H:%M:%S}" if started else ""
        game = [match.number, match.started.evening, when, match.setup.game, status(match)]
        for seat, cents in enumerate(winnings(state)):
            player = match.setup.players[seat]
            rolls = sum(played.seat == seat for played in match.rolls)
            who = [seat + 1, _as_text(player.name), int(player.computer)]
            how = [rolls, state.chips[seat], state.pot, int(seat == state.winner), cents]
            guest, setup = _as_text(roster.current_id(player.guest)), match.setup
            rows.append([*game, *who, *how, guest, setup.stake, _as_text(setup.currency)])
        yield pending + _csv(rows).encode()
        pending = b""
    yield pending


def _as_text(name: str) -> str:
    """With an apostrophe before anything that a spreadsheet would calculate or convert."""
    # Where a semicolon separates cells, a formula could also begin after one.
    name = re.sub(r";(?=[\s\"]*[-=+@])", ";'", without_direction_marks(name))
    return f"'{name}" if _NOT_TEXT.match(name) else name


def export_pictures(matches: Iterable[Match], home: Path, tray: Region, target: Path) -> int:
    """Copies the pictures that were corrected or in doubt, with labels.csv. Gives their number."""
    labels = target / "labels.csv"
    header = ["file", "faces", "read", "sure", "dice"]
    rows: list[list[object]] = []
    try:
        target.mkdir(parents=True, exist_ok=True)
        if labels.exists() and not labels.read_bytes().startswith(_csv([header]).encode()):
            raise PiTableError(f"{labels} is not an earlier export. Choose another folder.")
        for played in (played for match in matches for played in match.rolls):
            name, seen = played.picture, played.sighting
            if (
                name
                and seen
                and played.worth_reporting
                and (jpeg := load_picture(home, name, tray))
            ):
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
