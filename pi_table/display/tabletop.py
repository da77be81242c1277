"""Draws the table: the felt, the ring of seats, and whatever is in the air."""

import math
from dataclasses import replace

from pygame import Rect

from pi_table.display import layout, palette, pieces, plates, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.palette import BLACK, CREAM, GOLD
from pi_table.display.playback import FLIGHT_SECONDS, Flight, Playback
from pi_table.display.table_centre import CentrePainter
from pi_table.flow.scenes import Headline, Seat, Tabletop
from pi_table.game.effects import DRUNK, POT
from pi_table.wording import say_count
from pi_table.wording.amounts import held

# For each turn of a plate: the side of a tag, and the side of the plate that it touches.
_INWARDS = {
    0: ("midbottom", "midtop"),
    -90: ("midleft", "midright"),
    180: ("midtop", "midbottom"),
    90: ("midright", "midleft"),
}


class TablePainter:
    """Paints one frame, `time` seconds into a playback."""

    def __init__(
        self,
        canvas: Canvas,
        stage: Rect,
        scene: Tabletop,
        playback: Playback,
        time: float,
        flat: bool,
    ) -> None:
        self._canvas, self._stage, self._scene = canvas, stage, scene
        self._playback, self._time = playback, time
        revealed = time >= playback.revealed
        self._lit = scene.lit if revealed or scene.last is None else scene.last.roller
        self._next_up, self._winner = (scene.next_up, scene.winner) if revealed else (None, None)

        self._in_view: list[int | None] = [*range(len(scene.seats))]
        if not layout.has_room_for(stage.size, len(scene.seats), canvas.unit, flat):
            self._in_view = layout.seats_in_view(len(scene.seats), self._lit or 0)
        ring = layout.ring(stage.size, max(1, len(self._in_view)), canvas.unit, flat)
        self._turns, self._flat = ring.turns, flat
        self._plates = [plate.move(stage.topleft) for plate in ring.plates]
        self._scale = ring.scale
        self._centre = CentrePainter(canvas, stage.center, ring, playback, time)

    def paint(self, headline: Headline, is_endgame: bool) -> None:
        scene, playback = self._scene, self._playback
        self._felt(is_endgame)
        self._centre.paint(scene, self._winner, is_endgame)
        calls = {each.colour: each.call for each in (headline, *headline.also)}
        for seat, place, turn in zip(self._in_view, self._plates, self._turns, strict=False):
            if seat is None:
                self._crowd(place, turn)
                continue
            self._seat(seat, place, turn)
            if self._flat and (call := calls.get(scene.seats[seat].colour)):
                self._call(call, place, turn)
        if scene.last and self._time < playback.landed:
            self._centre.tumble(scene.last.roll.faces, self._place(scene.last.roller))
        for flight in playback.flights:
            if flight.start <= self._time < flight.end:
                self._token(flight)
        if moment := playback.moment(self._time):
            self._centre.announce(moment)

    def _felt(self, is_endgame: bool) -> None:
        cloth = self._stage.inflate(-self._canvas.px(12), -self._canvas.px(12))
        radius, rail = round(min(cloth.size) * 0.34), self._canvas.px(15)
        felt = shapes.felt(cloth.size, radius, rail, *palette.cloth(is_endgame))
        self._canvas.put(felt, topleft=cloth.topleft)

    def _crowd(self, place: Rect, turn: int) -> None:
        far = [each for seat, each in enumerate(self._scene.seats) if seat not in self._in_view]
        tokens = held(self._scene.tokens, sum(each.count for each in far))
        more = say_count("{count} more", "{count} more", len(far))
        plate = plates.crowd(more, tokens, _upright(place, turn))
        self._canvas.put(plates.turned(plate, turn), center=place.center)

    def _call(self, call: str, place: Rect, turn: int) -> None:
        """In front of the seat, and the right way up for it."""
        canvas = self._canvas
        tag = plates.turned(plates.call(call, canvas.px(layout.CALL_HEIGHT - 4)), turn)
        beside = place.inflate(canvas.px(14), canvas.px(14))
        anchor, side = _INWARDS[turn]
        spot = tag.get_rect(**{anchor: getattr(beside, side)}).clamp(self._stage)
        canvas.put(tag, topleft=spot.topleft)

    def _seat(self, seat: int, place: Rect, turn: int) -> None:
        canvas, moment = self._canvas, self._playback.moment(self._time)
        edge = canvas.px(4 * self._scale)
        if seat == self._lit or (moment and moment.seat == seat):
            halo = plates.halo(place.size, edge, GOLD if seat == self._lit else CREAM)
            canvas.put(halo, center=place.center)
        elif seat == self._next_up:
            canvas.put(plates.outline(place.size, canvas.px(2)), center=place.center)
        else:
            shadow = shapes.glow(place.size, canvas.px(7), BLACK, 150)
            canvas.put(shadow, center=(place.centerx, place.centery + edge))
        shown, size = self._seat_now(seat), _upright(place, turn)
        plate = plates.plate(shown, self._scene.tokens, size, seat == self._winner)
        canvas.put(plates.turned(plate, turn), center=place.center)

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


def _upright(place: Rect, turn: int) -> tuple[int, int]:
    return (place.height, place.width) if turn % 180 else place.size
