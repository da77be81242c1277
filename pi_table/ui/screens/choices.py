"""Choosing the game and its options, and the kiosk's own settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pi_table.game.catalogue import GAMES, OPTIONS
from pi_table.i18n import _, languages
from pi_table.i18n.games import game_words, on_or_off, option_value, option_words
from pi_table.i18n.settings import caller_levels
from pi_table.table.commands import PlanNextGame
from pi_table.table.seating import house_draft
from pi_table.ui.commands import ChangeSettings
from pi_table.ui.page import ALL, LONG_TIMEOUT, Action, Page, go_back, route
from pi_table.ui.scenes import Headline, Scene
from pi_table.ui.screens import players, starting
from pi_table.ui.state import KioskState
from pi_table.ui.table_scene import seating_plan, tabletop

_VOLUMES = (20, 40, 70, 100)
ROTATIONS = (0, 90, 180, 270)


def game_and_options(kiosk: KioskState) -> Page:
    draft = kiosk.draft
    title, about = game_words()[draft.game]
    menu = [go_back(), Action(_("Game"), to=_games, value=title, help=about)]
    for option in draft.rules.options:
        value = draft.value(option)
        if option.adults and not (kiosk.settings.adult_games or value):
            continue
        title, about = option_words()[option.key]
        row = Action(title, value=option_value(option, value, kiosk.settings.currency), help=about)
        if option.is_switch:
            menu.append(
                replace(row, commands=(PlanNextGame(draft.with_option(option.key, 1 - value)),))
            )
        else:
            menu.append(replace(row, to=route(_values, key=option.key)))
    menu.append(starting.start(kiosk, _("Start the game")))
    return Page(
        Headline(_("Game and stakes")), seating_plan(kiosk), tuple(menu), timeout=LONG_TIMEOUT
    )


def _games(kiosk: KioskState) -> Page:
    names = [game.name for game in GAMES if kiosk.settings.adult_games or not game.for_adults]
    rows = {
        name: players.redraft(kiosk, game_words()[name].title, replace(kiosk.draft, game=name))
        for name in names
    }
    return pick_one(Headline(_("Which game?")), seating_plan(kiosk), rows, kiosk.draft.game)


def _values(kiosk: KioskState, key: str) -> Page:
    draft, option, currency = kiosk.draft, OPTIONS[key], kiosk.settings.currency
    values = sorted({*option.menu, draft.value(option), house_draft(kiosk.settings).value(option)})
    rows = {
        n: players.redraft(kiosk, option_value(option, n, currency), draft.with_option(key, n))
        for n in values
    }
    return pick_one(Headline(*option_words()[key]), seating_plan(kiosk), rows, draft.value(option))


def pick_one(headline: Headline, scene: Scene, rows: Mapping[Any, Action], present: Any) -> Page:
    """A row for each value. It starts on the present one, and closes on any choice."""
    menu = tuple(
        replace(row, close=1, value=_("now") if value == present else "")
        for value, row in rows.items()
    )
    return Page(headline, scene, menu, list(rows).index(present) if present in rows else 0)


def configure(
    kiosk: KioskState, key: str, value: object
) -> tuple[ChangeSettings | PlanNextGame, ...]:
    """Without adult games, the next game cannot be one."""
    if key == "adult_games" and not value and kiosk.draft.needs_adults:
        return ChangeSettings({key: value}), PlanNextGame(
            house_draft(kiosk.settings, kiosk.draft.players)
        )
    return (ChangeSettings({key: value}),)


def preferences(kiosk: KioskState) -> Page:
    settings = kiosk.settings

    def switch(label: str, key: str, about: str = "") -> Action:
        on = getattr(settings, key)
        return Action(label, configure(kiosk, key, not on), value=on_or_off(on), help=about)

    def several(label: str, key: str, values: tuple[int, ...], unit: str) -> Action:
        screen = route(_setting, label=label, key=key, values=values, unit=unit)
        return Action(label, to=screen, value=f"{getattr(settings, key)}{unit}")

    menu = (
        go_back(),
        switch(_("Mute"), "mute"),
        several(_("Volume"), "volume", _VOLUMES, "%"),
        Action(_("Sound output"), to=_speakers, value=speaker_names(kiosk)[settings.speaker]),
        Action(
            _("Caller"),
            to=_caller,
            value=caller_levels()[settings.caller],
            help=_("Says the turns and the rolls aloud."),
        ),
        switch(
            _("Reduced motion"),
            "reduced_motion",
            _("No tumbling dice, flying chips or confetti."),
        ),
        switch(
            _("Live odds"),
            "show_odds",
            _("Each seat's chance to win, in games that have odds."),
        ),
        switch(_("Flat on the table"), "flat", _("Each seat’s plate faces that seat.")),
        several(_("Rotation"), "rotation", ROTATIONS, "°"),
        switch(_("Adult games"), "adult_games", _("Offers the games and options with drinking.")),
        Action(
            _("Child lock"),
            (ChangeSettings({"child_lock": True}),),
            close=ALL,
            help=_("Only rolls work. To open it, hold, and do what the screen says."),
        ),
    )
    return Page(Headline(_("Settings")), tabletop(kiosk), menu)


def open_languages(kiosk: KioskState) -> Action:
    code = kiosk.settings.language.upper()
    return Action(_("Language"), to=_languages, value=code, has_globe=True)


def _languages(kiosk: KioskState) -> Page:
    rows = {
        each: Action(languages.own_name(each), (ChangeSettings({"language": each}),))
        for each in languages.available()
    }
    return pick_one(Headline(_("Language")), tabletop(kiosk), rows, kiosk.settings.language)


def _caller(kiosk: KioskState) -> Page:
    """It stays open, so that the host can hear each in turn."""

    def rows(key: str, names: dict[str, str]) -> list[Action]:
        present = getattr(kiosk.settings, key)
        return [
            Action(name, (ChangeSettings({key: each}),), value=_("now") if each == present else "")
            for each, name in names.items()
        ]

    voices = rows("voice", voice_names(kiosk)) if kiosk.voices else []
    headline = Headline(_("Caller"), _("Says the turns and the rolls aloud."))
    return Page(headline, tabletop(kiosk), (go_back(), *rows("caller", caller_levels()), *voices))


def voice_names(kiosk: KioskState) -> dict[str, str]:
    names = {"auto": _("Automatic voice"), "espeak": _("Robot voice")}
    return names | {
        each: each for each in (*kiosk.voices, kiosk.settings.voice) if each not in names
    }


def _speakers(kiosk: KioskState) -> Page:
    """It stays open, so that the host can try each in turn."""
    present = kiosk.settings.speaker
    rows = [
        Action(
            name, (ChangeSettings({"speaker": card}),), value=_("now") if card == present else ""
        )
        for card, name in speaker_names(kiosk).items()
    ]
    headline = Headline(_("Sound output"), _("A tune plays on the one that you choose."))
    return Page(headline, tabletop(kiosk), (go_back(), *rows))


def speaker_names(kiosk: KioskState) -> dict[str, str]:
    names = {"auto": _("Automatic")} | {each.card: each.name for each in kiosk.sound_outputs}
    names.setdefault(kiosk.settings.speaker, kiosk.settings.speaker)  # it may be unplugged
    return names


def _setting(kiosk: KioskState, label: str, key: str, values: tuple[Any, ...], unit: str) -> Page:
    present = getattr(kiosk.settings, key)
    offered = sorted({*values, present})
    rows = {value: Action(f"{value}{unit}", (ChangeSettings({key: value}),)) for value in offered}
    return pick_one(Headline(label), tabletop(kiosk), rows, present)
