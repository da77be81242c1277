"""Scores a film with the kiosk's own controller and camera code, on the film's clock."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pi_table.camera.messages import CameraState
from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.controller import Controller
from pi_table.controller.snapshot import Notification
from pi_table.dice_sets import find_dice_set
from pi_table.errors import PiTableError
from pi_table.game import rules
from pi_table.settings import Settings
from pi_table.table.commands import PassOver, ScoreRoll, UpdateTurn
from pi_table.table.match import Match
from pi_table.table.state import PendingTurn
from pi_table.table.table import Table
from pi_table.ui.page import Action
from vision.frames import Frame


class FilmScore(NamedTuple):
    match: Match
    times: list[float]  # the second at which each roll was scored
    lost: list[PassOver]


def score_frames(frames: Iterable[Frame], names: Iterable[str], settings: Settings) -> FilmScore:
    """A game of Classic, in which every player throws real dice."""
    find_dice_set(settings.dice)
    # The film's tray is not the host's, and commands speak English.
    settings = replace(settings, region=Settings.region, language=Settings.language)
    table = Table()
    table.start(rules.new_setup(names, pips="".join(map(str, settings.pips))))
    camera = RecordedCamera(frames, settings, previews=False)
    controller = Controller(table, camera, settings, skips_set_up=True, clock=camera.next_time)
    news: list[Notification] = []
    controller.subscribers.append(lambda snapshot: news.extend(snapshot.notifications))
    while not camera.has_ended:
        controller.tick()
        status = controller.state.camera
        if status.state is CameraState.FAILED and not status.flaw:
            raise PiTableError(status.why)  # the kiosk would play on by button, but nobody is here
    controller.act(Action(commands=(UpdateTurn(PendingTurn()),)))  # a last question goes unanswered
    controller.tick()
    lost = sorted((each for each in news if isinstance(each, PassOver)), key=lambda each: each.at)
    times = [each.seen.throw.at for each in news if isinstance(each, ScoreRoll) and each.seen]
    return FilmScore(controller.state.match, times, lost)
