"""Tonight's standings and podium, earlier evenings, and other pages that are only read."""

from dataclasses import replace

from pi_table.events import EveningEnded
from pi_table.i18n import _, ngettext, retranslated
from pi_table.i18n.games import game_words
from pi_table.i18n.money import balances
from pi_table.table.awards import Award, AwardKind
from pi_table.table.commands import CountAwards, LoadHistory, VoidGame
from pi_table.table.evening import Evening, evening_of
from pi_table.table.history import PastGame
from pi_table.ui import table_scene
from pi_table.ui.page import (
    ALL,
    LONG_TIMEOUT,
    Action,
    Page,
    PageLifetime,
    Viewer,
    confirm,
    decline,
    go_back,
    more_or_back,
    paged_column,
    paged_list,
    route,
    text_page,
)
from pi_table.ui.scenes import (
    AwardCard,
    Column,
    Headline,
    ListScene,
    PodiumPlace,
    PodiumScene,
    Row,
    TextScene,
)
from pi_table.ui.screens.money import date_of, evening_sheet, standing_rows, still_owed
from pi_table.ui.screens.story import open_story
from pi_table.ui.state import KioskState

_WARNINGS = 4  # to a page


def opener() -> Action:
    return Action(
        _("Tonight"), (LoadHistory(),), _tonight_menu, help=_("The standings, and who pays whom.")
    )


def tonight(kiosk: KioskState, page: int = 0) -> Page:
    sheet, has_more = evening_sheet(kiosk.table.evening, page)
    return text_page(
        Headline(_("Tonight")), sheet, more_or_back(has_more, route(tonight, page=page + 1))
    )


def everyone(kiosk: KioskState, page: int = 0, after_correction: bool = False) -> Page:
    """A crowd does not fit round the table."""
    table = table_scene.table_scene_of(kiosk)
    rows = [
        Row(each.name, str(each.count), each.note.replace("\n", " "), each.colour)
        for each in map(table.seats.__getitem__, table.ring)
    ]
    sheet, has_more = paged_list(
        _("Round the table"), [*rows, Row(_("The pot"), str(table.pot or 0))], page
    )
    more = route(everyone, page=page + 1, after_correction=after_correction)
    title = _("Everyone should now have…") if after_correction else _("Everyone")
    return text_page(Headline(title, aside=table.legend), sheet, more_or_back(has_more, more))


def warnings(kiosk: KioskState, page: int = 0) -> Page:
    lines = tuple(map(retranslated, kiosk.warnings[page * _WARNINGS :]))
    tap = more_or_back(len(lines) > _WARNINGS, route(warnings, page=page + 1))
    scene = TextScene(lines[:_WARNINGS] or (_("All is well now."),))
    return text_page(Headline(_("Warnings")), scene, tap)


def new_evening(kiosk: KioskState) -> Page:
    """After a long break. It asks, because a Pi may have no idea of the date."""
    headline = Headline(_("A new evening?"), is_question=True)
    menu = (
        Action(_("Carry on"), close=ALL, help=_("Keeps these wins and this money.")),
        Action(
            _("Start afresh"),
            (EveningEnded(),),
            close=ALL,
            help=_("The wins go to “Earlier evenings”, and debts stay in “Still owed”."),
        ),
    )
    return Page(headline, tonight(kiosk).scene, menu, timeout=None, lifetime=PageLifetime.TURN)


def _tonight_menu(kiosk: KioskState) -> Page:
    table, menu = kiosk.table, [go_back(), Action(_("Standings"), to=tonight)]
    if any(each.unpaid or each.settled for each in table.evenings):
        about = _("From tonight and from earlier evenings.")
        menu.append(
            Action(_("Still owed"), to=still_owed, value=str(len(table.unpaid)), help=about)
        )
    if story := open_story(kiosk):
        menu.append(replace(story, viewers=Viewer.KIOSK))
    if table.evening.standings:
        menu.append(replace(open_podium(), viewers=Viewer.KIOSK))
    if table.evening.guests:
        menu.append(open_games(kiosk.match.started.evening))
    menu.append(open_evenings())
    if table.evening.guests:
        menu.append(Action(_("End the evening"), to=_end_evening))
    scene = ListScene(evening_sheet(table.evening)[0].columns[:1])
    return Page(
        Headline(_("Tonight")),
        scene,
        tuple(menu),
        timeout=LONG_TIMEOUT,
        lifetime=PageLifetime.ALWAYS,
    )


def _end_evening(kiosk: KioskState) -> Page:
    lines = [_("The wins go to “Earlier evenings”, and debts stay in “Still owed”.")]
    if kiosk.in_play:
        lines.append(_("The game in play does not count."))
    if kiosk.phones.link:
        lines.append(
            _("Every phone must scan a new code, and the host’s must ask to be host again.")
        )
    yes = Action(_("Yes, end it"), (CountAwards(), EveningEnded()), close=ALL)
    return Page(Headline(_("End the evening?")), TextScene(tuple(lines)), (decline(), yes))


_LISTED = 100  # as far back as anyone will tap


def open_evenings() -> Action:
    about = _("Who won and who owes whom, and the all-time table.")
    return Action(_("Earlier evenings"), (LoadHistory(),), _evenings, help=about)


def open_games(evening: int) -> Action:
    about = _("Choose which finished games count.")
    return Action(_("The games"), (LoadHistory(),), route(_games, number=evening), help=about)


def _evenings(kiosk: KioskState) -> Page:
    if not (history := kiosk.table.history):
        return _counting()
    played = [(number, each) for number, each in history.evenings.items() if each.games]
    all_time = ListScene(_all_time_sheet(kiosk, 0)[0].columns[:1])
    menu = [go_back(), Action(_("All time"), to=_all_time)]
    for number, evening in reversed(played[-_LISTED:]):
        totals = evening.totals.under(kiosk.table.roster)
        menu.append(
            Action(
                date_of(kiosk, number),
                to=route(_past_evening, number=number),
                value=ngettext("{count} game", "{count} games", len(evening.games)),
                scene=ListScene(evening_sheet(totals)[0].columns[:1]),
            )
        )
    return Page(Headline(_("Earlier evenings")), all_time, tuple(menu), timeout=LONG_TIMEOUT)


def _all_time(kiosk: KioskState, page: int = 0) -> Page:
    sheet, has_more = _all_time_sheet(kiosk, page)
    tap = more_or_back(has_more, route(_all_time, page=page + 1))
    return text_page(Headline(_("All time")), sheet, tap)


def _all_time_sheet(kiosk: KioskState, page: int) -> tuple[ListScene, bool]:
    roster, history = kiosk.table.roster, kiosk.table.history
    shown = [
        each
        for each in (history.all_time(roster) if history else ())
        if not roster.hides(each.guest)
    ]
    rows = [
        replace(row, value=_("{wins} of {games}", wins=each.wins, games=each.games), colour=None)
        for each, row in zip(shown, standing_rows(shown), strict=True)
    ]
    return paged_list(_("Games won, of all time"), rows, page, _("No game has been finished yet."))


def _past_evening(kiosk: KioskState, number: int, page: int = 0) -> Page:
    assert kiosk.table.history  # it was listed
    evening = kiosk.table.history.evenings[number]
    totals = evening.totals.under(kiosk.table.roster)
    sheet, has_more = evening_sheet(totals, page)
    tap = more_or_back(has_more, route(_past_evening, number=number, page=page + 1))
    return text_page(Headline(date_of(kiosk, number)), sheet, tap, open_games(number))


def _games(kiosk: KioskState, number: int) -> Page:
    if not (history := kiosk.table.history):
        return _counting()
    games = [*history.evenings[number].games.values()] if number in history.evenings else []
    rows = [_game(kiosk, place, game) for place, game in enumerate(games, start=1)][-_LISTED:]
    headline = Headline(_("The games"), _("Choose one that should not count, or should again."))
    nothing = ListScene((Column("", (), _("No game has been finished yet.")),))
    scene = (rows[-1].scene if rows else None) or nothing
    return Page(headline, scene, (go_back(), *reversed(rows)), timeout=LONG_TIMEOUT)


def _game(kiosk: KioskState, place: int, game: PastGame) -> Action:
    standings = Evening(guests=game.outcome.standings).under(kiosk.table.roster).standings
    winner = next((each.name for each in standings if each.wins), _("Nobody"))
    rows = [
        replace(row, value=_("won") if each.wins else "")
        for each, row in zip(standings, standing_rows(standings), strict=True)
    ]
    scene = ListScene((paged_column(game_words()[game.game].title, rows, 0),))
    change = VoidGame(game.outcome.game, void=not game.struck)
    if game.struck:
        question, detail = _("Count this game again?"), _("Its win and its money count again.")
        yes = Action(_("Count it"), (change,), close=1)
    else:
        question, detail = (
            _("Leave this game out?"),
            _("Nobody wins it, and no money changes hands."),
        )
        yes = Action(_("Don’t count it"), (change,), close=1)
    value = _("not counted") if game.struck else ""
    return Action(
        f"{place}. {winner}", to=confirm(question, detail, scene, yes), value=value, scene=scene
    )


def _counting() -> Page:
    return text_page(
        Headline(_("One moment")), TextScene((_("The saved games are being counted."),))
    )


_RANKS = 3
_MOST_PLACES = 5  # with those who share a rank


def open_podium() -> Action:
    about = _("Tonight’s best three, and the awards.")
    return Action(_("The podium"), (CountAwards(),), podium, help=about)


def podium(kiosk: KioskState) -> Page:
    return text_page(Headline(_("What an evening!")), podium_scene(kiosk))


def podium_scene(kiosk: KioskState) -> PodiumScene:
    """Of the latest game's evening, even if it has just ended. Equals share a rank."""
    evening = evening_of(kiosk.match).under(kiosk.table.roster)
    scores = list(map(evening.score, evening.standings))
    ranks = [scores.index(score) + 1 for score in scores]
    # Equals stand there together or not at all, unless there would be nobody.
    left_out = min([_RANKS + 1, *(max(2, rank) for rank in ranks[_MOST_PLACES:])])
    places = tuple(
        PodiumPlace(
            each.name,
            each.colour or 0,
            rank,
            ngettext("{count} win", "{count} wins", each.wins),
            balances(each.balances),
        )
        for each, rank in zip(evening.standings[:_MOST_PLACES], ranks, strict=False)
        if each.wins and rank < left_out
    )
    awards = tuple(
        AwardCard(*_award_words(award), guest.name, guest.colour or 0)
        for award in kiosk.table.awards or ()
        for guest in [evening.standing(award.guest)]
    )
    return PodiumScene(places, awards)


def _award_words(award: Award) -> tuple[str, str]:
    count = award.count
    match award.feat:
        case AwardKind.LUCKIEST:
            why = _("{count} of {total} dice cost nothing", count=count, total=award.total)
            return _("Luckiest"), why
        case AwardKind.MOST_GENEROUS:
            why = ngettext("passed on {count} chip", "passed on {count} chips", count)
            return _("Most generous"), why
        case AwardKind.COMEBACK:
            why = ngettext(
                "won after {count} roll with no chips",
                "won after {count} rolls with no chips",
                count,
            )
        case AwardKind.CAUGHT_UP:
            why = ngettext("won from {count} chip behind", "won from {count} chips behind", count)
    return _("Greatest comeback"), why
