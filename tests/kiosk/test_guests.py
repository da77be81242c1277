"""Guests are people, whatever they are called and wherever they sit. All by the button."""

import pygame
import pytest

from pi_table.events import EveningEnded
from pi_table.game import rules
from pi_table.settings import Settings
from pi_table.table.commands import StartGame
from pi_table.ui.inputs import Typed
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import (
    DOLLAR,
    agree,
    balances,
    click,
    count_presses,
    lose,
    rematch,
    seated,
    spell,
)

TWELVE = ["Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kim", "Lu"]


@pytest.fixture
def it(home):
    """Three nameless seats have played for a dollar each, and the third has won."""
    with KioskDriver(settings=Settings(chips=1, stake_cents=100), folder=home) as it:
        it.tap(3)
        it.menu("Start")
        agree(it)
        lose(it, 2)
        yield it


def colours(it):
    return {seat.name: seat.colour for seat in it.page.scene.seats}


def test_a_newcomer_inherits_neither_the_name_nor_the_debt_of_one_who_left(it):
    it.menu("Players", "Seat 1", "Take this seat", "Not now", "Add a player", "Left of Seat 3")
    it.choose("Use Seat", "Back", "Back")
    rematch(it)
    lose(it, 2)
    assert balances(it) == {"Seat 1": -100, "Seat 2": -200, "Seat 3": 100, "Seat 4": 200}


def test_a_renamed_guest_is_one_person_even_after_a_restart(it, home):
    it.menu("Players", "Seat 1", "Name")
    spell(it, "Zo")
    it.choose("Use Zo")
    it.close()
    with KioskDriver(folder=home) as it:
        rematch(it)
        assert it.match.setup.names == ("Zo", "Seat 2", "Seat 3")
        lose(it, 2)
        assert balances(it) == {"Zo": 100, "Seat 2": -200, "Seat 3": 100}


def test_a_name_that_was_given_up_belongs_to_a_new_person():
    with seated(options=DOLLAR) as it:
        lose(it, 2)
        it.menu("Players", "Bo", "Name")
        spell(it, "Al")
        it.choose("Rename Bo to Al", "Add a player", "Left of Cy")
        spell(it, "Bo")
        it.choose("Use Bo", "Back", "Back")
        rematch(it)
        lose(it, 3)
        assert balances(it) == {"Ann": 200, "Al": -200, "Cy": 100, "Bo": -100}


def test_everyone_keeps_one_colour_all_evening():
    with seated(options=DOLLAR) as it:
        before = colours(it)
        lose(it, 2)
        it.menu("Players", "Ann", "Take this seat", "Not now", "Add a player", "Left of Bo")
        it.choose("Use Seat", "Back", "Back")
        rematch(it)
        lose(it, 2)
        it.menu("Players", "Add a player", "Left of Cy", "Ann", "Back", "Back")
        rematch(it)
        assert colours(it) == before | {"Seat 1": 3}
        assert it.match.setup.names == ("Bo", "Seat 1", "Cy", "Ann")


def test_a_second_sam_at_the_table_is_offered_a_number():
    with seated(["Sam", "Bo"]) as it:
        it.menu("Players", "Someone arrives", "Left of Bo")
        spell(it, "Sam")
        assert it.shown.headline.detail == "Another player is called Sam."
        it.choose("Use Sam 2")
        assert it.kiosk.state.draft.names == ("Sam", "Bo", "Sam 2")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("Yes", {"Sam": 100, "Bo": 100, "Cy": -200}), ("No", {"Sam": -100, "Sam 2": 200})],
)
def test_a_sam_who_has_been_here_before_is_asked_about(answer, expected):
    with seated(["Sam", "Cy", "Bo"], options=DOLLAR) as it:
        lose(it, 2)
        it.menu("Players", "Sam", "Take this", "Not now", "Add a player", "Left of Bo", "Type")
        spell(it, "Sam")
        it.choose("Use Sam")
        assert it.title == "Is it the same Sam?"
        it.choose("Back")
        assert it.page.scene.typed == "Sam"
        it.choose("Use Sam", answer, "Back", "Back")
        rematch(it)
        lose(it, 2)
        assert balances(it).items() >= expected.items()


def test_a_nameless_seat_can_turn_out_to_be_a_regular():
    with seated(["Ann", "Bo"], options=DOLLAR) as it:
        lose(it, 1)
        it.do(EveningEnded())
        it.menu("Seat new", "Add a seat", "Add a seat", "Start")
        agree(it)
        lose(it, 1)
        it.menu("Players", "Seat 1", "Name", "Ann", "Yes, Seat 1 is Ann", "Back")
        assert balances(it) == {"Ann": -100, "Seat 2": 100}
        it.choose("Tonight", "Earlier evenings", "All time")
        assert {row.label: row.note for row in it.page.scene.columns[0].rows}["Ann"] == "-$2"


def test_the_button_spells_accents_capitals_and_spaces_and_rubs_out():
    with seated() as it:
        it.menu("Players", "Someone arrives", "Left of Bo")
        spell(it, "Zoe")
        it.choose(*["Space,", "Accent"] * 4, "Space,", "Space")
        spell(it, "Mck")
        it.choose("Space,", "Capital")
        spell(it, "x")
        it.choose("Space,", "Delete", "Use")
        assert it.kiosk.state.draft.names[2] == "Zoë McK"


def test_a_finger_spells_a_double_letter_quickly():
    with seated(size=(800, 480)) as it:
        it.menu("Players", "Someone arrives", "Left of Bo")
        for letter in "Emma":
            targets = it.app.display._canvas.targets
            spot = next(place.center for place, key in targets if key == Typed(letter))
            pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=spot))
            it.wait(0.1)
        click(it, (640, 100))
        assert it.kiosk.state.draft.names[2] == "Emma"


def test_a_seat_is_taken_away_as_easily_as_added():
    with KioskDriver() as it:
        it.tap(6)
        it.menu("Take a seat away")
        it.hold()
        assert len(it.page.scene.seats) == 4
        it.choose("Add a seat")
        it.hold()
        assert len(it.page.scene.seats) == 6


def test_regulars_are_listed_most_recent_first_without_the_hidden(home):
    with seated(["Ann", "Bo", "Cy"], folder=home) as it:
        it.do(StartGame(rules.new_setup(["Dee", "Bo"])), EveningEnded())
        it.menu("Players", "The regulars", "Ann", "Hide")
    with KioskDriver(folder=home, settings=Settings(names=("Eli", "ann"))) as it:
        it.menu("Seat new")
        assert [row.label for row in it.page.menu[:5]] == ["Dee", "Bo", "Cy", "Eli", "Add a seat"]


@pytest.mark.parametrize("chosen", [TWELVE[:6], ["Bo", "Cy", "Eli", "Gus", "Hana", "Jo"]])
def test_six_regulars_are_seated_and_rolling_within_22_presses(home, chosen):
    with seated(TWELVE, folder=home) as it:
        it.do(EveningEnded())
    with KioskDriver(folder=home) as it:
        presses = count_presses(it)
        it.menu("Seat new", *chosen, "Start")
        agree(it)
        it.tap()
        assert (list(it.match.setup.names), len(it.match.rolls)) == (chosen, 1)
        assert len(presses) <= 22


def test_a_newcomer_is_shown_as_waiting_and_can_change_their_mind():
    with seated() as it:
        it.menu("Players", "Someone arrives", "Left of Bo", "Use Seat", "Back", "Back")
        assert [seat.name for seat in it.page.scene.queue] == ["Seat 1"]
        it.menu("Players", "Seat 1", "Take this seat", "Back", "Back")
        assert (it.page.scene.queue, len(it.kiosk.state.draft.players)) == ((), 3)


def test_a_nameless_seat_does_not_outlive_its_evening(it):
    last_week = {each.guest for each in it.match.setup.players}
    it.menu("Players", "Seat 1", "Swap places", "Seat 2")
    it.do(EveningEnded())
    rematch(it)
    assert it.match.setup.names == ("Seat 1", "Seat 2", "Seat 3")
    assert last_week.isdisjoint(each.guest for each in it.match.setup.players)


@pytest.mark.parametrize("name", ["Rose", "Sky", "Lefty"])
def test_a_guest_whose_name_a_seat_once_had_is_a_regular(name):
    with seated([*"ABCDE", name, "Sky" * (name != "Sky") or "F"]) as it:
        roster, guest = it.kiosk.state.table.roster, it.match.setup.players[5].guest
        assert (roster.is_nameless(guest), roster.find(guest).name) == (False, name)


def test_giving_up_on_a_newcomer_seats_nobody():
    with seated() as it:
        it.menu("Players", "Someone arrives", "Left of Bo")
        spell(it, "D")
        it.wait(200)
        assert (it.kiosk.state.draft.names, it.page.scene.queue) == (("Ann", "Bo", "Cy"), ())


def test_two_guests_are_merged_and_separated_again(home):
    with seated(["Zoë", "Bo"], options=DOLLAR, folder=home) as it:
        lose(it, 1)
        it.do(StartGame(rules.new_setup(["Zoe", "Bo"], options=DOLLAR)))
        lose(it, 1)
        it.menu("Players", "The regulars", "Zoe", "Is the same", "Zoë", "Yes, Zoe is Zoë")
        assert balances(it) == {"Zoë": -200, "Bo": 200}
        assert [(e.payer.name, e.cents) for e in it.kiosk.state.table.unpaid] == [("Zoë", 200)]
    with KioskDriver(folder=home) as it:
        it.menu("Players", "The regulars", "Zoë", "Zoe is not Zoë")
        assert balances(it) == {"Zoë": -100, "Zoe": -100, "Bo": 200}


def test_a_rename_can_be_taken_back():
    with seated() as it:
        it.menu("Players", "Bo", "Name")
        spell(it, "Al")
        it.choose("Rename Bo to Al", "The regulars", "Al", "Rename Al to Bo")
        assert it.match.setup.names == ("Ann", "Bo", "Cy")
