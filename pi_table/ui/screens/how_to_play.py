"""How to play: first in moving pictures, and then in words."""

from dataclasses import replace

from pi_table.game import rules
from pi_table.game.dice import DOT, MOST_DICE
from pi_table.game.state import EffectKind, Player, Roll, Setup, State
from pi_table.i18n import _, games
from pi_table.ui.page import Action, Page, text_page
from pi_table.ui.scenes import ExampleRoll, Headline, HowToPlayScene, TextScene
from pi_table.ui.state import KioskState


def how_to_play(kiosk: KioskState) -> Page:
    """The pictures are worked out by the rules, at a table of three."""
    setup = replace(_setup(kiosk), players=tuple(map(Player, "abc")), starter=0, carried=0)
    game = rules.game_of(setup)
    tables = [State(setup, (held, 3, 3), 3, 0) for held in range(1, MOST_DICE + 1)]
    examples = [_example(tables[-1], face) for face in dict.fromkeys(game.die)]
    dice = tuple(map(rules.dice_wanted, tables))
    scene = HowToPlayScene(tuple(examples), game.tokens(setup), dice)
    tap = Action(_("The rules in words"), to=_in_words, close=1)
    return text_page(_headline(setup), scene, tap)


def _example(state: State, face: str) -> ExampleRoll:
    """The face among dots. Where dots alone do something, they are shown together."""
    faces = (face, *[DOT] * (rules.dice_wanted(state) - 1))
    __, effects = rules.play(state, rules.with_defaults(state, Roll(faces)))
    move = next((each for each in effects if each.kind is EffectKind.MOVE and each.die == 0), None)
    return ExampleRoll(faces if face == DOT and move else (face,), move)


def _in_words(kiosk: KioskState) -> Page:
    setup = _setup(kiosk)
    lines = games.how_to_play(setup)
    if kiosk.reads_dice and kiosk.dice_set == "pips":
        pips = dict(zip(("left", "centre", "right"), setup.pips, strict=True))
        lines += (_("With ordinary dice, {left} is L, {centre} is C and {right} is R.", **pips),)
    return text_page(_headline(setup), TextScene(lines, rules.game_of(setup).die))


def _setup(kiosk: KioskState) -> Setup:
    return kiosk.match.setup if kiosk.in_play else kiosk.draft.unchecked(kiosk.settings)


def _headline(setup: Setup) -> Headline:
    return Headline(_("How to play {game}", game=games.game_words()[setup.game].title))
