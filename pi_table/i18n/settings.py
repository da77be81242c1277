"""Each setting in words, for the host's phone."""

from pi_table.i18n import _
from pi_table.i18n.games import Description


def caller_levels() -> dict[str, str]:
    return {"off": _("Off"), "turns": _("Turns only"), "full": _("Everything")}


def setting_words() -> dict[str, Description]:
    return {key: words for group in setting_groups().values() for key, words in group.items()}


def setting_groups() -> dict[str, dict[str, Description]]:
    def later(about: str) -> str:
        return _("{about} It counts after a restart.", about=about)

    pin = later(_("A GPIO number from 2 to 27, or “none”."))
    groups = {
        _("The game"): {
            "names": (_("Names to offer"), _("One to a line, up to 200.")),
            "chips": (_("Starting chips"), _("For a new table: 1 to 20.")),
            "stake_cents": (_("Stake"), _("For a new table: a chip’s worth, in cents.")),
            "currency": (_("Currency"), _("Up to 4 characters.")),
            "pips": (_("Pips for L, C, R"), _("Three different numbers from 1 to 6.")),
            "adult_games": (
                _("Adult games"),
                _("Offers the games and options with drinking."),
            ),
            "swigs": (_("Swigs a bottle"), _("For a new table: 1 to 50.")),
            "show_odds": (
                _("Live odds"),
                _("Each seat's chance to win, in games that have odds."),
            ),
            "child_lock": (_("Child lock"), _("On the kiosk, only rolls work.")),
        },
        _("Screen and sound"): {
            "language": (_("Language"), _("Each phone follows its own browser.")),
            "caller": (_("Caller"), _("Says the turns and the rolls aloud.")),
            "voice": (_("Voice"), ""),
            "mute": (_("Mute"), ""),
            "volume": (_("Volume"), _("From 0 to 100.")),
            "speaker": (_("Sound output"), ""),
            "reduced_motion": (
                _("Reduced motion"),
                _("No tumbling dice, flying chips or confetti."),
            ),
            "flat": (_("Flat on the table"), _("Each seat’s plate faces that seat.")),
            "rotation": (_("Rotation"), ""),
        },
        _("The camera"): {
            "dice": (_("Our dice"), ""),
            "cup": (
                _("Dice cup"),
                _("Scores dice as soon as they are uncovered, or set down."),
            ),
            "camera": (_("Camera"), later(_("“auto”, “module”, “usb”, “none” or a path."))),
            "mains_hz": (_("Mains frequency"), later(_("Keeps lamps from flickering."))),
            "focus_cm": (_("Focus"), later(_("From 10 to 200 centimetres, or “auto”."))),
            "region": (
                _("The tray in the picture"),
                _("Left, top, right and bottom, from 0 to 1."),
            ),
            "region_camera": (_("The camera that was set up"), _("Others ignore the tray.")),
        },
        _("The button"): {
            "hold_seconds": (_("Length of a hold"), later(_("From 0.3 to 5 seconds."))),
            "button_pin": (_("Main button"), pin),
            "undo_pin": (_("Undo button"), pin),
            "lamp_pin": (_("Lamp"), pin),
            "gpio_chip": (_("GPIO chip"), later(_("Its number, or “auto”."))),
        },
        _("Phones"): {
            "phones": (_("Phones"), _("Turning this off shuts this phone out too.")),
            "phones_port": (_("Port"), _("From 1024 to 65535. Everyone must scan again.")),
        },
    }
    return {
        heading: {key: Description(*words) for key, words in group.items()}
        for heading, group in groups.items()
    }
