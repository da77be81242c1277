"""The pages that a phone is offered. They are made of the kiosk's own, so the two agree."""

from dataclasses import replace

from pi_table.game.players import FEWEST_PLAYERS
from pi_table.i18n import _
from pi_table.i18n.games import answer_note, game_words, prompt
from pi_table.ui.commands import Restart
from pi_table.ui.page import ALL, Action, Page, ThrowHandling, confirm, go_back
from pi_table.ui.scenes import Headline, TextScene
from pi_table.ui.screens import camera, choices, evening, home, menus, turn
from pi_table.ui.state import KioskState

NO_SCENE = TextScene(())


def own_turn(kiosk: KioskState) -> Page:
    """For the roller. The `cursor` is on the answer that stands, and `tap` rolls."""
    if kiosk.pending.faces:
        question = turn.question(kiosk)
        title = question.headline.call
        headline = Headline(title[:1].upper() + title[1:], faces=kiosk.pending.faces)
        return Page(headline, NO_SCENE, question.menu, cursor=-1)
    roll, real = turn.roll_virtually(kiosk), turn.uses_real_dice(kiosk)
    roll = replace(roll, label=_("Roll on screen")) if real else roll
    page = Page(Headline(""), NO_SCENE, tap=roll, wants_press=not real)
    if not (asked := turn.choice_before_throw(kiosk)):
        return page
    answers = tuple(
        replace(turn.answer_before_throw(kiosk, each), value=answer_note(each))
        for each in asked.answers
    )
    return replace(page, headline=Headline(prompt(asked)), menu=answers, cursor=asked.default)


def uses_the_camera(page: Page) -> bool:
    """Such a page works only on the kiosk, and the host's phone shows it too."""
    return page.throws is not ThrowHandling.SCORED


def host_prompt(kiosk: KioskState, on_the_kiosk: Page) -> Page | None:
    """What the table is waiting for, unless that is only a roll."""
    if uses_the_camera(on_the_kiosk):
        return on_the_kiosk
    if kiosk.in_play:
        is_asking = kiosk.pending.seen and turn.awaits_a_person(kiosk)
        return home.at_the_table(kiosk) if is_asking else None
    if len(kiosk.draft.players) < FEWEST_PLAYERS or camera.is_new(kiosk):
        return None
    return Page(Headline(""), NO_SCENE, tap=home.at_the_table(kiosk).tap)


def host_menu(kiosk: KioskState) -> Page:
    menu = list(menus.amends(kiosk))
    if kiosk.in_play:
        menu += [menus.enter_a_throw()] * turn.awaits_a_person(kiosk)
        menu.append(menus.end_the_game())
    else:
        game = game_words()[kiosk.draft.game].title
        menu.append(Action(_("Game and stakes"), to=choices.game_and_options, value=game))
    menu += [Action(_("Tonight"), to=evening.tonight), evening.open_evenings()]
    if kiosk.has_camera:
        menu.append(Action(_("Aim the camera"), to=_aim))
    menu.append(Action(_("Dice and camera"), to=camera.dice_menu))
    if kiosk.warnings:
        menu.append(Action(_("Warnings"), to=evening.warnings, value=str(len(kiosk.warnings))))
    if kiosk.can_shut_down:
        yes = Action(_("Yes, restart"), (Restart(),), close=ALL)
        detail = _("The game carries on from here, and phones come back by themselves.")
        menu.append(Action(_("Restart"), to=confirm(_("Restart?"), detail, NO_SCENE, yes)))
    menu.append(menus.switch_off(kiosk))
    return Page(Headline(_("Menu")), NO_SCENE, tuple(menu))


def _aim(kiosk: KioskState) -> Page:
    headline = camera.welcome(kiosk).headline
    return Page(headline, camera.live_view(kiosk), (go_back(),), stays_open=True)
