"""Makes the kiosk match the table: the turn, the chips, the seats, the direction or the winner."""

from collections.abc import Iterator
from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.events import Adjusted
from pi_table.game import rules
from pi_table.game.adjustments import MOST_CHIPS, adjust, total
from pi_table.game.state import POT, TO_THE_LEFT, Adjustment, State
from pi_table.game.steps import ScoredRoll
from pi_table.i18n import _
from pi_table.i18n.games import direction_name
from pi_table.table.commands import PlanNextGame
from pi_table.ui.commands import Command, UseVirtualDice
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, PageLifetime, confirm, go_back, route
from pi_table.ui.scenes import Headline, TableScene
from pi_table.ui.screens import rolls, throws, turn
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import table_scene_of

_COUNTS_OFFERED = 12  # above and below a seat's present one


def opener(kiosk: KioskState) -> Action | None:
    match = kiosk.table.match
    if not ((match and not match.closed) or kiosk.table.reopenable):
        return None
    about = _("For when the screen and the table disagree.")
    return Action(_("Fix the score"), to=_fix_score, help=about)


def _fix_score(kiosk: KioskState) -> Page:
    menu = (*filter(None, _rows(kiosk)), Action(_("Back to the table"), close=ALL))
    return Page(Headline(_("Fix the score")), _scene(kiosk), menu)


def _rows(kiosk: KioskState) -> Iterator[Action | None]:
    """The most needed first."""
    match = kiosk.match
    if not match.closed:
        last = rolls.last_by_a_person(match) if match.steps else None
        if isinstance(last, ScoredRoll) and not last.virtual and not kiosk.pending.faces:
            index = len(match.up_to(match.place_of(last)).rolls)
            yield Action(_("Change a die"), to=route(rolls.correct, index=index), faces=last.faces)
        if match.in_play:
            yield Action(_("Whose turn"), to=_whose_turn, value=match.setup.names[match.state.turn])
        yield rolls.undo(kiosk)
        yield Action(_("Chip counts"), to=route(_chip_counts, chips=match.state.chips))
        if match.in_play:
            yield Action(_("Seats and direction"), to=_seats)
        yield Action(_("Who won"), to=_who_won)
        yield rolls.redo(match) if match.can_redo else None
        yield rolls.open_history() if match.throws else None
    if turn.awaits_a_person(kiosk):
        yield Action(_("Roll another way"), to=_without_camera)
    # After the first round, it is at the end of the rolls so far.
    if match.closed or len(match.rolls) <= len(match.setup.players):
        yield rolls.undo_the_win(kiosk)


def _without_camera(kiosk: KioskState) -> Page:
    about = _("For dice that no camera saw.")
    menu = [Action(_("Enter a throw"), to=throws.enter_faces, help=about)]
    if kiosk.uses_real_dice:
        menu += [
            replace(turn.roll_virtually(kiosk), label=_("Roll on screen")),
            Action(
                _("Put the dice away"),
                (UseVirtualDice(True),),
                close=ALL,
                help=_("From now on, a tap rolls."),
            ),
        ]
    headline = Headline(_("Roll another way"))
    return Page(headline, _scene(kiosk), (*menu, go_back()), lifetime=PageLifetime.TURN)


def _whose_turn(kiosk: KioskState) -> Page:
    """The next player and the one before are the likeliest, so they come first."""
    state = kiosk.match.state
    others = [seat for seat in state.seats_after(state.turn)[:-1] if state.chips[seat]]
    seats = dict.fromkeys([*others[:1], *others[-1:], *others])
    rows = (_row(kiosk, state.setup.names[seat], Adjustment(turn=seat)) for seat in seats)
    return _page(kiosk, Headline(_("Whose turn is it?")), *rows)


def _who_won(kiosk: KioskState) -> Page:
    state, scene = kiosk.match.state, _scene(kiosk)
    seats = [seat for seat in state.ring if seat not in state.gone and seat != state.winner]
    rows = []
    for seat in sorted(seats, key=lambda each: -state.chips[each]):
        name, lit = state.setup.names[seat], replace(scene, lit=seat, next_up=None)
        yes = Action(
            _("Yes, {name} won", name=name), (Adjusted(Adjustment(winner=seat)),), close=ALL
        )
        ask = confirm(_("Did {name} win?", name=name), _("That ends the game."), lit, yes)
        rows.append(Action(name, to=ask, scene=lit))
    return _page(kiosk, Headline(_("Who won?")), *rows)


def _seats(kiosk: KioskState) -> Page:
    match, scene = kiosk.match, _scene(kiosk)
    state, direction = match.state, -match.state.direction
    rows = [
        Action(state.setup.names[seat], to=route(_swap_with, seat=seat), scene=_lit(scene, seat))
        for seat in state.ring
    ]
    # The turn had gone on from the last roller, and so it goes the other way instead.
    last = match.steps[-1] if match.steps else None
    following = state.holder_after(last.seat, direction) if isinstance(last, ScoredRoll) else None
    plan = PlanNextGame(replace(kiosk.draft, direction=direction))
    reverse = _row(kiosk, _("Turns go"), Adjustment(following, direction=direction), plan)
    about = _("Changes the direction of play. L still passes to the left.")
    rows.append(replace(reverse, value=direction_name(state.direction), help=about))
    return _page(kiosk, Headline(_("Who has changed places?")), *rows)


def _swap_with(kiosk: KioskState, seat: int) -> Page:
    state, players = kiosk.match.state, kiosk.match.setup.players

    def swap(other: int) -> Action:
        order = tuple({seat: other, other: seat}.get(each, each) for each in state.ring)
        guests = (kiosk.table.roster.current_id(players[each].guest) for each in (seat, other))
        plan = PlanNextGame(kiosk.draft.with_swap(*guests))
        return _row(kiosk, players[other].name, Adjustment(order=order), plan)

    rows = map(swap, state.seats_after(seat, TO_THE_LEFT)[:-1])
    return _page(
        kiosk, Headline(_("{name} has swapped with whom?", name=players[seat].name)), *rows
    )


def _chip_counts(
    kiosk: KioskState, chips: tuple[int, ...], pot: int | None = None, cursor: int = 0
) -> Page:
    """Until the pot is set, it takes up any difference, so that the total stays the same."""
    state = kiosk.match.state
    counts = {seat: chips[seat] for seat in state.ring if seat not in state.gone}
    counts[POT] = max(0, total(state) - sum(chips)) if pot is None else pot
    scene = _with_counts(_scene(kiosk), chips, counts[POT])
    is_pot = rules.tokens(state.setup).look == "chips"
    names = dict(enumerate(state.setup.names)) | {POT: _("The pot") if is_pot else _("The glass")}
    rows = [
        Action(
            names[place],
            to=route(
                _count, chips=chips, pot=pot, place=place, name=names[place], now=count, row=row
            ),
            value=str(count),
            scene=_lit(scene, None if place == POT else place),
        )
        for row, (place, count) in enumerate(counts.items())
    ]
    if (chips, counts[POT]) != (state.chips, state.pot):
        rows += _use_counts(state, Adjustment(chips=chips, pot=counts[POT]), scene)
    page = _page(kiosk, Headline(_("Chip counts"), _("Choose each one that is wrong.")), *rows)
    return replace(page, scene=scene, cursor=cursor)


def _count(
    kiosk: KioskState,
    chips: tuple[int, ...],
    pot: int | None,
    place: int,
    name: str,
    now: int,
    row: int,
) -> Page:
    def with_count(count: int) -> Action:
        new = tuple(count if seat == place else held for seat, held in enumerate(chips))
        to = route(_chip_counts, chips=new, pot=count if place == POT else pot, cursor=row)
        return Action(str(count), to=to, close=2, value=_("now") if count == now else "")

    counts = range(max(0, now - _COUNTS_OFFERED), min(now + _COUNTS_OFFERED, MOST_CHIPS) + 1)
    page = _page(kiosk, Headline(_("How many: {name}", name=name)), *map(with_count, counts))
    scene = _chip_counts(kiosk, chips, pot).scene_at(row)
    return replace(page, scene=scene, cursor=counts.index(max(counts[0], now - 2)))


def _use_counts(state: State, change: Adjustment, scene: TableScene) -> list[Action]:
    """No row for counts with which the game could not go on."""
    confirmed = replace(change, changes_total=True)
    try:
        new = total(adjust(state, confirmed))
    except PiTableError:
        return []
    if new == total(state):
        return [Action(_("That is right"), (Adjusted(change),), close=ALL)]
    detail = _("That makes {new} in all, but there were {old}.", new=new, old=total(state))
    yes = Action(_("Yes, change it"), (Adjusted(confirmed),), close=ALL)
    ask = confirm(_("Change the total?"), detail, scene, yes, PageLifetime.TURN)
    return [Action(_("That is right"), to=ask, help=detail)]


def _row(
    kiosk: KioskState, label: str, change: Adjustment, plan: PlanNextGame | None = None
) -> Action:
    """While it is lit, it shows what it would do. `plan` does the same for the next game."""
    after = adjust(kiosk.match.state, change)
    scene = replace(_lit(_scene(kiosk), after.turn), order=after.order)
    commands: list[Command] = [Adjusted(change)]
    if plan and kiosk.table.changed_draft:
        commands.append(plan)
    return Action(label, tuple(commands), close=ALL, scene=scene)


def _page(kiosk: KioskState, headline: Headline, *rows: Action) -> Page:
    menu = (*rows, go_back())
    return Page(headline, _scene(kiosk), menu, timeout=LONG_TIMEOUT, lifetime=PageLifetime.TURN)


def _scene(kiosk: KioskState) -> TableScene:
    """Of the latest game, even while the next is being seated."""
    if kiosk.table.planning:
        kiosk = replace(kiosk, table=replace(kiosk.table, planning=False))
    return table_scene_of(kiosk)


def _lit(scene: TableScene, seat: int | None) -> TableScene:
    return replace(scene, lit=seat, next_up=None, last=None)


def _with_counts(scene: TableScene, chips: tuple[int, ...], pot: int) -> TableScene:
    seats = (replace(s, count=n, note="") for s, n in zip(scene.seats, chips, strict=True))
    return replace(_lit(scene, None), seats=tuple(seats), pot=pot, winner=None, announcement="")
