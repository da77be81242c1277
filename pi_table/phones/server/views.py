"""What each phone shows, in words, from one bulletin. What they share is worked out once."""

from functools import cached_property
from typing import Any

import msgspec

from pi_table.i18n import _
from pi_table.i18n.amounts import money
from pi_table.i18n.rolls import summary
from pi_table.phones.desk import joining
from pi_table.phones.messages import Bulletin, Caller
from pi_table.phones.server import hosting, standing
from pi_table.table.guests import colour_names
from pi_table.ui import table_scene
from pi_table.ui.scenes import TableScene

View = dict[str, Any]


class Views:
    def __init__(self, bulletin: Bulletin) -> None:
        self.bulletin, self._kiosk = bulletin, bulletin.kiosk

    def caller(self, phone: str) -> Caller:
        return self.bulletin.callers.get(phone, self.bulletin.newcomer)

    def of(self, phone: str) -> bytes:
        """As JSON."""
        caller = self.caller(phone)
        guest = self._kiosk.table.roster.current(caller.phone.guest, "")[0]
        view: View = {
            "revision": caller.revision,
            "table": self._table,
            "results": self._results,
            "me": self._standings.of(guest),
            "owing": self._standings.owing(guest),
            "sayAs": getattr(self._kiosk.table.roster.find(guest), "say_as", ""),
            "knock": caller.knock,
            "panels": caller.panels,
        }
        if view["me"] is None:
            name = self._kiosk.table.roster.current(guest, caller.phone.name)[1]
            plain = joining.without_emoji(name)
            view["join"] = {"name": plain, "emoji": name[len(plain) :].strip(), **self._choices}
        if caller.phone.is_host:
            view["host"] = hosting.view(self._kiosk, self._on_phones)
        return msgspec.json.encode(view)

    @cached_property
    def _scene(self) -> TableScene:
        return table_scene.tabletop(self._kiosk)

    @cached_property
    def _standings(self) -> standing.Standings:
        return standing.Standings(self._kiosk, self._scene)

    @cached_property
    def _on_phones(self) -> set[str]:
        return {each.phone.guest for each in self.bulletin.callers.values()}

    @cached_property
    def _table(self) -> msgspec.Raw:
        scene, kiosk = self._scene, self._kiosk
        table: View = {
            "title": scene.title,
            "about": scene.about or scene.legend,
            "announcement": scene.announcement,
            "isOn": kiosk.in_play,
            "lit": scene.lit,
            "seats": [(each.name, each.colour, each.count, each.note) for each in scene.seats],
            "rolls": [],
        }
        if scene.pot is not None:
            worth = money(scene.pot * scene.stake, scene.currency) if scene.stake else ""
            table["pot"] = {
                "title": _("The pot") if scene.tokens.look == "chips" else _("The glass"),
                "count": scene.pot,
                "note": worth,
            }
            table["rolls"] = [
                (each.player, kiosk.match.setup.colours[each.seat], each.faces, words)
                for each in reversed(kiosk.match.rolls)
                for words in [summary(each.before, each.effects)]
            ]
        if scene.last and scene.last.tumble:
            roll = scene.last.roll  # the phone waits with the kiosk for the dice to land
            table["tumble"] = {"at": scene.last.at, "seconds": scene.last.tumble, "roll": roll}
        return msgspec.Raw(msgspec.json.encode(table))

    @cached_property
    def _results(self) -> msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(standing.results(self._kiosk)))

    @cached_property
    def _choices(self) -> View:
        """On the form for joining."""
        kiosk, taken = self._kiosk, joining.colours_taken(self._kiosk)
        seats = [
            {
                "guest": each.guest,
                "name": each.name,
                "colour": each.colour,
                "nameless": kiosk.table.roster.is_nameless(each),
                "computer": each.computer,
                "taken": each.guest in self._on_phones,
            }
            for each in joining.everyone_seated(kiosk)
        ]
        colours = [(name, colour in taken) for colour, name in enumerate(colour_names())]
        return {"seats": seats, "colours": colours, "emojis": joining.EMOJI}
