"""Draws every view of a phone, by playing an evening in Chromium against the real kiosk.

python -m tools.phone_screenshots FOLDER [--docs]
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import PIL.Image
from playwright.sync_api import Browser, Page

from tests.drivers.browser import chromium, join, press, scan
from tests.drivers.process import KioskProcess

IN_THE_DOCS = ("join", "your-turn", "seats", "camera-question")


def evening(browser: Browser, kiosk: KioskProcess) -> Iterator[tuple[str, Page]]:
    ann, bo, cy = (scan(browser, kiosk.link, scale=2) for _ in range(3))
    join(ann, "Ann", "Coral", "🦊")
    yield "lobby", ann
    join(bo, "Bo", "Sky")
    cy.get_by_label("Your name").fill("Zoë")
    cy.get_by_role("radio", name="Violet").tap()
    yield "join", cy
    join(cy, "Zoë", place="Ann 🦊 is on my right")
    press(ann, "I am the host")
    ann.locator(".approval").wait_for()
    yield "approval", ann
    kiosk.say_yes()
    press(ann, "Seats")
    for name in "Dee", "Maximiliana von Hohenzollern":
        ann.get_by_label("Add a player").fill(name)
        press(ann, "Add")
    yield "seats", ann
    ann.get_by_label("Change Maximiliana").tap()
    yield "one-seat", ann
    press(ann, "Take this seat away")
    yield "claim", scan(browser, kiosk.link, scale=2)
    press(ann, "Settings")
    ann.get_by_text("The game", exact=True).tap()
    yield "settings", ann
    press(ann, "Menu")
    yield "menu", ann
    press(ann, "More", "Dice and camera", "Aim the camera")
    yield "aim", ann
    press(ann, "Back", "Back", "Back", "Game and stakes", "Stake", "$1 a chip")
    yield "options", ann
    press(ann, "Start the game")
    yield "cash-or-later", ann
    press(ann, "Settle later")
    yield "who-starts", ann
    press(ann, "Ann")
    yield "first-turn", ann
    kiosk.order("throw", "cocked")
    yield "camera-question", ann
    press(ann, "Count it")
    yield "your-turn", cy
    yield "waiting", bo
    press(ann, "Menu", "Fix the score")
    yield "fix-the-score", ann
    press(ann, "Change a die")
    yield "correct", ann
    press(
        ann,
        "Back",
        "Back to the table",
        "Menu",
        "End this game",
        "Yes, end it",
        "Menu",
        "Game and stakes",
        "Game",
    )
    press(ann, "Commitment", "Start the game", "Ann")
    yield "bets", ann
    press(ann, "Menu", "End this game", "Yes, end it", "Menu", "Game and stakes", "Game")
    press(ann, "Wild", "Start the game", "Ann")
    ann.get_by_text("Your turn!").first.wait_for()
    kiosk.order("throw", "sure", "wild", "dot", "dot")
    yield "wild", ann
    press(ann, "Dee")
    for faces in "CCC", "CCC", "CC":
        ann.wait_for_timeout(500)
        kiosk.order("throw", "sure", *faces)
    yield "won", ann
    yield "owes", bo
    bo.context.set_offline(True)
    yield "offline", bo
    press(ann, "Menu", "Tonight", "Still owed")
    yield "still-owed", ann
    press(ann, "Back", "End the evening")
    yield "end-the-evening", ann
    press(ann, "Yes, end it")
    yield "ended", cy
    cy.reload()
    yield "old-link", cy


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--docs", is_flag=True, help="Only the picture for the README.")
def main(folder: Path, docs: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        Path(home, "config.toml").write_text('region_camera = "scripted"\n')
        shots = Path(home) if docs else folder
        with KioskProcess(Path(home)) as kiosk, chromium() as browser:
            for name, phone in evening(browser, kiosk):
                phone.wait_for_timeout(1800 if name == "your-turn" else 700)
                phone.screenshot(path=shots / f"phone-{name}.png")
                kiosk.order("screenshot", str(shots.absolute() / f"kiosk-{name}.png"))
        if docs:
            _side_by_side([shots / f"phone-{name}.png" for name in IN_THE_DOCS], folder)


def _side_by_side(files: list[Path], folder: Path) -> None:
    sheet = PIL.Image.new("RGB", (376 * len(files) + 16, 672), (60, 68, 86))
    for place, file in enumerate(files):
        sheet.paste(PIL.Image.open(file).reduce(2), (16 + 376 * place, 16))
    sheet.quantize(256, PIL.Image.Quantize.MAXCOVERAGE, kmeans=2).save(folder / "phones.png")


if __name__ == "__main__":
    main()
