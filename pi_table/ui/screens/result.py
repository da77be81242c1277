"""After a game: the win on the whole screen, then its story, and then the table again."""

from dataclasses import replace

from pi_table.game import rules
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held, wins
from pi_table.i18n.rolls import winning_remark
from pi_table.table.drama import can_be_told
from pi_table.table.evening import winnings
from pi_table.ui import table_scene
from pi_table.ui.commands import ShowResult
from pi_table.ui.page import Action, Page, Timeout
from pi_table.ui.scenes import Headline, Victory
from pi_table.ui.screens import starting
from pi_table.ui.screens.story import story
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
    tap = replace(starting.start(kiosk, label, asks_who_starts=False), guard=0)
    if kiosk.last_change.stage is ResultStage.STORY and can_be_told(match):
        timeout = Timeout(STORY_SECONDS, _show_stage(ResultStage.TABLE))
        return replace(story(kiosk), tap=tap, hold=None, timeout=timeout)
    if kiosk.last_change.stage is not ResultStage.VICTORY:
        return Page(_with_invitation(kiosk, outcome(kiosk)), scene, tap=tap, timeout=None)
    seen_at = (kiosk.last_change.landed_at or 0) + CELEBRATION_SECONDS
    tap = replace(tap, guard=CELEBRATION_SECONDS, quiet_before=QUIET_SECONDS, not_before=seen_at)
    if match.state.winner is None or kiosk.last_change.rolled_at is None:
        return Page(outcome(kiosk), scene, tap=tap, timeout=None)
    following = ResultStage.STORY if kiosk.settings.show_odds else ResultStage.TABLE
    timeout = Timeout(kiosk.last_change.tumble + VICTORY_SECONDS, _show_stage(following))
    winner = match.setup.players[match.state.winner]
    remark = winning_remark(len(match.rolls)) if winner.computer else ""
    victory = Victory(table_scene.face_of(winner), remark)
    return Page(outcome(kiosk), replace(scene, victory=victory), tap=tap, timeout=timeout)


def _with_invitation(kiosk: KioskState, headline: Headline) -> Headline:
    if headline.detail or not (kiosk.reads_dice and (setup := starting.setup_for_a_throw(kiosk))):
        return headline
    name = setup.names[setup.starter]
    return replace(headline, detail=_("{name}, throw to start the next game.", name=name))


def _show_stage(part: ResultStage) -> Action:
    return Action(commands=(ShowResult(part),))


def outcome(kiosk: KioskState) -> Headline:
    state = kiosk.match.state
    if state.winner is None:
        pot = held(rules.tokens(state.setup), state.pot)
        return Headline(
            _("Nobody wins"), _("The pot of {chips} stays for the next game.", chips=pot)
        )
    winner, rolls = state.setup.players[state.winner], len(kiosk.match.rolls)
    call = wins(winner.name, winnings(state)[state.winner], state.setup.currency)
    return Headline(
        winner.name,
        colour=winner.colour or 0,
        call=_("wins this one") if winner.computer else call,
        aside=ngettext("after {count} roll", "after {count} rolls", rolls) if rolls > 1 else "",
    )
