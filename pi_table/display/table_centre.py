"""Draws the centre of the table: the pot, the last roll's dice, and what they did in words."""

import math

from pi_table.display import lettering, palette, pieces, robots, shapes
from pi_table.display.canvas import Canvas
from pi_table.display.layout import Ring
from pi_table.display.palette import BLACK, CREAM, FELT_TEXT, GOLD, Colour, mix
from pi_table.display.playback import Moment, Playback
from pi_table.flow.scenes import TUMBLE_SECONDS, LastRoll, Tabletop
from pi_table.game.dice import DOT
from pi_table.game.effects import POT
from pi_table.wording import say
from pi_table.wording.amounts import money

Spot = tuple[int, int]

_DIE, _DIE_STEP = 56, 64
_FULL_GLASS = 12  # swigs


class CentrePainter:
    """Its units are the canvas's, zoomed to fill what the seats leave free."""

    def __init__(
        self, canvas: Canvas, centre: Spot, ring: Ring, playback: Playback, time: float
    ) -> None:
        self._canvas, self._ring, self._playback, self._time = canvas, ring, playback, time
        self._centre = centre
        self.pot = self._from(centre, *ring.centre.pot)
        self._dice = self._from(centre, *ring.centre.dice)
        self._words = self._from(centre, 0, ring.centre.words)

    def paint(self, scene: Tabletop, winner: int | None, is_endgame: bool) -> None:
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
            words = say("Winner: {name}", name=scene.seats[winner].name)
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

    def announce(self, moment: Moment) -> None:
        colour = GOLD if moment.is_cheering and not moment.face else CREAM
        spot = self._from(self._centre, 20 * bool(moment.face), self._ring.centre.dice[1] - 49)
        room = self._px(self._ring.centre.size[0] + 24 - 44 * bool(moment.face))
        tag = self._canvas.tag(moment.words, 22 * self._ring.zoom, colour, room, center=spot)
        if moment.face:
            self._canvas.put(robots.face(moment.face, 1, self._px(42)), midright=tag.midleft)

    def _pot(self, scene: Tabletop, count: int, crowned: bool, is_endgame: bool) -> None:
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
            say("Pot {count}", count=count) if is_pot else say("Glass {count}", count=count)
        ) + worth
        spot = self._from(self.pot, 0, 50)
        canvas.tag(label, 19 * self._ring.zoom, GOLD, self._px(124), center=spot)

    def _roll(self, last: LastRoll) -> None:
        canvas, size, faces = self._canvas, self._px(_DIE), last.roll.faces
        if not self._playback.moment(self._time):  # which is announced in the same place
            colour = mix(palette.seat_colour(last.roll.colour or 0), CREAM, 0.4)
            spot = self._from(self._dice, 0, -43)
            words = say("{name} rolled", name=last.roll.name)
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
        lines = lettering.wrap(text, self._px(size), room, most)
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
