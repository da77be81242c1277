"""Plays simulated throws, of every habit and on random tables, through the camera's pipeline.

A throw is *scored* if its faces, and nothing else, become a roll; *asked* if the kiosk shows a
question or a flaw instead; and *lost* if it says nothing. Any other roll is *false*. A throw is
*hidden* if no frame shows any of its dice tumbling, so that asking is the right answer.
Dice are *camouflaged* if they have the cloth's colour.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import click
import cv2

from pi_table.camera import messages as m
from pi_table.camera.pipeline import CameraPipeline
from pi_table.settings import Settings
from tools.simulator.bodies import contrast
from tools.simulator.films import DoubledFrame, FilmCamera, FilmFrame, close_up, random_film
from tools.simulator.habits.turns import Turn
from vision.frames import Frame
from vision.results import Arrival, Throw, Verdict

TURNS = 4  # in each film
DIE_WIDTH = 36  # pixels
IN_SIGHT = 0.7  # share of a tumbling die
EARLIEST = 1.0  # seconds before the last creep, from which a roll is of dice at rest
SAME_COLOUR = 0.05  # contrast, of at most 1
OUTCOMES = "scored", "asked", "lost", "false"


@dataclass
class Result:
    turn: Turn
    is_camouflaged: bool = False
    is_hidden: bool = True
    said: list[Throw] = field(default_factory=list)
    had_flaw: bool = False

    @property
    def rolls(self) -> list[Throw]:
        return [throw for throw in self.said if throw.verdict is Verdict.SURE]

    @property
    def outcome(self) -> str:
        earliest = self.turn.rested_at - EARLIEST
        if self.rolls:
            is_right = [(each.faces, each.at > earliest) for each in self.rolls] == [
                (self.turn.faces, True)
            ]
            return "scored" if is_right else "false"
        is_asked = any(throw.dice and throw.at > earliest for throw in self.said)
        # A leaning die may creep on, while the question about it stays on the screen.
        last = self.said[-1] if self.said else None
        is_still_asking = last and last.dice and last.at > self.turn.thrown_at
        return "asked" if is_asked or is_still_asking or self.had_flaw else "lost"


def shows_a_tumble(frame: FilmFrame, turn: Turn) -> bool:
    return turn.thrown_at < frame.at <= turn.rested_at and any(
        die.is_tumbling and die.visible > IN_SIGHT and die.state.arrival is Arrival.THROWN
        for die in frame.dice.values()
    )


def judge(
    pipeline: CameraPipeline, frames: Iterable[Frame], results: Sequence[Result], dice: str
) -> None:
    """The next player is expected once there is a roll, or else once that player has begun."""
    settings, current = Settings(dice=dice), 0

    def expect(number: int) -> None:
        count = len(results[min(number, len(results) - 1)].turn.dice)
        pipeline.handle(m.Dismiss())
        pipeline.handle(m.Watch(count, 0, dice, settings))

    expect(0)
    for frame in frames:
        if current + 1 < len(results) and frame.at > results[current + 1].turn.began + 0.35:
            current += 1
            expect(current)
        for report in pipeline.process(frame):
            if isinstance(report, m.ThrowSeen):
                results[current].said.append(report.throw)
                if report.throw.verdict is Verdict.SURE:
                    expect(current + 1)
        results[current].had_flaw |= pipeline.status.flaw is not None


def play(seed: int) -> list[Result]:
    film, turns = random_film(seed, TURNS, close_up(DIE_WIDTH / 2))
    film.wait(1)  # or the last throw would be lost whenever its hand is waited for
    cloth = film.table.cloth.mean(axis=(0, 1))
    faintest = min(contrast(die["colours"][0], cloth) for die in film.table.dice)
    results = [Result(turn, faintest < SAME_COLOUR) for turn in turns]

    def frames() -> Iterator[Frame]:
        camera = FilmCamera(film)
        for frame in camera.frames():
            for result in results:
                result.is_hidden &= not shows_a_tumble(frame, result.turn)
            yield DoubledFrame(camera, frame)

    dice = film.table.make.dice_set
    judge(CameraPipeline(Settings(dice=dice), previews=False), frames(), results, dice)
    return results


def report(results: Sequence[Result]) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for each in results:
        kind = "Hidden" if each.is_hidden else "In sight"
        habits = () if each.is_hidden else each.turn.habits
        for name in f"{kind}, {'camouflaged' if each.is_camouflaged else 'plain'}", *habits:
            tallies[name][each.outcome] += 1
    for name, tally in sorted(tallies.items()):
        print(f"{name:22}", *(f"{tally[outcome]:5} {outcome}" for outcome in OUTCOMES))
    delays = [r.rolls[0].at - r.turn.rested_at for r in results if r.outcome == "scored"]
    median, *_, most = statistics.quantiles(delays, n=10)[4:]
    rolls = [(r.rolls[0].direction, r.turn.side) for r in results if r.outcome == "scored"]
    errors = [abs((seen - side + 180) % 360 - 180) for seen, side in rolls if seen is not None]
    usual, *_, worst = statistics.quantiles(errors, n=10)[4:]
    print(
        f"A direction for {len(errors) / len(rolls):.0%} of rolls:",
        f"{usual:.0f}° out at the median, and 90% within {worst:.0f}°",
    )
    print(f"Scored {median:.2f} s after visible rest at the median, and 90% within {most:.2f} s")


@click.command(help=__doc__)
@click.option("--seed", default=1_000_000, show_default=True, help="Of the first film.")
@click.option("--films", default=600, show_default=True)
def main(seed: int, films: int) -> None:
    cv2.setNumThreads(1)
    results = []
    for number in range(seed, seed + films):
        for result in play(number):
            results.append(result)
            if result.outcome in ("lost", "false"):
                print(f"{result.outcome}: seed {number}, {result.turn}", flush=True)
    report(results)


if __name__ == "__main__":
    main()
