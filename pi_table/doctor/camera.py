"""Checks a real frame from the camera, and how fast this machine reads dice."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from pi_table.camera.loop import open_camera
from pi_table.camera.messages import Deadline
from pi_table.dice_sets import load_dice
from pi_table.doctor.diagnosis import Diagnosis, bad, good, unchecked
from pi_table.errors import PiTableError
from pi_table.i18n.rolls import flaw_advice
from pi_table.paths import bundled
from pi_table.settings import Settings
from vision.capture.exposure import CameraAdjuster
from vision.capture.film import Film
from vision.capture.quality import is_black, judge_view
from vision.errors import VisionError
from vision.frames import Image
from vision.reading.reader import Reader
from vision.results import Flaw
from vision.throws.throw_detector import ThrowDetector
from vision.throws.tray_reader import TrayReader

WARM_UP_FRAMES = 20  # a webcam's exposure needs them
SHORTEST_LOOK_SECONDS, LONGEST_LOOK_SECONDS = 2.5, 12.0
ADJUSTING_SECONDS = 4.0  # in which exposure and focus become what they would be in play
DICE_AT_REST = 3.0  # seconds into the demo's film
SLOWEST_READING_MS = 1500  # beyond this, guests pick the dice up before they are scored


class Look(NamedTuple):
    camera: str
    image: Image
    flaw: Flaw | None = None  # as the kiosk would say in play


def take_look(settings: Settings) -> Look:
    """Watches until the tray is at rest, since flicker and shaking show in no single picture."""
    name, source, controls = open_camera(settings)
    region, adjuster = settings.region_for(name), CameraAdjuster(controls) if controls else None
    detector = ThrowDetector(TrayReader(_reader(Settings.dice)), region)
    with closing(source):
        frames = iter(source)
        *_, frame = islice(frames, WARM_UP_FRAMES)
        began = frame.at
        for frame in frames:
            detector.see(frame)
            if adjuster:
                adjuster.see(frame, region, detector, aiming=False)
                if frame.at - began < ADJUSTING_SECONDS:
                    continue
            if detector.flaw or (frame.at - began >= SHORTEST_LOOK_SECONDS and not detector.busy):
                break
            if frame.at - began >= LONGEST_LOOK_SECONDS:
                return Look(name, frame.image, Flaw.RESTLESS)
    return Look(name, frame.image, detector.flaw)


def check_camera(
    settings: Settings,
    take: Callable[[Settings], Look] = take_look,
    patience: float = Deadline.OPENING,
) -> Iterator[Diagnosis]:
    if settings.camera == "none":
        yield unchecked('Switched off by camera = "none".')
        return
    try:
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # a hung driver can be killed
            name, image, flaw = pool.apply_async(take, (settings,)).get(patience)
    except multiprocessing.TimeoutError:
        yield bad("The camera does not answer. Check its cable, then restart the machine.")
    except VisionError as error:
        yield bad(f'{error} Check the cable, or set camera = "none" to play without one.')
    else:
        yield good(f"{name}.")
        yield from check_picture(image, name, settings, flaw)


def check_picture(
    image: Image, camera: str, settings: Settings, in_play: Flaw | None = None
) -> Iterator[Diagnosis]:
    if is_black(image):
        yield bad("The picture is black. Uncover the lens, or light the tray.")
        return
    region = settings.region_for(camera)
    try:
        reading = _reader(settings.dice).read(image, region=region)
    except (PiTableError, VisionError) as error:
        yield bad(f"{error} The setting is dice.")
        return
    view = judge_view(image, region, [die.size for die in reading.dice])

    def judged(figure: str, *flaws: Flaw) -> Diagnosis:
        advice = [flaw_advice(flaw) for flaw in flaws if flaw in view.flaws]
        return bad(" ".join([figure, *advice])) if advice else good(figure)

    if in_play and in_play not in view.flaws:
        yield bad(flaw_advice(in_play))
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


def check_speed(clock: Callable[[], float] = time.perf_counter) -> Iterator[Diagnosis]:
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
