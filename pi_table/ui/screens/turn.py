"""A player's turn: the throw or the virtual roll, and the choices before and after it."""

from dataclasses import replace

from pi_table.camera.messages import ThrowSeen
from pi_table.game import rules
from pi_table.game.dice import PIPS
from pi_table.game.state import Answer, Pick, Question, Roll, State
from pi_table.i18n import _, ngettext
from pi_table.i18n.amounts import held
from pi_table.i18n.games import answer_label, answer_note, call, face_name
from pi_table.i18n.money import money
from pi_table.i18n.rolls import flaw_advice
from pi_table.table.commands import ScoreRoll, UpdateTurn
from pi_table.table.evening import buy_in, winners_gain
from pi_table.table.state import PendingTurn
from pi_table.ui import table_scene
from pi_table.ui.page import ALL, Action, Page, PageLifetime, Timeout, decline
from pi_table.ui.scenes import TUMBLE_SECONDS, Headline
from pi_table.ui.screens import child_lock
from pi_table.ui.state import KioskState

COMPUTER_SECONDS = 2.2  # long enough to follow the roll before
COMPUTER_WAKING_SECONDS = 5.0  # after an undo or a restart, time to reach for the menu
SEEN_SECONDS = 1.2  # after a roll, before a tap makes the next. Lowering it lets turns go unseen.


def turn(kiosk: KioskState) -> Page:
    match = kiosk.match
    state, scene = match.state, table_scene.table_scene_of(kiosk)
    wanted = rules.dice_wanted(state)
    headline = _headline(state, ngettext("roll {count} die", "roll {count} dice", wanted), wanted)
    if not match.steps and (opening := _opening_words(kiosk)):
        headline = replace(headline, detail=opening)
    elif at_stake := table_scene.chance_to_end_text(state, picks_before_throw(kiosk)):
        headline = replace(headline, detail=at_stake, is_urgent=True)
    if match.is_computer(state.turn):
        roll = rules.with_defaults(state, Roll(match.virtual_faces(), picks_before_throw(kiosk)))
        go = _paced(kiosk, Action(_("Hurry the computer"), (ScoreRoll(roll, virtual=True),)))
        pause = COMPUTER_SECONDS + _suspense(kiosk)
        pause = COMPUTER_WAKING_SECONDS if kiosk.last_change.rolled_at is None else pause
        headline = replace(
            headline, call=ngettext("rolls {count} die", "rolls {count} dice", wanted)
        )
        return Page(headline, scene, tap=go, timeout=Timeout(pause, go), wants_press=False)

    headline = table_scene.drinkers_headline(kiosk) or headline
    if state.turn in match.away and not headline.also:
        away = _("{name} is away. Someone roll for them.", name=match.setup.names[state.turn])
        headline = replace(headline, detail=away, is_urgent=True)
    if kiosk.flaw:
        headline = replace(headline, detail=flaw_advice(kiosk.flaw), is_urgent=False)
    real = kiosk.uses_real_dice
    tap = None if real else roll_virtually(kiosk)
    if asked := choice_before_throw(kiosk):
        chosen = asked.answers[asked.default]
        other = asked.answers[(asked.default + 1) % len(asked.answers)]
        detail = headline.detail or _about_the_bet(kiosk, chosen)
        aside = answer_label(state, chosen)
        headline = replace(headline, detail=detail, aside=aside, aside_is_chosen=True)
        if tap:
            tap = replace(tap, label=_("Commit {count} and roll", count=chosen.pick.value))
        elif other is not chosen:
            label = _("Commit {count} instead", count=other.pick.value)
            tap = replace(answer_before_throw(kiosk, other), label=label)
    asks_first = Action(_("Roll on screen"), to=_confirm_virtual_roll)
    buttons = (*bets(kiosk), asks_first if real else roll_virtually(kiosk))
    return Page(
        headline,
        scene,
        tap=tap,
        phone_buttons=buttons,
        timeout=None,
        lifetime=PageLifetime.TURN,
        wants_press=not real,
    )


def roll_virtually(kiosk: KioskState) -> Action:
    faces = kiosk.match.virtual_faces()
    action = accept(kiosk, PendingTurn(picks_before_throw(kiosk), faces=faces, virtual=True))
    label = ngettext("Roll {count} die", "Roll {count} dice", len(faces))
    return _paced(kiosk, replace(action, label=label))


def accept_faces(kiosk: KioskState, faces: tuple[str, ...], seen: ThrowSeen | None) -> Action:
    return accept(kiosk, PendingTurn(picks_before_throw(kiosk), seen, faces))


def accept(kiosk: KioskState, pending: PendingTurn) -> Action:
    """Scores the roll, unless it leaves the roller something to decide."""
    state, roll = kiosk.match.state, Roll(pending.faces, pending.picks)
    while (asked := rules.choice(state, roll)) and len(asked.answers) == 1:
        roll = roll.with_pick(asked.answers[0].pick)
    if asked:
        return Action(commands=(UpdateTurn(replace(pending, picks=roll.picks)),), close=ALL)
    return Action(commands=(ScoreRoll(roll, pending.virtual, pending.seen),), close=ALL)


def question(kiosk: KioskState) -> Page:
    """A choice that the dice have left to the roller."""
    state, pending, scene = kiosk.match.state, kiosk.pending, table_scene.table_scene_of(kiosk)
    asked = rules.choice(state, Roll(pending.faces, pending.picks))
    assert asked  # `accept` keeps no other roll waiting
    menu = tuple(
        replace(
            accept(kiosk, replace(pending, picks=(*pending.picks, answer.pick))),
            label=answer_label(state, answer),
            value=answer_note(answer),
            scene=None if answer.seat is None else replace(scene, lit=answer.seat, next_up=None),
        )
        for answer in asked.answers
    )
    has_left = kiosk.match.is_computer(state.turn)  # in the middle of the turn
    timeout = Timeout(COMPUTER_SECONDS, menu[asked.default]) if has_left else None
    headline = _headline(state, call(asked))
    again = _("Choice {number}", number=len(pending.picks) + 1) if pending.picks else ""
    return Page(
        replace(headline, aside=again, faces=pending.faces),
        scene,
        menu,
        asked.default,
        timeout=timeout,
        lifetime=PageLifetime.TURN,
    )


def choice_before_throw(kiosk: KioskState) -> Question | None:
    """Its default is the answer that stands: the roller's, or else the one preselected."""
    if not (asked := rules.choice(kiosk.match.state, Roll(()))):
        return None
    if bets := kiosk.match.fixed_bet:  # or as much of it as the roller now holds
        same = next((each for each in asked.answers if each.pick in bets), asked.answers[-1])
        return replace(asked, answers=(same,), default=0)
    chosen = (index for index, each in enumerate(asked.answers) if each.pick in kiosk.pending.picks)
    return replace(asked, default=next(chosen, asked.default))


def bets(kiosk: KioskState) -> tuple[Action, ...]:
    """None, in a game without a choice before the throw."""
    if not (asked := choice_before_throw(kiosk)):
        return ()
    return tuple(
        replace(
            answer_before_throw(kiosk, each),
            value=answer_note(each),
            is_chosen=place == asked.default,
        )
        for place, each in enumerate(asked.answers)
    )


def answer_before_throw(kiosk: KioskState, answer: Answer) -> Action:
    remembered = UpdateTurn(replace(kiosk.pending, picks=(answer.pick,)))
    return Action(answer_label(kiosk.match.state, answer), (remembered,), close=ALL)


def awaits_a_person(kiosk: KioskState) -> bool:
    if not kiosk.in_play or kiosk.pending.faces:
        return False
    return not kiosk.match.is_computer(kiosk.match.state.turn)


def is_legal(kiosk: KioskState, faces: tuple[str, ...]) -> bool:
    return awaits_a_person(kiosk) and has_right_count(kiosk, faces) and not objection(kiosk, faces)


def has_right_count(kiosk: KioskState, faces: tuple[str, ...]) -> bool:
    return len(faces) == rules.dice_wanted(kiosk.match.state)


def objection(kiosk: KioskState, faces: tuple[str, ...]) -> str | None:
    """Why this game cannot use these faces, if it cannot."""
    die = rules.game_of(kiosk.match.setup).die
    foreign = next((face for face in faces if face not in die + PIPS), None)
    return foreign and _("This game has no {face} face.", face=face_name(foreign))


def _confirm_virtual_roll(kiosk: KioskState) -> Page:
    """For a phone, where one stray tap must not take the place of a real throw."""
    headline = Headline(_("Roll on screen?"), _("The others are throwing real dice."))
    yes = replace(roll_virtually(kiosk), label=_("Yes, roll on screen"))
    scene = table_scene.table_scene_of(kiosk)
    return Page(headline, scene, (decline(), yes), lifetime=PageLifetime.TURN)


def _suspense(kiosk: KioskState) -> float:
    """The seconds by which the last roll's dice were slower to land than usual."""
    return max(0.0, kiosk.last_change.tumble - TUMBLE_SECONDS)


def _paced(kiosk: KioskState, roll: Action) -> Action:
    seen_at = (
        0.0
        if kiosk.last_change.rolled_at is None
        else kiosk.last_change.rolled_at + _suspense(kiosk) + SEEN_SECONDS
    )
    quiet_before = child_lock.PAUSE_SECONDS if kiosk.settings.child_lock else 0.0
    return replace(roll, guard=0, quiet_before=quiet_before, not_before=seen_at)


def _opening_words(kiosk: KioskState) -> str:
    state, setup, words = kiosk.match.state, kiosk.match.setup, []
    if setup.carried:
        chips = held(rules.tokens(setup), setup.carried)
        words.append(_("Carried over from the last game: {chips}.", chips=chips))
    if setup.stake:
        each, gain = (money(n, setup.currency) for n in (buy_in(setup), winners_gain(state)))
        words.append(_("It is {each} each, so the winner gains {gain}.", each=each, gain=gain))
    return " ".join(words)


def _about_the_bet(kiosk: KioskState, bet: Answer) -> str:
    if kiosk.match.fixed_bet:
        return _("These dice have been seen, so the bet stands.")
    if not bet.can_win:
        return _("With no bet, a C wins nothing.")
    return _("This bet can win {count} from the pot.", count=bet.can_win)


def _headline(state: State, words: str, dice: int = 0) -> Headline:
    names, following = state.setup.names, rules.next_up(state)
    aside = _("All dots to win") if following is None else _("Next: {name}", name=names[following])
    return Headline(
        names[state.turn], "", state.setup.colours[state.turn], words, dice, aside=aside
    )


def picks_before_throw(kiosk: KioskState) -> tuple[Pick, ...]:
    asked = choice_before_throw(kiosk)
    return (asked.answers[asked.default].pick,) if asked else ()
