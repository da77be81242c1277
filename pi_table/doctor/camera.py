"""Checks a real frame from the camera, and how fast this machine reads dice."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from pi_table.camera.messages import Deadline
from pi_table.camera.process import open_camera
from pi_table.dice_sets import load_dice
from pi_table.doctor.finding import Finding, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.paths import bundled
from pi_table.settings import Settings
from vision.errors import VisionError
from vision.frames import Image
from vision.quality import Flaw, is_black, judge_view
from vision.reader import Reader
from vision.sources.film import Film

WARM_UP_FRAMES = 20  # a webcam's exposure needs them
DICE_AT_REST = 3.0  # seconds into the demo's film
SLOWEST_READING_MS = 1500  # beyond this, guests pick the dice up before they are scored


def take_picture(settings: Settings) -> tuple[str, Image]:
    name, source = open_camera(settings)
    with closing(source):
        *_, frame = islice(source, WARM_UP_FRAMES)
    return name, frame.image


def check_camera(
    settings: Settings,
    take: Callable[[Settings], tuple[str, Image]] = take_picture,
    patience: float = Deadline.OPENING,
) -> Iterator[Finding]:
    if settings.camera == "none":
        yield unchecked('Switched off by camera = "none".')
        return
    try:
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # a hung driver can be killed
            name, image = pool.apply_async(take, (settings,)).get(patience)
    except multiprocessing.TimeoutError:
        yield bad("The camera does not answer. Check its cable, then restart the machine.")
    except VisionError as error:
        yield bad(f'{error} Check the cable, or set camera = "none" to play without one.')
    else:
        yield good(f"{name}.")
        yield from check_picture(image, name, settings)


def check_picture(image: Image, camera: str, settings: Settings) -> Iterator[Finding]:
    if is_black(image):
        yield bad("The picture is black. Uncover the lens, or light the tray.")
        return
    region = settings.region_for(camera)
    try:
        reading = _reader(settings.dice).read(image, region=region)
    except (PiTableError, VisionError) as error:
        yield bad(f"{error} The setting is dice.")
        return
    view = judge_view(image, region, reading.dice)

    def judged(figure: str, *flaws: Flaw) -> Finding:
        advice = [flaw.value for flaw in flaws if flaw in view.flaws]
        return bad(" ".join([figure, *advice])) if advice else good(figure)

    yield judged(f"Brightness is {view.brightness:.0f} of 255.", Flaw.DARK, Flaw.BURNT)
    if view.blur is not None:
        yield judged(f"Focus: edges are {view.blur:.1f} pixels wide.", Flaw.BLURRED)
    if view.face_size is None:
        yield unchecked("No dice in view. Put three in the tray to check their size and focus.")
        return
    yield judged(f"Dice are {view.face_size:.0f} pixels wide; 40 to 100 is best.", Flaw.SMALL_DICE)
    faces = f"It reads {' '.join(reading.faces)} as {settings.dice} dice"
    if reading.sure:
        yield good(f"{faces}.")
    else:
        yield bad(f"{faces}, but is unsure. Lay them flat, choose the right set, or teach them.")


def check_speed(clock: Callable[[], float] = time.perf_counter) -> Iterator[Finding]:
    with Film(bundled("assets", "demo", "game.mp4")) as film:
        image = next(frame.image for frame in film if frame.at >= DICE_AT_REST)
    reader = _reader("lcr")
    seconds = []
    for _ in range(3):
        started = clock()
        reading = reader.read(image)
        seconds.append(clock() - started)
    ms = 1000 * statistics.median(seconds)
    text = f"Reading {len(reading.dice)} dice takes {ms:.0f} ms."
    if ms > SLOWEST_READING_MS:
        yield bad(f"{text} Use a Pi 4 or 5, with cooling and its official power supply.")
    else:
        yield good(text)


def _reader(dice: str) -> Reader:
    return Reader(load_dice(dice))
