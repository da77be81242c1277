"""Scores a film with the kiosk's own controller and camera code, on the film's clock."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pi_table.camera.messages import CameraState
from pi_table.camera.recorded import RecordedCamera
from pi_table.controller.controller import Controller
from pi_table.controller.snapshot import Snapshot
from pi_table.dice_sets import find_dice_set
from pi_table.errors import PiTableError
from pi_table.game.state import Setup
from pi_table.settings import Settings
from pi_table.table.commands import PassOver, ScoreRoll, UpdateTurn
from pi_table.table.match import Match
from pi_table.table.state import PendingTurn
from pi_table.table.table import Table
from pi_table.ui.page import Action, TurnQuery
from vision.frames import Frame


class FilmScore(NamedTuple):
    match: Match
    times: list[float]  # the second at which each roll was scored
    lost: list[PassOver]
    turn_queries: list[tuple[float, TurnQuery]]  # each with the second of its throw


def score_frames(frames: Iterable[Frame], setup: Setup, settings: Settings) -> FilmScore:
    """A game in which every player throws real dice."""
    find_dice_set(settings.dice)
    # The film's tray is not the host's, and commands speak English.
    settings = replace(settings, region=Settings.region, language=Settings.language)
    table = Table()
    table.start(setup)
    camera = RecordedCamera(frames, settings, previews=False)
    controller = Controller(
        table, camera, settings, skips_set_up=True, plays_one_game=True, clock=camera.next_time
    )
    log = _GameLog()
    controller.subscribers.append(log.follow)
    while not camera.has_ended:
        controller.tick()
        status = controller.state.camera
        if status.state is CameraState.FAILED and not status.flaw:
            raise PiTableError(status.why)  # the kiosk would play on by button, but nobody is here
    controller.act(Action(commands=(UpdateTurn(PendingTurn()),)))  # a last question goes unanswered
    controller.tick()
    lost = sorted(log.lost, key=lambda each: each.at)
    # A question about dice that were still coming in answers itself.
    unanswered = {each.at for each in lost}
    queries = [(at, q) for at, q in log.queries if at in unanswered or not q.is_about_waiting_throw]
    return FilmScore(controller.state.match, log.times, lost, queries)


class _GameLog:
    def __init__(self) -> None:
        self.times: list[float] = []
        self.lost: list[PassOver] = []
        self.queries: list[tuple[float, TurnQuery]] = []
        self._asking: object = None

    def follow(self, snapshot: Snapshot) -> None:
        for each in snapshot.notifications:
            if isinstance(each, PassOver):
                self.lost.append(each)
            elif isinstance(each, ScoreRoll) and each.seen:
                self.times.append(each.seen.throw.at)
        query, waiting = snapshot.page.turn_query, snapshot.state.pending.seen
        if query and (query, waiting) != self._asking:
            self.queries.append((waiting.throw.at if waiting else self.times[-1], query))
        self._asking = query, waiting
