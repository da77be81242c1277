"""Seating a new table: regulars are picked from a list, and strangers are counted by taps."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS
from pi_table.game.state import Player
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import solo
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import NextGame, default_draft, same_again
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, go_back, route
from pi_table.ui.scenes import Headline
from pi_table.ui.screens import names, phones, players, starting
from pi_table.ui.screens.starting import start
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan

_NEXT_REGULARS = 5  # offered at once; each more is a tap on the way to "Start the game"


def begin(kiosk: KioskState, label: str, draft: NextGame) -> Action:
    if names.regulars(kiosk, draft):
        about = _("Pick each player in turn, going clockwise.")
        return Action(label, (PlanNextGame(draft),), who_plays, ALL, help=about)
    about = _("Tap once for each player, going clockwise.")
    return Action(label, (PlanNextGame(_with_stranger(kiosk, draft)),), _counting, ALL, help=about)


def who_plays(kiosk: KioskState, lit: str | None = None) -> Page:
    """`lit` is the label of the row to start on."""
    draft = kiosk.draft
    regulars = names.regulars(kiosk, draft) if len(draft.players) < MOST_PLAYERS else []
    menu = [_seat(kiosk, each) for each in _next_in_line(kiosk, regulars)]
    if len(draft.players) >= FEWEST_PLAYERS:
        menu.append(start(kiosk, _("Start the game")))
    menu += _more_or_fewer(kiosk)
    if len(regulars) > _NEXT_REGULARS:
        menu.append(Action(_("All the regulars"), to=_all_regulars, close=1))
    if draft.players:
        menu.append(Action(_("Names and seats"), to=players.players))
        menu.append(Action(_("Game and stakes"), to=starting.game_and_options))
    else:
        menu += _whole_tables(kiosk)
    if kiosk.can_have_phones:
        menu.append(replace(phones.opener(kiosk), label=_("Join by phone")))
    menu.append(Action(_("Back to the table"), close=ALL))
    cursor = next((place for place, row in enumerate(menu) if row.label == lit), 0)
    headline = _count(draft, _("Who sits next, going clockwise?") if regulars else "")
    return Page(headline, seating_plan(kiosk), tuple(menu), cursor, timeout=LONG_TIMEOUT)


def _counting(kiosk: KioskState) -> Page:
    """One tap for each seat."""
    draft, seats = kiosk.draft, len(kiosk.draft.players)
    add = Action(_("Add a seat"), (PlanNextGame(_with_stranger(kiosk, draft)),))
    if seats == 1:
        hold = Action(_("Play the computer"), (PlanNextGame(_solo(kiosk)),), close=ALL)
    else:
        done = route(who_plays, lit=_("Start the game"))
        hold = Action(_("All seated, or too many"), to=done, close=1)
    return Page(
        _count(draft, _("Tap once for each player, going clockwise. Hold when all are seated.")),
        seating_plan(kiosk, lit=seats - 1 if seats else None),
        tap=add if seats < MOST_PLAYERS else None,
        hold=hold,
        timeout=LONG_TIMEOUT,
    )


def _all_regulars(kiosk: KioskState) -> Page:
    rows = (_seat(kiosk, each) for each in names.regulars(kiosk, kiosk.draft))
    headline = _count(kiosk.draft, _("Who sits next, going clockwise?"))
    return Page(
        headline,
        seating_plan(kiosk),
        (replace(go_back(), to=who_plays), *rows),
        timeout=LONG_TIMEOUT,
    )


def _next_in_line(kiosk: KioskState, regulars: list[Player]) -> list[Player]:
    """The list goes on from the last who was picked, so nobody absent is tapped past twice."""
    order = [each.name for each in names.regulars(kiosk, NextGame())]
    last = next((order.index(name) for name in kiosk.draft.names[::-1] if name in order), -1)
    skipped = set(order[: last + 1])
    return sorted(regulars, key=lambda each: each.name in skipped)[:_NEXT_REGULARS]


def _seat(kiosk: KioskState, regular: Player) -> Action:
    draft = kiosk.draft.with_new_seat(len(kiosk.draft.players), regular)
    return Action(regular.name, (PlanNextGame(draft),), who_plays, close=1)


def _more_or_fewer(kiosk: KioskState) -> Iterator[Action]:
    """Each leaves its own row lit, so that it can be repeated."""
    draft, seats = kiosk.draft, len(kiosk.draft.players)
    if seats:
        label, last = _("Take a seat away"), draft.players[-1]
        fewer = PlanNextGame(draft.without(last.guest))
        scene = seating_plan(kiosk, lit=seats - 1)
        yield Action(label, (fewer,), route(who_plays, lit=label), close=1, scene=scene)
    if seats < MOST_PLAYERS:
        label, more = _("Add a seat"), PlanNextGame(_with_stranger(kiosk, draft))
        yield Action(label, (more,), route(who_plays, lit=label), close=1)
        new = names.SeatToName(kiosk.table.resolver.nameless(draft.players), seats)
        yield Action(_("Add a new name"), to=route(names.spell, seat=new))


def _whole_tables(kiosk: KioskState) -> Iterator[Action]:
    tables = {_("Play the computer"): _solo(kiosk)}
    if len((last := same_again(kiosk.table.match, kiosk.settings)).players) >= FEWEST_PLAYERS:
        tables[_("The last table again")] = last
    for label, draft in tables.items():
        yield replace(players.plan_row(kiosk, label, draft), close=ALL)


def _with_stranger(kiosk: KioskState, draft: NextGame) -> NextGame:
    return draft.with_new_seat(len(draft.players), kiosk.table.resolver.nameless(draft.players))


def _solo(kiosk: KioskState) -> NextGame:
    draft = kiosk.draft if kiosk.draft.rules.seats_computers else default_draft(kiosk.settings)
    return replace(draft, players=solo())


def _count(draft: NextGame, detail: str) -> Headline:
    if not draft.players:
        return Headline(_("Who is playing?"), _("Pick each player in turn, going clockwise."))
    return Headline(ngettext("{count} player", "{count} players", len(draft.players)), detail)
