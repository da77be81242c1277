"""The seats' colours. Until a guest gives a name, they go by that of their colour."""

from pi_table.wording import say

# The display's palette keeps the same order, and begins again after the last.
COLOUR_NAMES = (
    *(say("Coral"), say("Sky"), say("Sunny"), say("Violet"), say("Mint"), say("Rose")),
    *(say("Teal"), say("Amber"), say("Indigo"), say("Lime"), say("Sandy"), say("Pearl")),
)


def default_name(colour: int) -> str:
    if colour in range(len(COLOUR_NAMES)):
        return COLOUR_NAMES[colour]
    return say("Player {number}", number=colour + 1)
