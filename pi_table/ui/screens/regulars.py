"""The guests who have played here: renaming, merging and hiding them, and taking each back."""

from dataclasses import replace

from pi_table.events import GuestHidden, GuestNamed, GuestSeparated
from pi_table.game.state import Player
from pi_table.i18n import _
from pi_table.ui.page import (
    LONG_TIMEOUT,
    Action,
    Page,
    PageLifetime,
    Viewer,
    confirm,
    go_back,
    route,
)
from pi_table.ui.scenes import Headline
from pi_table.ui.screens import names
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of


def regulars(kiosk: KioskState) -> Page:
    rows = (
        Action(each.name, to=route(_regular, guest=each.id), value=_("hidden") * each.hidden)
        for each in kiosk.table.roster.guests
    )
    return _page(kiosk, Headline(_("The regulars")), *rows)


def _regular(kiosk: KioskState, guest: str) -> Page:
    roster = kiosk.table.roster
    if not (regular := roster.find(guest)):
        return regulars(kiosk)
    player, former = Player(regular.name, guest=regular.id), regular.former_name
    rename = route(names.spell, seat=names.SeatToName(player))
    hide = _("Show in the lists") if regular.hidden else _("Hide from the lists")
    rows = [
        Action(hide, (GuestHidden(regular.id, not regular.hidden),), help=_("Their games stay.")),
        Action(_("Rename"), to=rename, viewers=Viewer.KIOSK),
    ]
    if former and kiosk.table.resolver.is_free(former, kiosk.seated):
        label = _("Rename {old} to {name}", old=regular.name, name=former)
        rows.append(Action(label, (GuestNamed(regular.id, former),), help=_("Their name before.")))
    if len(roster.guests) > 1:
        rows.append(Action(_("Is the same as…"), to=route(_merge_into, player=player)))
    for merged in (each for each in roster.merged_into(regular.id) if each.name):
        two = {"old": merged.name, "name": regular.name}
        about = _("The games and money of {old} are no longer those of {name}.", **two)
        rows.append(
            Action(_("{old} is not {name}", **two), (GuestSeparated(merged.id),), help=about)
        )
    return _page(kiosk, Headline(regular.name), *rows)


def _merge_into(kiosk: KioskState, player: Player) -> Page:
    rows = []
    for other in (Player(each.name, guest=each.id) for each in kiosk.table.roster.guests):
        if other.guest != player.guest and (merged := names.merge(kiosk, player, other)):
            two = {"old": player.name, "name": other.name}
            yes = Action(_("Yes, {old} is {name}", **two), (merged,), close=3)
            detail = _("The games and money of {old} go to {name}.", **two)
            ask = confirm(_("Is {old} really {name}?", **two), detail, table_scene_of, yes)
            rows.append(Action(other.name, to=ask))
    page = _page(kiosk, Headline(_("Who is {name} really?", name=player.name)), *rows)
    return replace(page, lifetime=PageLifetime.GAME)


def _page(kiosk: KioskState, headline: Headline, *rows: Action) -> Page:
    scene, menu = table_scene_of(kiosk), (go_back(), *rows)
    return Page(headline, scene, menu, timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS)
