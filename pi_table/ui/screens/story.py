"""The chart of a finished game."""

from pi_table.i18n import _
from pi_table.i18n.amounts import percent
from pi_table.table.drama import can_be_told, story_of
from pi_table.ui.page import Action, Page, text_page
from pi_table.ui.scenes import ChartScene, Curve, Headline
from pi_table.ui.state import KioskState


def open_story(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if match is None or match.closed or not can_be_told(match):
        return None
    return Action(_("The story of the game"), to=story)


def story(kiosk: KioskState) -> Page:
    match = kiosk.match
    told, winner = story_of(match, kiosk.odds.by_roll), match.state.winner
    assert winner is not None
    curves = [
        Curve(player.name, player.colour or 0, tuple(each[seat] for each in told.chances_by_roll))
        for seat, player in enumerate(match.setup.players)
    ]
    turn, played = told.turning_point, match.rolls[told.turning_point]
    before, after = curves[winner].values[turn : turn + 2]
    detail = _(
        "The turning point was roll {number}, by {roller}. {name}: from {old} to {new}.",
        number=turn + 1,
        roller=played.player,
        name=curves[winner].name,
        old=percent(before) if before else _("{number}%", number=0),
        new=percent(after),
    )
    measure = _("Chance to win") if told.are_chances else _("Share of what was held")
    ordered = (curves.pop(winner), *sorted(curves, key=lambda each: -max(each.values)))
    chart = ChartScene(ordered, turn + 1, played.faces, measure)
    return text_page(Headline(_("The story of the game"), detail, is_urgent=True), chart)
