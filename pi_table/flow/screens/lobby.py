"""Before a game: who sits where."""

from dataclasses import replace
from functools import partial

from pi_table.errors import PiTableError
from pi_table.flow.commands import Redraft, SetAway, Start
from pi_table.flow.draft import COLOUR_NAMES, Draft, house_draft, same_again
from pi_table.flow.ledger import seating_plan, tabletop
from pi_table.flow.page import ALL, BACK, PATIENT, Action, Page, confirm
from pi_table.flow.scenes import Headline
from pi_table.flow.world import World
from pi_table.game.players import FEWEST_PLAYERS, MOST_PLAYERS, SOLO, clean_name
from pi_table.game.state import Player
from pi_table.hardware.camera.messages import CameraState

_OFFERED_NAMES = 40


def lobby(world: World) -> Page:
    draft = world.draft
    if len(draft.players) < FEWEST_PLAYERS:
        headline = Headline("Left, Center, Right", "Tap once for each player, going clockwise.")
        tap = Action("Take a seat", (Redraft(draft.with_new_seat(len(draft.players))),), to=seating)
        return Page(headline, seating_plan(world), tap=tap, timeout=None)
    title = f"{len(draft.players)} players, ready?" if world.changed_draft else "Same table again?"
    headline = Headline(title, _objection(world) or _dice_in_use(world))
    return Page(headline, seating_plan(world), tap=start(world, "Start"), timeout=None)


def start(world: World, label: str) -> Action:
    """Starts the next game, or leads to whatever stands in its way."""
    draft = world.draft
    if objection := _objection(world):
        return Action("Change the players", to=players, help=objection)
    begin = Start(replace(draft, adults=draft.needs_adults).setup(world.table, world.settings))
    if draft.adults or not draft.needs_adults:
        return Action(label, (begin,), close=ALL, guard=0)
    ask = partial(
        confirm,
        question="Is every player an adult?",
        detail="This game has drinking in it. Any drink will do, and anyone may stop.",
        scene=seating_plan(world),
        yes=Action("Yes, all adults", (begin,), close=ALL),
    )
    return Action(label, to=ask, guard=0)


def seating(world: World) -> Page:
    """One tap for each seat."""
    draft, seats = world.draft, len(world.draft.players)
    headline = Headline(
        "1 player" if seats == 1 else f"{seats} players",
        "Tap once for each player, going clockwise. Hold when all are seated.",
    )
    add = Action("Add a seat", (Redraft(draft.with_new_seat(seats)),))
    if seats == 1:
        hold = Action("Play the computer", (Redraft(_solo(world)),), close=ALL)
    else:
        hold = Action("All seated", close=ALL)
    return Page(
        headline,
        seating_plan(world, lit=seats - 1 if seats else None),
        tap=add if seats < MOST_PLAYERS else None,
        hold=hold,
        timeout=PATIENT,
    )


def players(world: World) -> Page:
    draft = world.draft
    menu = [BACK]
    if len(draft.players) < MOST_PLAYERS:
        menu.append(Action("Add a player", to=newcomer))
    menu += [
        Action(
            player.name,
            to=partial(_seat, seat=seat),
            value="computer" if player.computer else "",
            scene=seating_plan(world, lit=seat),
        )
        for seat, player in enumerate(draft.players)
    ]
    headline = Headline("Players", _objection(world) or "Choose a seat to name it or change it.")
    return Page(headline, seating_plan(world), tuple(menu), timeout=PATIENT)


def another_table(world: World) -> Page:
    draft = world.draft
    afresh = replace(draft, players=()).with_new_seat(0)
    menu = [BACK, Action("Seat new players", (Redraft(afresh),), seating, ALL)]
    tables = {"Play the computer": _solo(world)}
    if world.table.same_again:
        tables["The last table again"] = same_again(world.table, world.settings)
    for label, each in tables.items():
        menu.append(
            Action(label, (Redraft(each),), close=ALL, scene=seating_plan(world, None, each))
        )
    return Page(Headline("Another table"), seating_plan(world), tuple(menu), timeout=PATIENT)


def _solo(world: World) -> Draft:
    draft = world.draft if world.draft.rules.seats_computers else house_draft(world.settings)
    return replace(draft, players=SOLO)


def newcomer(world: World) -> Page:
    draft = world.draft
    menu = [BACK]
    for seat in range(1, len(draft.players) + 1) if draft.players else [0]:
        larger = draft.with_new_seat(seat)
        menu.append(
            Action(
                f"Left of {draft.names[seat - 1]}" if seat else "The first seat",
                (Redraft(larger),),
                partial(_name, seat=seat),
                close=1,
                scene=seating_plan(world, seat, larger),
            )
        )
    headline = Headline("Where do they sit?", "They join the next game." if world.in_play else "")
    return Page(headline, seating_plan(world), tuple(menu), timeout=PATIENT)


def guests(world: World) -> Page:
    """Arrivals and departures while a game is on."""
    match, scene = world.match, tabletop(world)
    menu = [BACK]
    if len(world.draft.players) < MOST_PLAYERS:
        menu.append(Action("Someone arrives", to=newcomer, help="They join the next game."))
    for seat, player in enumerate(match.setup.players):
        if not player.computer:
            away = seat not in match.away
            redraft = (Redraft(_after_leaving(world, seat)),) if world.changed_draft else ()
            menu.append(
                Action(
                    player.name,
                    (SetAway(seat, away), *redraft),
                    close=ALL,
                    value="leaves" if away else "is back",
                    help="The computer rolls for them until this game ends." if away else "",
                    scene=replace(scene, lit=seat, next_up=None),
                )
            )
    return Page(Headline("Who comes or goes?"), scene, tuple(menu))


def _after_leaving(world: World, seat: int) -> Draft:
    """The next game without this seat's guest, or with them again if they were away."""
    draft, players = world.draft, world.match.setup.players
    if seat not in world.match.away:
        return draft.without(players[seat].name)
    if draft.has(players[seat].name) or len(draft.players) == MOST_PLAYERS:
        return draft
    before = [draft.names.index(each.name) for each in players[:seat] if each.name in draft.names]
    place = before[-1] + 1 if before else 0
    return draft.with_new_seat(place).with_player(place, players[seat])


def _seat(world: World, seat: int) -> Page:
    draft = world.draft
    player = draft.players[seat]
    switched = draft.with_player(seat, replace(player, computer=not player.computer))
    menu = (
        BACK,
        Action("Name", to=partial(_name, seat=seat), close=1, value=player.name),
        Action(
            "Played by", (Redraft(switched),), value="computer" if player.computer else "a guest"
        ),
        Action("Remove this seat", (Redraft(draft.without(player.name)),), close=1),
    )
    return Page(Headline(player.name), seating_plan(world, seat), menu, 1, timeout=PATIENT)


def _name(world: World, seat: int) -> Page:
    draft, typed = world.draft, world.typed
    player = draft.players[seat]

    def called(name: str, label: str) -> Action:
        renamed = draft.with_player(seat, Player(name, player.computer))
        return Action(label, (Redraft(renamed),), close=1, scene=seating_plan(world, seat, renamed))

    known = dict.fromkeys((*world.settings.names, *world.table.earlier_names, *COLOUR_NAMES))
    free = [
        name
        for name in known
        if name.casefold().startswith(typed.casefold()) and _usable(name) and not draft.has(name)
    ]
    menu = [Action(f"Keep {player.name}", close=1)]
    detail = "Choose a name, or type one."
    if _usable(typed) and draft.without(player.name).has(typed):
        detail = f"Another player is called {typed.strip()}."
    elif _usable(typed):
        menu.insert(0, called(clean_name(typed), f"Use {typed.strip()}"))
    menu += [called(name, name) for name in free[:_OFFERED_NAMES] if name != typed.strip()]
    return Page(
        Headline(f"{typed}_" if typed else "Who sits here?", detail),
        seating_plan(world, seat),
        tuple(menu),
        timeout=PATIENT,
        takes_text=True,
    )


def _usable(name: str) -> bool:
    try:
        clean_name(name)
    except PiTableError:
        return False
    return True


def _objection(world: World) -> str | None:
    try:
        replace(world.draft, adults=True).setup(world.table, world.settings)
    except PiTableError as error:
        return str(error)
    return None


def _dice_in_use(world: World) -> str:
    if world.reads_dice:
        return "Tap to start. Then throw into the tray, and the camera keeps score."
    if world.camera.state is CameraState.STARTING:
        return "Looking for the camera. The button can roll meanwhile."
    return "The button rolls the dice." if world.has_camera else "No camera, so the button rolls."
