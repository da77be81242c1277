"""Draws the table: the felt, the ring of seats, the pot, the dice and any flying chips."""

import math
from dataclasses import replace

from pygame import Rect

from pi_table.display import fonts, layout, palette, pieces, plates, shapes
from pi_table.display.animation import FLIGHT_SECONDS, Caption, FlyingChip, RollAnimation
from pi_table.display.canvas import Canvas
from pi_table.display.layout import SeatLayout
from pi_table.display.palette import BLACK, CREAM, FELT_TEXT, GOLD, Colour, mix
from pi_table.game.dice import DOT
from pi_table.game.state import DRUNK, POT
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held
from pi_table.i18n.money import money
from pi_table.ui.scenes import TUMBLE_SECONDS, Headline, LastRoll, Seat, TableScene

Spot = tuple[int, int]

_DIE, _DIE_STEP = 56, 64
_FULL_GLASS = 12  # swigs


class CentrePainter:
    """Its units are the canvas's, zoomed to fill what the seats leave free."""

    def __init__(
        self, canvas: Canvas, centre: Spot, ring: SeatLayout, playback: RollAnimation, time: float
    ) -> None:
        self._canvas, self._ring, self._playback, self._time = canvas, ring, playback, time
        self._centre = centre
        self.pot = self._from(centre, *ring.centre.pot)
        self._dice = self._from(centre, *ring.centre.dice)
        self._words = self._from(centre, 0, ring.centre.words)

    def paint(self, scene: TableScene, winner: int | None, is_endgame: bool) -> None:
        if scene.pot is None:
            width = self._px(self._ring.centre.size[0])
            self._emblem(self._from(self._centre, 0, -50))
            self._lines(scene.title, 36, CREAM, width, self._from(self._centre, 0, 10), most=1)
            self._lines(scene.about, 18, FELT_TEXT, width, self._from(self._centre, 0, 62), most=3)
            return
        count = scene.pot - self._playback.still_to_come(POT, self._time)
        self._pot(scene, count, winner is not None, is_endgame)
        if scene.last is None:
            self._emblem(self._dice)
        elif self._time >= self._playback.landed:
            self._roll(scene.last)
        if scene.announcement:
            self._lines(scene.announcement, 22, GOLD, self._ring.room, self._words, most=2)
        elif winner is not None:
            words = _("Winner: {name}", name=scene.seats[winner].name)
            self._lines(words, 28, GOLD, self._ring.room, self._words, most=1)
        elif scene.last is None:
            self._lines(scene.title, 28, FELT_TEXT, self._ring.room, self._words, most=1)
        elif self._time >= self._playback.landed:
            self._lines(scene.last.words, 22, CREAM, self._ring.room, self._words, most=2)

    def tumble(self, faces: tuple[str, ...], start: Spot) -> None:
        """From the roller's seat, turning over ever more slowly."""
        way_to_go = max(0.0, 1 - self._time / TUMBLE_SECONDS)
        for die, face in enumerate(faces):
            landing = self._playback.landing(die, len(faces))
            to_go, laps = max(0.0, 1 - self._time / landing), math.sqrt(landing / TUMBLE_SECONDS)
            turns = (
                math.ceil(to_go**1.3 * 7 * laps) if self._playback.is_slow else int(to_go**1.5 * 7)
            )
            ends = zip(start, self._resting_place(die, len(faces)), strict=True)
            x, y = (round(end + (begin - end) * way_to_go**2.5) for begin, end in ends)
            showing = (DOT, *"LCR")[(turns + die) % 4] if turns else face
            angle = to_go**2 * laps * (420 + 130 * die) * (-1) ** die
            bounce = 1 + 0.3 * to_go * abs(math.sin(to_go * 9 + die))
            bounce += 0.45 * self._playback.is_slow * min(1.0, 4 * to_go) / len(faces)
            picture = pieces.turned_die(showing, self._px(_DIE), angle, bounce)
            self._canvas.put(picture, center=(x, y))

    def announce(self, moment: Caption) -> None:
        colour = GOLD if moment.is_cheering and not moment.face else CREAM
        spot = self._from(self._centre, 20 * bool(moment.face), self._ring.centre.dice[1] - 49)
        room = self._px(self._ring.centre.size[0] + 24 - 44 * bool(moment.face))
        tag = self._canvas.tag(moment.words, 22 * self._ring.zoom, colour, room, center=spot)
        if moment.face:
            self._canvas.put(pieces.robot_face(moment.face, 1, self._px(42)), midright=tag.midleft)

    def _pot(self, scene: TableScene, count: int, crowned: bool, is_endgame: bool) -> None:
        canvas, inside = self._canvas, self._from(self.pot, 0, -6)
        lit, shade = palette.cloth(is_endgame)
        if is_endgame:
            canvas.put(shapes.halo(self._px(170), GOLD, 230), center=self.pot)
        canvas.put(shapes.disc(self._px(104), mix(lit, shade, 0.7)), center=self.pot)
        canvas.put(shapes.ring(self._px(108), 0.02, mix(GOLD, lit, 0.35)), center=self.pot)
        if crowned and not count:
            canvas.put(pieces.crown(self._px(70)), center=self.pot)
            return
        if scene.tokens.look == "chips":
            canvas.put(pieces.pot(count, self._px(31)), center=inside)
        else:
            canvas.put(pieces.glass(min(1.0, count / _FULL_GLASS), self._px(74)), center=inside)
        worth = f" · {money(count * scene.stake, scene.currency)}" if scene.stake else ""
        is_pot = scene.tokens.look == "chips"
        label = (
            _("Pot {count}", count=count) if is_pot else _("Glass {count}", count=count)
        ) + worth
        spot = self._from(self.pot, 0, 50)
        canvas.tag(label, 19 * self._ring.zoom, GOLD, self._px(124), center=spot)

    def _roll(self, last: LastRoll) -> None:
        canvas, size, faces = self._canvas, self._px(_DIE), last.roll.faces
        if not self._playback.moment(self._time):  # which is announced in the same place
            colour = mix(palette.seat_colour(last.roll.colour or 0), CREAM, 0.4)
            spot = self._from(self._dice, 0, -43)
            words = _("{name} rolled", name=last.roll.name)
            self._lines(words, 17, colour, self._px(190), spot, most=1)
        acting = {
            each.die for each in self._playback.flights if each.start <= self._time < each.end
        }
        for die, face in enumerate(faces):
            spot = self._resting_place(die, len(faces))
            if die in acting:
                lit = shapes.card((size + self._px(8),) * 2, self._px(16), GOLD)
                canvas.put(lit, center=spot)
            else:
                shadow = shapes.glow((size, size), self._px(8), BLACK, 110)
                canvas.put(shadow, center=self._from(spot, 0, 3))
            canvas.put(pieces.die(face, size), center=spot)
            if last.meanings and last.meanings[die] != DOT:
                letter = last.meanings[die][0].upper()
                canvas.tag(letter, 15 * self._ring.zoom, CREAM, center=self._from(spot, 0, 38))

    def _emblem(self, spot: Spot) -> None:
        for place, face in enumerate("LCR", start=-1):
            die = pieces.tilted_die(face, self._px(52), -11 * place)
            self._canvas.put(die, center=self._from(spot, _DIE_STEP * place, 6 * abs(place) - 4))

    def _lines(
        self, text: str, size: int, colour: Colour, room: int, spot: Spot, most: int
    ) -> None:
        lines = fonts.wrap(text, self._px(size), room, most)
        for row, words in enumerate(lines):
            centre = self._from(spot, 0, size * 1.15 * (row - (len(lines) - 1) / 2))
            self._canvas.text(words, size * self._ring.zoom, colour, room, center=centre)

    def _resting_place(self, die: int, count: int) -> Spot:
        return self._from(self._dice, _DIE_STEP * (die - (count - 1) / 2), 0)

    def _from(self, origin: Spot, across: float, down: float) -> Spot:
        scale = self._ring.zoom * self._canvas.unit
        return round(origin[0] + across * scale), round(origin[1] + down * scale)

    def _px(self, units: float) -> int:
        return self._canvas.px(units * self._ring.zoom)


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
        scene: TableScene,
        playback: RollAnimation,
        time: float,
        flat: bool,
    ) -> None:
        self._canvas, self._stage, self._scene = canvas, stage, scene
        self._playback, self._time = playback, time
        revealed = time >= playback.revealed
        self._lit = scene.lit if revealed or scene.last is None else scene.last.roller
        self._next_up, self._winner = (scene.next_up, scene.winner) if revealed else (None, None)

        self._in_view: list[int | None] = [*scene.ring]
        if not layout.has_room_for(stage.size, len(scene.seats), canvas.unit, flat):
            places = layout.seats_in_view(len(scene.seats), scene.ring.index(self._lit or 0))
            self._in_view = [None if place is None else scene.ring[place] for place in places]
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
        more = ngettext("{count} more", "{count} more", len(far))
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
        plate = plates.plate(
            shown, self._scene.tokens, size, seat == self._winner, self._scale < 0.7
        )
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

    def _token(self, flight: FlyingChip) -> None:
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
