"""After a game: the win on the whole screen, then its story, and then the table again."""

from dataclasses import replace

from pi_table.game import rules
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held, money, percent, wins
from pi_table.i18n.rolls import winning_remark
from pi_table.table.drama import can_be_told, story_of
from pi_table.table.evening import buy_in, winnings
from pi_table.ui import table_scene
from pi_table.ui.commands import ShowResult
from pi_table.ui.page import ALL, Action, Page, Timeout
from pi_table.ui.scenes import ChartScene, Curve, Headline, Victory
from pi_table.ui.screens import starting
from pi_table.ui.state import KioskState, ResultStage

# The win is still being played out, and the next player's press was meant to roll.
CELEBRATION_SECONDS = 3.0
# A rematch waits for the tapping to stop, so that nobody misses who has won.
QUIET_SECONDS = 2.0
VICTORY_SECONDS = 8.5  # from the landing of the last dice
STORY_SECONDS = 20.0


def result(kiosk: KioskState) -> Page:
    """A tap starts the next game, whichever part is showing."""
    match, scene = kiosk.match, table_scene.table_scene_of(kiosk)
    label = _("Start the next game") if kiosk.table.changed_draft else _("Rematch")
    tap = replace(starting.start(kiosk, label), guard=0)
    if kiosk.last_change.stage is ResultStage.STORY and can_be_told(match):
        timeout = Timeout(STORY_SECONDS, _show_stage(ResultStage.TABLE))
        return Page(*_story(kiosk), tap=tap, timeout=timeout)
    if kiosk.last_change.stage is not ResultStage.VICTORY:
        return Page(_outcome(kiosk), scene, tap=tap, timeout=None)
    seen_at = (kiosk.last_change.landed_at or 0) + CELEBRATION_SECONDS
    tap = replace(tap, guard=CELEBRATION_SECONDS, quiet_before=QUIET_SECONDS, not_before=seen_at)
    if match.state.winner is None or kiosk.last_change.rolled_at is None:
        return Page(_outcome(kiosk), scene, tap=tap, timeout=None)
    timeout = Timeout(kiosk.last_change.tumble + VICTORY_SECONDS, _show_stage(ResultStage.STORY))
    winner = match.setup.players[match.state.winner]
    remark = winning_remark(len(match.rolls)) if winner.computer else _pot_remark(kiosk)
    victory = Victory(table_scene.face_of(winner), remark)
    return Page(_outcome(kiosk), replace(scene, victory=victory), tap=tap, timeout=timeout)


def open_story(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if match is None or match.closed or kiosk.table.planning or not can_be_told(match):
        return None
    return replace(_show_stage(ResultStage.STORY), label=_("The story of the game"), close=ALL)


def _pot_remark(kiosk: KioskState) -> str:
    """The headline's sum is less, by the winner's own buy-in."""
    cents = buy_in(kiosk.match.state) * len(kiosk.match.setup.players)
    return (
        _("The whole pot of {amount}", amount=money(cents, kiosk.settings.currency))
        if cents
        else ""
    )


def _show_stage(part: ResultStage) -> Action:
    return Action(commands=(ShowResult(part),))


def _outcome(kiosk: KioskState) -> Headline:
    state = kiosk.match.state
    if state.winner is None:
        pot = held(rules.tokens(state.setup), state.pot)
        return Headline(
            _("Nobody wins"), _("The pot of {chips} stays for the next game.", chips=pot)
        )
    winner, rolls = state.setup.players[state.winner], len(kiosk.match.rolls)
    call = wins(winner.name, winnings(state)[state.winner], kiosk.settings.currency)
    return Headline(
        winner.name,
        colour=winner.colour or 0,
        call=_("wins this one") if winner.computer else call,
        aside=ngettext("after {count} roll", "after {count} rolls", rolls) if rolls > 1 else "",
    )


def _story(kiosk: KioskState) -> tuple[Headline, ChartScene]:
    match = kiosk.match
    story, winner = story_of(match, kiosk.odds.by_roll), match.state.winner
    assert winner is not None
    curves = [
        Curve(player.name, player.colour or 0, tuple(each[seat] for each in story.chances_by_roll))
        for seat, player in enumerate(match.setup.players)
    ]
    turn, played = story.turning_point, match.rolls[story.turning_point]
    before, after = curves[winner].values[turn : turn + 2]
    detail = _(
        "The turning point was roll {number}, by {roller}. {name}: from {old} to {new}.",
        number=turn + 1,
        roller=played.player,
        name=curves[winner].name,
        old=percent(before) if before else _("{number}%", number=0),
        new=percent(after),
    )
    measure = _("Chance to win") if story.are_chances else _("Share of what was held")
    ordered = (curves.pop(winner), *sorted(curves, key=lambda each: -max(each.values)))
    chart = ChartScene(ordered, turn + 1, played.faces, measure)
    return Headline(_("The story of the game"), detail, is_urgent=True), chart
