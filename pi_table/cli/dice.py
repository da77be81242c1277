"""The commands for dice sets: teach, list, rename, delete and forget."""

from dataclasses import replace
from pathlib import Path

import click

from pi_table import dice_sets
from pi_table.cli.common import empty_option, warn
from pi_table.cli.results import columns
from pi_table.dice_sets import learn_dice_set, path_for_taught_set
from pi_table.errors import PiTableError
from pi_table.settings import Settings
from pi_table.settings.file import load_settings, save_settings
from vision.results import FACES


@click.group(invoke_without_command=True)
@click.pass_context
def dice(context: click.Context) -> None:
    """List the dice sets, or rename, delete or reset one."""
    if context.invoked_subcommand is None:
        rows = [
            [each.name, "taught" if each.is_taught else "built in", "learning" * each.has_learnt]
            for each in dice_sets.known_sets()
        ]
        click.echo(columns(rows))


@dice.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a taught set another name."""
    dice_sets.rename_dice_set(name, new_name)
    click.echo(f"Renamed {name} to {new_name}.")
    _use_instead(name, new_name)


@dice.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete a taught set."""
    dice_sets.delete_dice_set(name)
    click.echo(f"Deleted {name}.")
    _use_instead(name, Settings.dice)


@dice.command()
@click.argument("name")
def forget(name: str) -> None:
    """Forget what a set has learnt in play."""
    dice_sets.forget_examples(name)
    click.echo(f"{name} has forgotten what it learnt in play.")


def _use_instead(old: str, new: str) -> None:
    if (settings := load_settings()[0]).dice == old.strip().lower():
        save_settings(settings, replace(settings, dice=new))
        click.echo(f"The kiosk will read {new} when it next starts.")


_FACE_OF_NAME = {face.lower(): face for face in FACES} | {"star": "C"}
# People convert a phone's pictures to these, and leave the originals in the folder.
_PREFERRED = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}


@click.command()
@click.argument("name")
@click.argument("folder", type=Path)
@empty_option
def teach(name: str, folder: Path, empty: Path | None) -> None:
    """Learn a dice set. In FOLDER/L.jpg every die shows L, and so on."""
    from vision.capture.pictures import load_picture

    path = path_for_taught_set(name)
    files = [file for file in _files_in(folder) if not empty or file.resolve() != empty.resolve()]
    pictures = {face: load_picture(file) for face, file in _pictures_of_faces(files).items()}
    if len(pictures) < 2:
        raise PiTableError(f"{folder} needs one picture for each face, such as L.jpg and dot.jpg.")
    kept = learn_dice_set(path, pictures, load_picture(empty) if empty else None)
    click.echo(f"Learnt {', '.join(pictures)}. Use these dice with --dice {path.stem}")
    if kept:
        click.echo(f"The set that had this name is kept as {kept.stem}, in {kept}")


def _files_in(folder: Path) -> list[Path]:
    try:
        files = [file for file in folder.iterdir() if not file.name.startswith(".")]
    except OSError as error:
        raise PiTableError(f"Cannot open the folder {folder}: {error.strerror}.") from None
    return sorted(files, key=lambda file: (file.suffix.lower() not in _PREFERRED, file))


def _pictures_of_faces(files: list[Path]) -> dict[str, Path]:
    from vision.capture.pictures import KINDS, is_picture

    found: dict[str, Path] = {}
    for file in files:
        stem = file.stem.strip().lower()
        face, shown = _FACE_OF_NAME.get(stem), click.format_filename(file)
        if not is_picture(file):
            warn(f"{shown} is skipped: it is not a {KINDS} picture.")
        elif stem == "empty":
            warn(f"{shown} is skipped. To use it, give it as --empty.")
        elif face and face not in found:
            found[face] = file
        else:
            fault = (
                f"shows the same face as {found[face].name}. Keep one."
                if face
                else f"is not named after a face: {', '.join(FACES)}."
            )
            if file.suffix.lower() in _PREFERRED:
                raise PiTableError(f"{shown} {fault}")
            warn(f"{shown} is skipped: it {fault}")
    return found
