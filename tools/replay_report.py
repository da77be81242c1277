"""Plays a problem report's clips through the camera code, with the owner's dice.

python -m tools.replay_report FILE                              exits with 1 if any clip fails
python -m tools.replay_report FILE --clip 3 --add-test NAME     saves tests/reports/NAME.zip
"""

import os
import re
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click
import msgspec

from pi_table.camera.clip_store import Clip
from pi_table.camera.labels import Label, Outcome
from pi_table.camera.messages import CameraState, ThrowSeen, Watch
from pi_table.camera.pipeline import CameraPipeline
from pi_table.errors import PiTableError
from pi_table.maintenance.report import FORMAT, MANIFEST, Manifest
from pi_table.settings import Settings
from vision.capture.film import Film
from vision.errors import VisionError
from vision.results import Verdict

TESTS = Path(__file__).parents[1] / "tests" / "reports"
MOST_BYTES = 100_000_000  # packed or unpacked; a kiosk writes less than a third of this
_NEEDED = re.compile(r"clips/[0-9a-f]{1,32}\.mp4|(dice|learnt)/[\w-]{1,64}\.json", re.ASCII)
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError


class _Version(msgspec.Struct):
    format: int


@contextmanager
def opened(path: Path) -> Iterator[tuple[Manifest, Path]]:
    """Unpacks it into a folder that serves as the kiosk's meanwhile. Raises PiTableError."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, PI_TABLE_HOME=home):
        try:
            manifest = _unpack(path, Path(home))
        except (*_ZIP_ERRORS, msgspec.DecodeError) as error:
            raise PiTableError(f"{path} is damaged or incomplete: {error}.") from None
        except OSError as error:
            raise PiTableError(f"{path} cannot be opened: {error.strerror}.") from None
        yield manifest, Path(home)


def _unpack(path: Path, home: Path) -> Manifest:
    foreign = PiTableError(f"{path} is not a pi-table report.")
    too_large = PiTableError(f"{path} is too large to be a pi-table report.")
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    if not (path.is_file() and path.read_bytes().startswith(b"PK")):
        raise foreign
    with zipfile.ZipFile(path) as file:
        # Safari unpacks a download, and zipping it again puts all its files into one folder.
        tops = [e.removesuffix(MANIFEST) for e in file.namelist() if e.split("/")[-1] == MANIFEST]
        if len(tops) != 1 or any(e.compress_type > zipfile.ZIP_DEFLATED for e in file.infolist()):
            raise foreign
        if sum(each.file_size for each in file.infolist()) > MOST_BYTES:
            raise too_large
        content = file.read(tops[0] + MANIFEST)
        if msgspec.json.decode(content, type=_Version).format > FORMAT:
            raise PiTableError(f"{path} is from a newer pi-table. Update this checkout.")
        manifest = msgspec.json.decode(content, type=Manifest)
        names = {name.removeprefix(tops[0]) for name in file.namelist()}
        for name in filter(_NEEDED.fullmatch, names | {f"clips/{e.file}" for e in manifest.clips}):
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).write_bytes(file.read(tops[0] + name))
    return manifest


def replay(clip: Clip, home: Path) -> Label:
    """The clip's label, with what the camera makes of it today."""
    label = clip.label
    settings = Settings(dice=label.dice_set, cup=label.cup)
    pipeline = CameraPipeline(settings, previews=False)
    pipeline.handle(Watch(label.wanted, 0, label.dice_set, settings))
    with Film(home / "clips" / clip.file) as film:
        reports = [report for frame in film for report in pipeline.process(frame)]
    if pipeline.status.state is CameraState.FAILED and not pipeline.status.flaw:
        raise PiTableError(pipeline.status.why)
    throws = [each.throw for each in reports if isinstance(each, ThrowSeen) and each.faces]
    labels = [replace(label, read=each.faces, verdict=each.verdict) for each in throws]
    sure = [each for each in labels if each.verdict is Verdict.SURE]
    if sure[1:]:  # a second roll is a false one
        return replace(sure[1], thrown=())
    missed = replace(label, read=(), verdict=None)
    return sure[0] if sure else max(reversed(labels), key=lambda e: len(e.read), default=missed)


def passes(then: Label, now: Label) -> bool:
    """A question is right for a die that leant, or for dice that nobody threw."""
    may_ask = then.verdict is Verdict.COCKED or then.thrown == ()
    return now.outcome is Outcome.RIGHT or (may_ask and now.outcome is Outcome.ASKED)


def add_test(target: Path, manifest: Manifest, home: Path) -> None:
    """Only the clips and the dice go in, and nothing about the owner's machine."""
    clips = [replace(each, label=replace(each.label, camera="")) for each in manifest.clips]
    if not clips:
        raise PiTableError("No clip with a right answer was chosen, so there is nothing to test.")
    if target.exists():
        raise PiTableError(f"{target} is there already. Choose another name.")
    paths = [home / "clips" / each.file for each in clips]
    paths += sorted({path for each in clips for path in home.glob(f"*/{each.label.dice_set}.json")})
    with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED) as file:
        kept = replace(manifest, system="", check=[], clips=clips)
        file.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(kept)))
        for path in paths:
            file.write(path, path.relative_to(home))


def _faces(faces: tuple[str, ...] | None) -> str:
    return "unknown" if faces is None else " ".join(sorted(faces)) or "nothing"


def _reading(label: Label) -> str:
    return f"{_faces(label.read)} ({label.verdict})" if label.verdict else "nothing"


def _replay_all(file: Path, numbers: tuple[int, ...], test: str | None) -> bool:
    if test is not None and not re.fullmatch(r"[\w-]+", test):
        raise PiTableError("A test's name has only letters, digits, '-' and '_'.")
    with opened(file) as (manifest, home):
        clips, all_pass = dict(enumerate(manifest.clips, 1)), True
        if unknown := set(numbers) - clips.keys():
            raise PiTableError(f"There is no clip {min(unknown)} among these {len(clips)}.")
        click.echo(f"pi-table {manifest.release} on {manifest.system}. Clips: {len(clips)}.")
        if counts := Counter(each.outcome for each in manifest.check):
            click.echo(f"Camera check: {', '.join(f'{n} {e}' for e, n in counts.most_common())}.")
        chosen = {number: clips[number] for number in numbers or clips}
        for number, clip in chosen.items():
            then, now = clip.label, replay(clip, home)
            mark = "--" if then.thrown is None else "ok" if passes(then, now) else "FAIL"
            all_pass &= mark != "FAIL"
            click.echo(
                f"{number:>2} {mark:<4} {clip.file}  thrown: {_faces(then.thrown)}; "
                f"then: {_reading(then)}; now: {_reading(now)}"
            )
        if test:
            answered = [each for each in chosen.values() if each.label.thrown is not None]
            add_test(target := TESTS / f"{test}.zip", replace(manifest, clips=answered), home)
            click.echo(f"Saved {target}. Run: pytest tests/reports -k {test}")
    return all_pass


@click.command(help=__doc__)
@click.argument("file", type=Path)
@click.option("--clip", "numbers", type=int, multiple=True, metavar="N", help="Only this clip.")
@click.option("--add-test", "test", metavar="NAME", help="Keep the clips as a test.")
def main(file: Path, numbers: tuple[int, ...], test: str | None) -> None:
    try:
        sys.exit(not _replay_all(file, numbers, test))
    except (PiTableError, VisionError) as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
