"""Each setting in words, for the host's phone."""

from pi_table.wording import say
from pi_table.wording.games import Described


def caller_levels() -> dict[str, str]:
    return {"off": say("Off"), "turns": say("Turns only"), "full": say("Everything")}


def setting_words() -> dict[str, Described]:
    return {key: words for group in setting_groups().values() for key, words in group.items()}


def setting_groups() -> dict[str, dict[str, Described]]:
    def later(about: str) -> str:
        return say("{about} It counts after a restart.", about=about)

    pin = later(say("A GPIO number from 2 to 27, or “none”."))
    groups = {
        say("The game"): {
            "names": (say("Names to offer"), say("One to a line, up to 200.")),
            "chips": (say("Starting chips"), say("For a new table: 1 to 20.")),
            "stake_cents": (say("Stake"), say("For a new table: a chip’s worth, in cents.")),
            "currency": (say("Currency"), say("Up to 4 characters.")),
            "pips": (say("Pips for L, C, R"), say("Three different numbers from 1 to 6.")),
            "adult_games": (
                say("Adult games"),
                say("Offers the games and options with drinking."),
            ),
            "swigs": (say("Swigs a bottle"), say("For a new table: 1 to 50.")),
            "show_odds": (
                say("Live odds"),
                say("Each seat's chance to win, in games that have odds."),
            ),
            "child_lock": (say("Child lock"), say("On the kiosk, only rolls work.")),
        },
        say("Screen and sound"): {
            "language": (say("Language"), say("Each phone follows its own browser.")),
            "caller": (say("Caller"), say("Says the turns and the rolls aloud.")),
            "voice": (say("Voice"), ""),
            "mute": (say("Mute"), ""),
            "volume": (say("Volume"), say("From 0 to 100.")),
            "speaker": (say("Sound output"), ""),
            "reduced_motion": (
                say("Reduced motion"),
                say("No tumbling dice, flying chips or confetti."),
            ),
            "flat": (say("Flat on the table"), say("Each seat’s plate faces that seat.")),
            "rotation": (say("Rotation"), ""),
        },
        say("The camera"): {
            "dice": (say("Our dice"), ""),
            "cup": (
                say("Dice cup"),
                say("Scores dice as soon as they are uncovered, or set down."),
            ),
            "camera": (say("Camera"), later(say("“auto”, “module”, “usb”, “none” or a path."))),
            "mains_hz": (say("Mains frequency"), later(say("Keeps lamps from flickering."))),
            "focus_cm": (say("Focus"), later(say("From 10 to 200 centimetres, or “auto”."))),
            "region": (
                say("The tray in the picture"),
                say("Left, top, right and bottom, from 0 to 1."),
            ),
            "region_camera": (say("The camera that was set up"), say("Others ignore the tray.")),
        },
        say("The button"): {
            "hold_seconds": (say("Length of a hold"), later(say("From 0.3 to 5 seconds."))),
            "button_pin": (say("Main button"), pin),
            "undo_pin": (say("Undo button"), pin),
            "lamp_pin": (say("Lamp"), pin),
            "gpio_chip": (say("GPIO chip"), later(say("Its number, or “auto”."))),
        },
        say("Phones"): {
            "phones": (say("Phones"), say("Turning this off shuts this phone out too.")),
            "phones_port": (say("Port"), say("From 1024 to 65535. Everyone must scan again.")),
        },
    }
    return {
        heading: {key: Described(*words) for key, words in group.items()}
        for heading, group in groups.items()
    }
