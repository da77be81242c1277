"""Draws the table: the felt, the ring of seats, the middle, and whatever is in the air."""

import math
import random
from dataclasses import replace

import pygame
from pygame import Rect

from pi_table.display import layout, lettering, palette, pieces, plates, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import CREAM, FELT_TEXT, GOLD
from pi_table.display.playback import CONFETTI_SECONDS, FLIGHT_SECONDS, Flight, Playback
from pi_table.flow.scenes import LastRoll, Seat, Tabletop
from pi_table.game.effects import DRUNK, POT, Kind

_BLACK = (0, 0, 0)
_FULL_GLASS = 12  # swigs
_SCRAPS = 48  # of confetti
_CHEERING = (Kind.COMEBACK, Kind.LAST_TWO, Kind.LAST_HOLDER, Kind.SIP)


class TablePainter:
    """Paints one frame, `time` seconds into a playback."""

    def __init__(
        self, canvas: Canvas, stage: Rect, scene: Tabletop, playback: Playback, time: float
    ) -> None:
        self._canvas, self._stage, self._scene = canvas, stage, scene
        self._playback, self._time = playback, time
        self._won = scene.winner is not None and time >= (playback.won or 0)
        revealed = time >= (playback.landed if scene.winner is None else playback.settled)
        self._lit = scene.lit if revealed or scene.last is None else scene.last.roller
        self._next_up = scene.next_up if revealed else None

        self._in_view = layout.seats_in_view(len(scene.seats), self._lit or 0)
        ring = layout.ring(stage.size, max(1, len(self._in_view)), canvas.unit)
        self._plates = [plate.move(stage.topleft) for plate in ring.plates]
        self._size = ring.scale
        self._centre, self._zoom, self._room = stage.center, ring.zoom, ring.room
        self._middle = ring.middle
        self._pot, self._tray = self._at(*ring.middle.pot), self._at(*ring.middle.dice)

    def paint(self, reduced_motion: bool) -> None:
        self._felt()
        if self._scene.pot is None:
            self._title()
        else:
            self._game()
        for seat, place in zip(self._in_view, self._plates, strict=False):
            self._seat(seat, place)
        for flight in self._playback.flights:
            if flight.start <= self._time < flight.end:
                self._token(flight)
        self._moment()
        if self._playback.won is not None and not reduced_motion:
            self._confetti(self._time - self._playback.won)

    def _at(self, x: float, y: float, origin: tuple[int, int] | None = None) -> tuple[int, int]:
        """A point in the middle's own units, from the centre of the table or another point."""
        scale, (left, top) = self._zoom * self._canvas.unit, origin or self._centre
        return round(left + x * scale), round(top + y * scale)

    def _px(self, units: float) -> int:
        return self._canvas.px(units * self._zoom)

    def _felt(self) -> None:
        cloth = self._stage.inflate(-self._canvas.px(12), -self._canvas.px(12))
        felt = shapes.felt(cloth.size, round(min(cloth.size) * 0.34), self._canvas.px(15))
        self._canvas.put(felt, topleft=cloth.topleft)

    def _title(self) -> None:
        canvas, title, detail = self._canvas, self._scene.title, self._scene.about
        for place, face in enumerate("LCR"):
            canvas.put(
                pieces.tilted_die(face, self._px(54), 10 - 11 * place),
                center=self._at(66 * place - 66, -52 - 6 * (place == 1)),
            )
        canvas.text(
            title, 36 * self._zoom, CREAM, self._px(self._middle.size[0]), center=self._at(0, 10)
        )
        for row, line in enumerate(
            lettering.wrap(detail, self._px(18), self._px(self._middle.size[0]), most=3)
        ):
            canvas.text(line, 18 * self._zoom, FELT_TEXT, center=self._at(0, 48 + 22 * row))

    def _game(self) -> None:
        assert self._scene.pot is not None
        self._draw_pot(self._scene.pot - self._playback.still_to_come(POT, self._time))
        if self._scene.last:
            self._dice(self._scene.last)
        else:
            title = self._scene.title
            self._canvas.text(title, 30 * self._zoom, FELT_TEXT, self._px(190), center=self._tray)

    def _draw_pot(self, count: int) -> None:
        canvas, scene = self._canvas, self._scene
        well = palette.mix(palette.FELT, palette.FELT_SHADE, 0.7)
        canvas.put(shapes.disc(self._px(104), well), center=self._pot)
        canvas.put(
            shapes.ring(self._px(108), 0.02, palette.mix(GOLD, palette.FELT, 0.35)),
            center=self._pot,
        )
        if self._won and not count:
            canvas.put(pieces.crown(self._px(70)), center=self._pot)
            return
        if scene.tokens.look == "chips":
            canvas.put(pieces.pot(count, self._px(31)), center=self._at(0, -6, self._pot))
        else:
            fill = min(1.0, count / _FULL_GLASS)
            canvas.put(pieces.glass(fill, self._px(74)), center=self._at(0, -7, self._pot))
        worth = f" · {scene.pot_worth}" if scene.pot_worth and count == scene.pot else ""
        label = f"{scene.tokens.centre.capitalize()} {count}{worth}"
        canvas.tag(label, 19 * self._zoom, GOLD, self._px(124), center=self._at(0, 50, self._pot))

    def _dice(self, last: LastRoll) -> None:
        canvas, playback, faces = self._canvas, self._playback, last.roll.faces
        colour = palette.seat_colour(last.roll.colour)
        size = self._px(56)
        landed = self._time >= playback.landed
        if landed and not playback.moment(self._time):
            words = f"{last.roll.name} rolled"
            canvas.text(
                words,
                17 * self._zoom,
                palette.mix(colour, CREAM, 0.4),
                self._px(190),
                center=self._at(0, -43, self._tray),
            )
        flying = {each.die for each in playback.flights if each.start <= self._time < each.end}
        for die, face in enumerate(faces):
            centre = self._at(64 * (die - (len(faces) - 1) / 2), 0, self._tray)
            if not landed:
                self._tumbling(last, die, centre, size)
                continue
            halo = (GOLD, 255) if die in flying else (_BLACK, 110)
            canvas.put(
                shapes.glow((size, size), self._px(8), *halo),
                center=(centre[0], centre[1] + self._px(2)),
            )
            canvas.put(pieces.die(face, size), center=centre)
            if last.meanings and last.meanings[die] != "dot":
                badge = (centre[0], centre[1] + self._px(38))
                canvas.tag(last.meanings[die][0].upper(), 15 * self._zoom, CREAM, center=badge)
        if landed:
            lines = lettering.wrap(last.words, self._px(22), self._room, most=2, by_clauses=True)
            for row, line in enumerate(lines):
                y = self._middle.words + 25 * (row - (len(lines) - 1) / 2)
                canvas.text(line, 22 * self._zoom, CREAM, self._room, center=self._at(0, y))

    def _tumbling(self, last: LastRoll, die: int, rest: tuple[int, int], size: int) -> None:
        """From the roller's seat to the middle, turning over ever more slowly."""
        left = 1 - self._time / self._playback.landed
        start = self._place(last.roller)
        x, y = (end + (begin - end) * left**2.5 for begin, end in zip(start, rest, strict=True))
        turns = int(left**1.5 * 7)
        face = "LCR"[(turns + die) % 3] if turns % 3 else "dot" if turns else last.roll.faces[die]
        angle = left**2 * (420 + 130 * die) * (-1) ** die
        bounce = 1 + 0.3 * left * abs(math.sin(left * 9 + die))
        picture = pygame.transform.rotozoom(pieces.die(face, size), angle, bounce)
        self._canvas.put(picture, center=(round(x), round(y)))

    def _seat(self, seat: int | None, place: Rect) -> None:
        canvas, scene = self._canvas, self._scene
        if seat is None:
            far = [each for index, each in enumerate(scene.seats) if index not in self._in_view]
            held = scene.tokens.count(sum(each.count for each in far))
            canvas.put(plates.crowd(len(far), held, place.size), center=place.center)
            return
        moment = self._playback.moment(self._time)
        if seat == self._lit or (moment and moment.seat == seat):
            colour = CREAM if seat != self._lit else GOLD
            edge = canvas.px(4 * self._size)
            frame = place.inflate(2 * edge, 2 * edge)
            canvas.put(shapes.glow(frame.size, 3 * edge, colour, 190), center=place.center)
            canvas.put(
                shapes.card(frame.size, plates.radius(place.size) + edge, colour),
                center=place.center,
            )
        else:
            shadow = shapes.glow(place.size, canvas.px(7), _BLACK, 150)
            canvas.put(shadow, center=(place.centerx, place.centery + canvas.px(3)))
        canvas.put(
            plates.plate(self._seat_now(seat), scene.tokens, place.size), center=place.center
        )
        if self._won and seat == scene.winner:
            canvas.put(
                pieces.crown(canvas.px(40 * self._size)), center=(place.x + canvas.px(8), place.y)
            )
        elif seat == self._next_up:
            canvas.tag(
                "next",
                12 * self._size,
                CREAM,
                center=(place.right - place.width // 4, place.bottom + canvas.px(3 * self._size)),
            )

    def _seat_now(self, seat: int) -> Seat:
        """As far as the animation has got."""
        final, last = self._scene.seats[seat], self._scene.last
        shown = last.seats_before[seat] if last and self._time < self._playback.settled else final
        count = final.count - self._playback.still_to_come(seat, self._time)
        return shown if shown.count == count else replace(shown, count=count)

    def _place(self, place: int) -> tuple[int, int]:
        if place == POT:
            return self._pot
        return self._plates[self._in_view.index(place if place in self._in_view else None)].center

    def _token(self, flight: Flight) -> None:
        share = (self._time - flight.start) / FLIGHT_SECONDS
        eased = share * share * (3 - 2 * share)
        start = self._place(flight.source)
        if flight.target != DRUNK:
            end = self._place(flight.target)
        elif flight.source == POT and self._scene.last:
            end = self._place(self._scene.last.roller)
        else:
            end = (start[0], start[1] - self._canvas.px(30))
        x, y = (begin + (finish - begin) * eased for begin, finish in zip(start, end, strict=True))
        lift = math.sin(share * math.pi) * self._canvas.px(34)
        width = self._canvas.px(44)
        token = pieces.chip(width) if self._scene.tokens.look == "chips" else pieces.drop(width)
        shadow = shapes.glow((width // 2, width // 4), width // 4, _BLACK, 110)
        self._canvas.put(shadow, center=(round(x), round(y + width / 4)))
        self._canvas.put(token, center=(round(x), round(y - lift)))

    def _moment(self) -> None:
        if moment := self._playback.moment(self._time):
            colour = GOLD if moment.kind in _CHEERING else CREAM
            self._canvas.tag(
                moment.words,
                24 * self._zoom,
                colour,
                self._px(380),
                center=self._at(0, self._middle.dice[1] - 54),
            )

    def _confetti(self, time: float) -> None:
        if not 0 <= time < CONFETTI_SECONDS:
            return
        stage, chance = self._stage, random.Random(0)
        for scrap in range(_SCRAPS):
            across, delay, pace = chance.random(), chance.random() * 2.2, 2 + chance.random() * 0.8
            fallen = (time - delay) / pace
            if 0 < fallen < 1:
                x = stage.x + stage.width * (
                    0.04 + 0.92 * across + 0.025 * math.sin(time * 4 + scrap)
                )
                angle = int(time * 14 + scrap) % 6 * 30
                picture = pieces.confetti(
                    palette.seat_colour(scrap % 8), self._canvas.px(13), angle
                )
                self._canvas.put(picture, center=(round(x), round(stage.y + stage.height * fallen)))
