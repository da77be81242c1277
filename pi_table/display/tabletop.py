"""Draws the table: the felt, the ring of seats, and whatever is in the air."""

import math
import random
from dataclasses import replace

from pygame import Rect

from pi_table.display import layout, palette, pieces, plates, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import BLACK, CREAM, GOLD
from pi_table.display.playback import CONFETTI_SECONDS, FLIGHT_SECONDS, Flight, Playback
from pi_table.display.table_centre import CentrePainter
from pi_table.flow.scenes import Seat, Tabletop
from pi_table.game.effects import DRUNK, POT
from pi_table.wording import say, say_count
from pi_table.wording.amounts import held

_SCRAPS = 48  # of confetti


class TablePainter:
    """Paints one frame, `time` seconds into a playback."""

    def __init__(
        self, canvas: Canvas, stage: Rect, scene: Tabletop, playback: Playback, time: float
    ) -> None:
        self._canvas, self._stage, self._scene = canvas, stage, scene
        self._playback, self._time = playback, time
        revealed = time >= playback.revealed
        self._lit = scene.lit if revealed or scene.last is None else scene.last.roller
        self._next_up, self._winner = (scene.next_up, scene.winner) if revealed else (None, None)

        self._in_view = layout.seats_in_view(len(scene.seats), self._lit or 0)
        ring = layout.ring(stage.size, max(1, len(self._in_view)), canvas.unit)
        self._plates = [plate.move(stage.topleft) for plate in ring.plates]
        self._scale = ring.scale
        self._centre = CentrePainter(canvas, stage.center, ring, playback, time)

    def paint(self, reduced_motion: bool) -> None:
        scene, playback = self._scene, self._playback
        self._felt()
        self._centre.paint(scene, crowned=self._winner is not None)
        for seat, place in zip(self._in_view, self._plates, strict=False):
            if seat is None:
                self._crowd(place)
            else:
                self._seat(seat, place)
        if scene.last and self._time < playback.landed:
            self._centre.tumble(scene.last.roll.faces, self._place(scene.last.roller))
        for flight in playback.flights:
            if flight.start <= self._time < flight.end:
                self._token(flight)
        if moment := playback.moment(self._time):
            self._centre.announce(moment)
        if playback.won is not None and not reduced_motion:
            self._confetti(self._time - playback.won)

    def _felt(self) -> None:
        cloth = self._stage.inflate(-self._canvas.px(12), -self._canvas.px(12))
        felt = shapes.felt(cloth.size, round(min(cloth.size) * 0.34), self._canvas.px(15))
        self._canvas.put(felt, topleft=cloth.topleft)

    def _crowd(self, place: Rect) -> None:
        far = [each for seat, each in enumerate(self._scene.seats) if seat not in self._in_view]
        tokens = held(self._scene.tokens, sum(each.count for each in far))
        more = say_count("{count} more", "{count} more", len(far))
        self._canvas.put(plates.crowd(more, tokens, place.size), center=place.center)

    def _seat(self, seat: int, place: Rect) -> None:
        canvas, moment = self._canvas, self._playback.moment(self._time)
        edge = canvas.px(4 * self._scale)
        if seat == self._lit or (moment and moment.effect.seat == seat):
            halo = plates.halo(place.size, edge, GOLD if seat == self._lit else CREAM)
            canvas.put(halo, center=place.center)
        else:
            shadow = shapes.glow(place.size, canvas.px(7), BLACK, 150)
            canvas.put(shadow, center=(place.centerx, place.centery + edge))
        plate = plates.plate(self._seat_now(seat), self._scene.tokens, place.size)
        canvas.put(plate, center=place.center)
        if seat == self._winner:
            canvas.put(pieces.crown(10 * edge), center=(place.x + 2 * edge, place.y))
        elif seat == self._next_up:
            spot = (place.right - edge, place.bottom + edge // 2)
            canvas.tag(say("next"), 12 * self._scale, CREAM, midright=spot)

    def _seat_now(self, seat: int) -> Seat:
        """As far as the animation has got."""
        final, last = self._scene.seats[seat], self._scene.last
        shown = last.seats_before[seat] if last and self._time < self._playback.settled else final
        count = final.count - self._playback.still_to_come(seat, self._time)
        return shown if shown.count == count else replace(shown, count=count)

    def _place(self, place: int) -> tuple[int, int]:
        if place == POT:
            return self._centre.pot
        return self._plates[self._in_view.index(place if place in self._in_view else None)].center

    def _token(self, flight: Flight) -> None:
        """It swings in over the felt, where it is easy to follow."""
        share = (self._time - flight.start) / FLIGHT_SECONDS
        along, swing = share * share * (3 - 2 * share), math.sin(share * math.pi)
        last, target = self._scene.last, flight.target
        if target == DRUNK:  # from a seat's own bottle, or from the glass by the roller
            target = last.roller if last and flight.source == POT else flight.source
        ends = zip(self._place(flight.source), self._place(target), self._stage.center, strict=True)
        x, y = (
            round(straight + (centre - straight) * 0.4 * swing)
            for start, end, centre in ends
            for straight in [start + (end - start) * along]
        )
        width = self._canvas.px(46)
        token = pieces.chip(width) if self._scene.tokens.look == "chips" else pieces.drop(width)
        shadow = shapes.glow((width // 2, width // 4), width // 4, BLACK, 110)
        self._canvas.put(shadow, center=(x, y + width // 4))
        self._canvas.put(token, center=(x, y - round(swing * width / 3)))

    def _confetti(self, time: float) -> None:
        if not 0 <= time < CONFETTI_SECONDS:
            return
        stage, chance = self._stage, random.Random(0)  # the same scraps on every frame
        for scrap in range(_SCRAPS):
            across, delay, pace = chance.random(), chance.uniform(0, 2.2), chance.uniform(2, 2.8)
            if 0 < (fallen := (time - delay) / pace) < 1:
                across = 0.04 + 0.92 * across + 0.025 * math.sin(time * 4 + scrap)
                spot = (
                    round(stage.x + stage.width * across),
                    round(stage.y + stage.height * fallen),
                )
                colour, angle = palette.seat_colour(scrap % 8), int(time * 14 + scrap) % 6 * 30
                self._canvas.put(pieces.confetti(colour, self._canvas.px(13), angle), center=spot)
