"""Sets up and plays any game. Callers need know none of them by name."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pi_table.errors import PiTableError
from pi_table.game.base import Game, Tokens
from pi_table.game.catalogue import USUAL_GAME, find_game
from pi_table.game.dice import PIPS, SYMBOLS, USUAL_PIPS, parse_pips, pip_meanings
from pi_table.game.players import checked_players
from pi_table.game.state import (
    TO_THE_LEFT,
    TO_THE_RIGHT,
    Effect,
    EffectKind,
    Pick,
    Player,
    Question,
    Roll,
    Setup,
    State,
)
from pi_table.game.turn import RollResolver


def new_setup(
    players: Iterable[Player | str],
    game: str = USUAL_GAME,
    options: Mapping[str, int] | None = None,
    *,
    pips: str = USUAL_PIPS,
    adults: bool = False,
    starter: int = 0,
    direction: int = TO_THE_LEFT,
) -> Setup:
    """Checks everything, and gives each option that is left out its default."""
    rules, seated = find_game(game), checked_players(players)
    values = _checked_options(rules, options or {})
    if not rules.seats_computers and any(player.computer for player in seated):
        raise PiTableError(f"The {rules.name} game cannot have computer players.")
    if needs_adults(game, values) and not adults:
        raise PiTableError("Drinking is for adults. The host must confirm that every player is.")
    if starter not in range(len(seated)):
        raise PiTableError(f"There is no seat {starter + 1} to start from.")
    if direction not in (TO_THE_LEFT, TO_THE_RIGHT):
        raise PiTableError("The turn passes either to the left or to the right.")
    return Setup(rules.name, seated, values, parse_pips(pips), adults, starter, direction=direction)


def check_saved(setup: Setup) -> None:
    """Raises PiTableError for a setup that `new_setup` could not have made."""
    same = new_setup(
        setup.players,
        setup.game,
        setup.options,
        pips=setup.pips,
        adults=setup.adults,
        starter=setup.starter,
        direction=setup.direction,
    )
    if (same.options, same.pips) != (setup.options, setup.pips) or setup.carried < 0:
        raise PiTableError("The game's options are not ones that this release knows.")


def needs_adults(game: str, options: Mapping[str, int]) -> bool:
    rules = find_game(game)
    return rules.for_adults or any(each.adults and options.get(each.key) for each in rules.options)


def _checked_options(game: Game, given: Mapping[str, int]) -> dict[str, int]:
    known = {option.key: option for option in game.options}
    for key, value in given.items():
        if key not in known:
            offered = ", ".join(known).replace("_", "-")
            raise PiTableError(
                f"The option {key.replace('_', '-')!r} does not fit the {game.name} game, "
                f"which has {offered}."
            )
        if value not in (allowed := known[key].allowed):
            raise PiTableError(
                f"The option {key!r} must be from {allowed[0]} to {allowed[-1]}, not {value}."
            )
    return {key: int(given.get(key, option.default)) for key, option in known.items()}


def game_of(setup: Setup) -> Game:
    return find_game(setup.game)


def tokens(setup: Setup) -> Tokens:
    return game_of(setup).tokens(setup)


def meaning(setup: Setup, face: str) -> str:
    """The symbol that a face stands for in this game. A symbol stands for itself."""
    return pip_meanings(game_of(setup).die, setup.pips).get(face, face)


def faces_like(setup: Setup, face: str) -> tuple[str, ...]:
    """What a die that was read as `face` might really show."""
    return PIPS if face in PIPS else tuple(dict.fromkeys(game_of(setup).die))


def start(setup: Setup) -> State:
    each, pot = game_of(setup).opening(setup)
    chips = (each,) * len(setup.players)
    return State(setup, chips, pot + setup.carried, setup.starter, direction=setup.direction)


def dice_wanted(state: State) -> int:
    return 0 if state.over else game_of(state.setup).dice_wanted(state)


def next_up(state: State) -> int | None:
    """Who rolls after this turn, unless it brings a skipped player back."""
    return None if state.over else state.holder_after(state.turn)


def choice(state: State, roll: Roll) -> Question | None:
    """The roller's next decision. Ask with `Roll(())` before the throw, and again after it."""
    if state.over:
        return None
    if roll.faces:
        _check(state, roll)
    return game_of(state.setup).choice(state, roll)


def before_the_throw(state: State, picks: tuple[Pick, ...]) -> tuple[Pick, ...]:
    """Those of a roll's picks that were made before its faces were known."""
    asked = choice(state, Roll(()))
    return tuple(each for each in picks if asked and each.kind == asked.kind)


def usual_bet(state: State) -> tuple[Pick, ...]:
    """What is chosen before the throw, unless the roller says otherwise."""
    return tuple(asked.answers[asked.default].pick for asked in [choice(state, Roll(()))] if asked)


def with_defaults(state: State, roll: Roll) -> Roll:
    """The roll with every open choice answered as a computer player would."""
    while asked := choice(state, roll):
        roll = roll.with_pick(asked.answers[asked.default].pick)
    return roll


def with_faces(state: State, roll: Roll, faces: tuple[str, ...]) -> Roll:
    """The roll with other faces. Picks that still fit are kept; choices may be left open."""
    changed = Roll(faces)
    for pick in roll.picks:
        asked = choice(state, changed)
        if asked and any(answer.pick == pick for answer in asked.answers):
            changed = changed.with_pick(pick)
    return changed


def play(state: State, roll: Roll) -> tuple[State, tuple[Effect, ...]]:
    """Raises PiTableError for a roll that is not legal."""
    _check(state, roll)
    game = game_of(state.setup)
    turn = game.begin(state, roll)
    game.resolve(turn)
    return turn.finish()


def part_way(state: State, effects: Iterable[Effect]) -> State:
    """The table in the middle of a roll, which has done this much."""
    turn = RollResolver(state, Roll(()), ())
    for effect in effects:
        if effect.kind is EffectKind.MOVE:
            turn.move(effect.source, effect.target, effect.count)
    return replace(state, chips=tuple(turn.chips), pot=turn.pot)


def _check(state: State, roll: Roll) -> None:
    game, roller = game_of(state.setup), state.setup.players[state.turn].name
    if state.over:
        raise PiTableError("The game is already over, so there can be no further roll.")
    for face in roll.faces:
        if face not in SYMBOLS + PIPS:
            raise PiTableError(f"{face!r} is not a face.")
        if face not in game.die + PIPS:
            raise PiTableError(f"The {game.name} game has no {face} face.")
    for pick in roll.picks:
        if all(pick.kind != kind.word for kind in game.pick_kinds):
            raise PiTableError(f"The {game.name} game has no {pick.kind!r}.")
    if len(roll.faces) != (wanted := game.dice_wanted(state)):
        dice = "1 die" if wanted == 1 else f"{wanted} dice"
        raise PiTableError(f"{roller} must roll {dice}, not {len(roll.faces)}.")
