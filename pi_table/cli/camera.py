"""The commands that look at pictures and films: read and score."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from pi_table.camera.messages import ThrowSeen, Watch
from pi_table.cli.common import (
    empty_option,
    json_flag,
    order_options,
    settings_with_warnings,
    warn,
    with_order,
)
from pi_table.cli.results import Result
from pi_table.dice_sets import load_dice
from pi_table.game import rules
from pi_table.game.players import parse_players
from pi_table.game.state import Roll
from pi_table.i18n.rolls import why_passed_over
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from vision.errors import VisionError
from vision.results import Reading, Throw, Verdict

if TYPE_CHECKING:
    from vision.frames import Frame, Image
    from vision.reading.reader import Reader

Item = TypeVar("Item")

_dice_option = click.option(
    "--dice", default="lcr", metavar="NAME", help="lcr (the default), words, wild, pips, or taught."
)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_dice_option
@empty_option
@click.option(
    "--draw", type=Path, metavar="FOLDER", help="Save pictures of what was found, and why."
)
@json_flag
def read(
    files: tuple[str, ...], dice: str, empty: Path | None, draw: Path | None, as_json: bool
) -> None:
    """Read the dice in pictures, or each throw in films."""
    from vision.capture.pictures import load_picture
    from vision.reading.drawing import save_explanation
    from vision.reading.reader import Reader

    reader = Reader(load_dice(dice))
    backdrop = load_picture(empty) if empty else None
    failed = False
    # On a terminal the lines themselves show the progress.
    for file in _with_progress(files, len(files), len(files) > 1 and not sys.stdout.isatty()):
        try:
            for reading, frame, seconds in _readings(Path(file), dice, reader, backdrop):
                click.echo(_line(file, reading, seconds, as_json))
                if draw:
                    path = _unused(draw, Path(file).stem, reading)
                    save_explanation(reader.inspect(frame.image, backdrop), path)
        except VisionError as error:
            named = str(error) if str(Path(file)) in str(error) else f"{file}: {error}"
            click.echo(f"Error: {named}", err=True)
            failed = True
    sys.exit(int(failed))


@click.command()
@click.argument("film", type=Path)
@click.option("--players", required=True, metavar="Ann,Bo,Cy", help="Each to the left of the last.")
@order_options
@_dice_option
@json_flag
def score(
    film: Path, players: str, first: str | None, turns: str, dice: str, as_json: bool
) -> None:
    """Score a filmed game of Classic."""
    from pi_table.controller.scoring import score_frames

    names = [player.name for player in parse_players(players)]
    settings = replace(settings_with_warnings(), dice=dice)
    setup = with_order(rules.new_setup(names, pips="".join(map(str, settings.pips))), first, turns)
    match, times, lost, queries = score_frames(_frames(film, show_progress=True), setup, settings)
    # The screen shows faces as they lie. A result has them sorted, as `read` does.
    rolls = [replace(each, roll=Roll(tuple(sorted(each.faces)))) for each in match.rolls]
    result = Result(rolls, match.state, times)
    passed_over = [{"at": round(each.at, 3), "reason": each.reason} for each in lost]
    out_of_turn = [
        {"at": round(at, 3), "expected": q.expected, "seen": q.seen} for at, q in queries
    ]
    for at, query in queries:
        place = f"{click.format_filename(film)} at {at:.1f} s"
        warn(f"{place}: the turn was {query.expected}'s, but {query.seen} may have thrown.")
    for each in lost:
        _warn_of_loss(film, each.at, each.reason)
    if not rolls and not lost:
        _warn_of_no_throw(film)
    click.echo(
        result.as_json(passed_over=passed_over, out_of_turn=out_of_turn)
        if as_json
        else result.as_text()
    )


def _warn_of_loss(path: Path, at: float, reason: str) -> None:
    warn(f"{click.format_filename(path)} at {at:.1f} s: {why_passed_over(reason)}")


def _warn_of_no_throw(path: Path) -> None:
    warn(f"{click.format_filename(path)}: no throw was seen in this film.")


def _readings(
    path: Path, dice: str, reader: Reader, empty: Image | None
) -> Iterator[tuple[Reading, Frame, float]]:
    """Each reading in the file, the picture that it came from, and the seconds that it took."""
    from vision.capture.pictures import is_picture, load_picture
    from vision.frames import Frame

    if not is_picture(path):
        yield from _throws(path, dice)
        return
    image = load_picture(path)
    started = time.perf_counter()
    yield reader.read(image, empty), Frame(image, 0), time.perf_counter() - started


def _throws(film: Path, dice: str) -> Iterator[tuple[Throw, Frame, float]]:
    from pi_table.camera.pipeline import CameraPipeline

    settings = Settings(dice=dice, cup=load_settings()[0].cup)
    pipeline = CameraPipeline(settings, previews=False)
    pipeline.handle(Watch(None, 0, dice, settings))
    saw_dice = False
    for frame in _frames(film, show_progress=not sys.stdout.isatty()):
        started, flaw = time.perf_counter(), pipeline.status.flaw
        reports = pipeline.process(frame)
        seconds = time.perf_counter() - started
        if pipeline.status.flaw and not flaw:
            _warn_of_loss(film, pipeline.status.at, pipeline.status.flaw)
        for throw in (each.throw for each in reports if isinstance(each, ThrowSeen) and each.faces):
            saw_dice = True
            if throw.verdict is not Verdict.SURE:
                _warn_of_loss(film, throw.at, throw.verdict)
            if throw.verdict is not Verdict.UNSEEN:
                yield throw, frame, seconds
    if not saw_dice:
        _warn_of_no_throw(film)


def _frames(path: Path, show_progress: bool) -> Iterator[Frame]:
    from vision.capture.film import Film

    with Film(path) as film:
        yield from _with_progress(film, film.frame_count, show_progress)


def _with_progress(items: Iterable[Item], count: int, wanted: bool) -> Iterator[Item]:
    if wanted and count and sys.stderr.isatty():
        with click.progressbar(items, count, file=sys.stderr) as bar:
            yield from bar
    else:
        yield from items


def _line(file: str, reading: Reading, seconds: float, as_json: bool) -> str:
    at = {"at": round(reading.at, 3)} if isinstance(reading, Throw) else {}
    if as_json:
        fields = {"faces": reading.faces, "sure": reading.sure, "ms": round(1000 * seconds, 1)}
        return json.dumps({"file": file, **fields, **at})
    dice = sorted(reading.dice, key=lambda die: die.face)
    faces = " ".join(f"{die.face}? ({die.doubt})" if die.doubt else die.face for die in dice)
    place = f"{file} at {at['at']:.1f} s" if at else file
    return f"{click.format_filename(place)}: {faces or 'no dice'}"


def _unused(folder: Path, stem: str, reading: Reading) -> Path:
    """A name that replaces nothing, least of all the picture that was read."""
    name = f"{stem}-{reading.at:06.2f}s" if isinstance(reading, Throw) else f"{stem}-read"
    path, number = folder / f"{name}.png", 1
    while path.exists():
        number += 1
        path = folder / f"{name}-{number}.png"
    return path
