"""Before a game: who sits where."""

from dataclasses import replace

from pi_table.camera.messages import CameraState
from pi_table.errors import PiTableError
from pi_table.flow.page import ALL, BACK, PATIENT, Action, Page, confirm, route
from pi_table.flow.scenes import Headline
from pi_table.flow.state import KioskState
from pi_table.flow.table_scene import seating_plan, tabletop
from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS, SOLO, clean_name
from pi_table.game.state import Player
from pi_table.storage.entries import Left, Returned
from pi_table.table.commands import Redraft, Start
from pi_table.table.seating import COLOUR_NAMES, Draft, house_draft, same_again
from pi_table.wording import say, say_count
from pi_table.wording.games import GAME_WORDS

_OFFERED_NAMES = 40


def lobby(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    if len(draft.players) < FEWEST_PLAYERS:
        headline = Headline(
            say("Left, Center, Right"), say("Tap once for each player, going clockwise.")
        )
        tap = Action(
            say("Take a seat"), (Redraft(draft.with_new_seat(len(draft.players))),), to=seating
        )
        return Page(headline, seating_plan(kiosk), tap=tap, timeout=None)
    title = (
        say_count("{count} player, ready?", "{count} players, ready?", len(draft.players))
        if kiosk.table.changed_draft
        else say("Same table again?")
    )
    headline = Headline(title, _objection(kiosk) or _dice_in_use(kiosk))
    return Page(headline, seating_plan(kiosk), tap=start(kiosk, say("Start")), timeout=None)


def start(kiosk: KioskState, label: str) -> Action:
    """Starts the next game, or leads to whatever stands in its way."""
    draft = kiosk.draft
    if objection := _objection(kiosk):
        return Action(say("Change the players"), to=players, help=objection)
    begin = Start(
        replace(draft, adults=draft.needs_adults).setup(kiosk.table.match, kiosk.settings)
    )
    if draft.adults or not draft.needs_adults:
        return Action(label, (begin,), close=ALL, guard=0)
    detail = say("This game has drinking in it. Any drink will do, and anyone may stop.")
    yes = Action(say("Yes, all adults"), (begin,), close=ALL)
    ask = confirm(say("Is every player an adult?"), detail, seating_plan(kiosk), yes)
    return Action(label, to=ask, guard=0)


def redraft(kiosk: KioskState, label: str, draft: Draft, seat: int | None = None) -> Action:
    """A row that shows, while it is lit, the table that choosing it would give."""
    return Action(label, (Redraft(draft),), close=1, scene=seating_plan(kiosk, seat, draft))


def seating(kiosk: KioskState) -> Page:
    """One tap for each seat."""
    draft, seats = kiosk.draft, len(kiosk.draft.players)
    headline = Headline(
        say_count("{count} player", "{count} players", seats),
        say("Tap once for each player, going clockwise. Hold when all are seated."),
    )
    add = Action(say("Add a seat"), (Redraft(draft.with_new_seat(seats)),))
    if seats == 1:
        hold = Action(say("Play the computer"), (Redraft(_solo(kiosk)),), close=ALL)
    else:
        hold = Action(say("All seated"), close=ALL)
    return Page(
        headline,
        seating_plan(kiosk, lit=seats - 1 if seats else None),
        tap=add if seats < MOST_PLAYERS else None,
        hold=hold,
        timeout=PATIENT,
    )


def players(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu = [BACK]
    if len(draft.players) < MOST_PLAYERS:
        menu.append(Action(say("Add a player"), to=newcomer))
    menu += [
        Action(
            player.name,
            to=route(_seat, seat=seat),
            value=say("computer") if player.computer else "",
            scene=seating_plan(kiosk, lit=seat),
        )
        for seat, player in enumerate(draft.players)
    ]
    headline = Headline(
        say("Players"), _objection(kiosk) or say("Choose a seat to name it or change it.")
    )
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=PATIENT)


def another_table(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    afresh = replace(draft, players=()).with_new_seat(0)
    menu = [BACK, Action(say("Seat new players"), (Redraft(afresh),), seating, ALL)]
    tables = {say("Play the computer"): _solo(kiosk)}
    if len((last := same_again(kiosk.table.match, kiosk.settings)).players) >= FEWEST_PLAYERS:
        tables[say("The last table again")] = last
    menu += [replace(redraft(kiosk, label, each), close=ALL) for label, each in tables.items()]
    return Page(Headline(say("Another table")), seating_plan(kiosk), tuple(menu), timeout=PATIENT)


def _solo(kiosk: KioskState) -> Draft:
    draft = kiosk.draft if kiosk.draft.rules.seats_computers else house_draft(kiosk.settings)
    return replace(draft, players=SOLO)


def newcomer(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    menu = [BACK]
    for seat in range(1, len(draft.players) + 1) if draft.players else [0]:
        label = say("Left of {name}", name=draft.names[seat - 1]) if seat else say("The first seat")
        row = redraft(kiosk, label, draft.with_new_seat(seat), seat)
        menu.append(replace(row, to=route(_name, seat=seat)))
    headline = Headline(
        say("Where do they sit?"), say("They join the next game.") if kiosk.in_play else ""
    )
    return Page(headline, seating_plan(kiosk), tuple(menu), timeout=PATIENT, stays_open=True)


def guests(kiosk: KioskState) -> Page:
    """Arrivals and departures while a game is on."""
    match, scene = kiosk.match, tabletop(kiosk)
    menu = [BACK]
    if len(kiosk.draft.players) < MOST_PLAYERS:
        menu.append(
            Action(say("Someone arrives"), to=newcomer, help=say("They join the next game."))
        )
    for seat, player in enumerate(match.setup.players):
        if not player.computer:
            away = seat not in match.away
            next_game = (Redraft(_after_leaving(kiosk, seat)),) if kiosk.table.changed_draft else ()
            menu.append(
                Action(
                    player.name,
                    (Left(seat) if away else Returned(seat), *next_game),
                    close=ALL,
                    value=say("leaves") if away else say("is back"),
                    help=say("The computer rolls for them until this game ends.") if away else "",
                    scene=replace(scene, lit=seat, next_up=None),
                )
            )
    return Page(Headline(say("Who comes or goes?")), scene, tuple(menu), stays_open=True)


def _after_leaving(kiosk: KioskState, seat: int) -> Draft:
    """The next game without this seat's guest, or with them again if they were away."""
    draft, players = kiosk.draft, kiosk.match.setup.players
    if seat not in kiosk.match.away:
        return draft.without(players[seat].name)
    if draft.has(players[seat].name) or len(draft.players) == MOST_PLAYERS:
        return draft
    before = [draft.names.index(each.name) for each in players[:seat] if each.name in draft.names]
    place = before[-1] + 1 if before else 0
    return draft.with_new_seat(place).with_player(place, players[seat])


def _seat(kiosk: KioskState, seat: int) -> Page:
    draft = kiosk.draft
    player = draft.players[seat]
    switched = draft.with_player(seat, replace(player, computer=not player.computer))
    menu = (
        BACK,
        Action(say("Name"), to=route(_name, seat=seat), close=1, value=player.name),
        Action(
            say("Played by"),
            (Redraft(switched),),
            value=say("computer") if player.computer else say("a guest"),
        ),
        Action(say("Remove this seat"), (Redraft(draft.without(player.name)),), close=1),
    )
    return Page(Headline(player.name), seating_plan(kiosk, seat), menu, 1, timeout=PATIENT)


def _name(kiosk: KioskState, seat: int) -> Page:
    draft, typed = kiosk.draft, kiosk.typed
    player = draft.players[seat]

    def called(name: str, label: str) -> Action:
        return redraft(kiosk, label, draft.with_player(seat, Player(name, player.computer)), seat)

    known = dict.fromkeys((*kiosk.settings.names, *kiosk.table.earlier_names, *COLOUR_NAMES))
    free = [
        name
        for name in known
        if name.casefold().startswith(typed.casefold()) and _usable(name) and not draft.has(name)
    ]
    menu = [Action(say("Keep {name}", name=player.name), close=1)]
    detail = say("Choose a name, or type one.")
    if _usable(typed) and draft.without(player.name).has(typed):
        detail = say("Another player is called {name}.", name=typed.strip())
    elif _usable(typed):
        menu.insert(0, called(clean_name(typed), say("Use {name}", name=typed.strip())))
    menu += [called(name, name) for name in free[:_OFFERED_NAMES] if name != typed.strip()]
    return Page(
        Headline(f"{typed}_" if typed else say("Who sits here?"), detail),
        seating_plan(kiosk, seat),
        tuple(menu),
        timeout=PATIENT,
        stays_open=True,
        takes_text=True,
    )


def _usable(name: str) -> bool:
    try:
        clean_name(name)
    except PiTableError:
        return False
    return True


def _objection(kiosk: KioskState) -> str | None:
    """Why the next game cannot start, if it cannot."""
    draft = kiosk.draft
    if len(draft.players) < FEWEST_PLAYERS:
        return say("A game needs at least {count} players.", count=FEWEST_PLAYERS)
    if not draft.rules.seats_computers and any(each.computer for each in draft.players):
        return say("{game} cannot have computer players.", game=GAME_WORDS[draft.game].title)
    return None


def _dice_in_use(kiosk: KioskState) -> str:
    if kiosk.reads_dice:
        return say("Tap to start. Then throw into the tray, and the camera keeps score.")
    if kiosk.camera.state is CameraState.STARTING:
        return say("Looking for the camera. The button can roll meanwhile.")
    return (
        say("The button rolls the dice.")
        if kiosk.has_camera
        else say("No camera, so the button rolls.")
    )
