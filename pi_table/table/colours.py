"""The seats' colours. Until a guest gives a name, they go by that of their colour."""

from pi_table.wording import languages, say

NAMELESS = "Seat "  # begins the id of a guest who sat down without a name
PALETTE = 12  # colours, after which they begin again


def colour_names() -> tuple[str, ...]:
    """In the order of the display's palette."""
    return (
        *(say("Coral"), say("Sky"), say("Sunny"), say("Violet"), say("Mint"), say("Rose")),
        *(say("Teal"), say("Amber"), say("Indigo"), say("Lime"), say("Sandy"), say("Pearl")),
    )


def first_release_names() -> tuple[str, ...]:
    """Its nameless seats have no ids, and are known by these alone."""
    with languages.speaking(languages.ENGLISH):
        return colour_names()


def default_name(colour: int) -> str:
    if colour in range(PALETTE):
        return colour_names()[colour]
    return say("Player {number}", number=colour + 1)
