"""The evening's best three, and its awards."""

from pi_table.flow.page import Action, Page
from pi_table.flow.scenes import Headline, Honour, Place, Podium
from pi_table.flow.screens.reading import reading
from pi_table.flow.state import KioskState
from pi_table.table.awards import Award, Feat
from pi_table.table.commands import CountAwards
from pi_table.table.evening import evening_of
from pi_table.wording import say, say_count
from pi_table.wording.amounts import money

_RANKS = 3
_MOST_PLACES = 5  # with those who share a rank


def open_podium() -> Action:
    about = say("Tonight’s best three, and the awards.")
    return Action(say("The podium"), (CountAwards(),), podium, help=about)


def podium(kiosk: KioskState) -> Page:
    return reading(Headline(say("What an evening!")), podium_scene(kiosk))


def podium_scene(kiosk: KioskState) -> Podium:
    """Of the latest game's evening, even if it has just ended. Equals share a rank."""
    evening, currency = evening_of(kiosk.match).under(kiosk.table.roster), kiosk.settings.currency
    scores = [(each.wins, each.cents) for each in evening.standings]
    ranks = [scores.index(score) + 1 for score in scores]
    # Equals stand there together or not at all, unless there would be nobody.
    left_out = min([_RANKS + 1, *(max(2, rank) for rank in ranks[_MOST_PLACES:])])
    places = tuple(
        Place(
            each.name,
            each.colour or 0,
            rank,
            say_count("{count} win", "{count} wins", each.wins),
            money(each.cents, currency, signed=True) if each.cents else "",
        )
        for each, rank in zip(evening.standings[:_MOST_PLACES], ranks, strict=False)
        if each.wins and rank < left_out
    )
    honours = tuple(
        Honour(*_words(award), guest.name, guest.colour or 0)
        for award in kiosk.table.awards or ()
        for guest in [evening.standing(award.guest)]
    )
    return Podium(places, honours)


def _words(award: Award) -> tuple[str, str]:
    count = award.count
    match award.feat:
        case Feat.LUCKIEST:
            why = say("{count} of {total} dice cost nothing", count=count, total=award.total)
            return say("Luckiest"), why
        case Feat.MOST_GENEROUS:
            why = say_count("passed on {count} chip", "passed on {count} chips", count)
            return say("Most generous"), why
        case Feat.COMEBACK:
            why = say_count(
                "won after {count} roll with no chips",
                "won after {count} rolls with no chips",
                count,
            )
        case Feat.CAUGHT_UP:
            why = say_count("won from {count} chip behind", "won from {count} chips behind", count)
    return say("Greatest comeback"), why
