"""What a guest can do on a phone, and what they cannot."""

import json
import pickle
from pathlib import Path

import pytest

from pi_table.camera.messages import CameraState
from pi_table.events import EveningEnded
from pi_table.game import rules
from pi_table.game.state import Pick, Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.ui.commands import UseVirtualDice
from pi_table.web import messages as m
from pi_table.web import sessions
from pi_table.web.handler import APPROVAL_PAUSE_SECONDS
from pi_table.web.sessions import UNUSED_SECONDS
from tests.drivers.camera import ScriptedCamera
from tests.drivers.clock import DAY
from tests.drivers.evening.whole import OddsAtOnce
from tests.kiosk.guests import DOLLAR, THREE, lose
from tests.web.party import Party
from vision.results import Verdict

HOST_ONLY = "Only the host can do that."
STALE = "The table has moved on. Look again."


@pytest.fixture
def party():
    with Party(
        ScriptedCamera(CameraState.WATCHING),
        Settings(show_odds=True),
        skips_set_up=True,
        odds=OddsAtOnce(),
    ) as it:
        yield it


def playing(party, game="classic", options=None):
    phones = party.guests(*THREE)
    party.do(StartGame(rules.new_setup(party.kiosk.state.draft.players, game, options)))
    return phones


def seats(party):
    return party.kiosk.state.draft.names


def test_guests_sit_beside_whom_they_name_in_the_colour_that_they_pick(party):
    party.phone("a").ask(m.Join, "Ann", 3, "🦊")
    ann = party.kiosk.state.draft.players[0].guest
    party.phone("b").ask(m.Join, "Bo", 3)
    party.phone("c").ask(m.Join, " Cy ", place="left of", guest=ann)
    party.phone("d").ask(m.Join, "Dee", 7, place="right of", guest=ann)
    assert seats(party) == ("Dee", "Ann 🦊", "Cy", "Bo")
    colours = [each.colour for each in party.kiosk.state.draft.players]
    assert (colours[:2], len(set(colours))) == ([7, 3], 4)
    left, right = party.phone("a").view["me"]["neighbours"]
    assert (left["name"], right["name"]) == ("Cy", "Dee")


def test_a_crowd_can_join_at_the_same_moment_and_a_double_tap_takes_one_seat(party):
    revision = party.phone("any").view["revision"]
    for number in [*range(65), 0]:
        request = m.Join(revision, f"Guest {len(party.replies)}.{number}.{revision}")
        party.handler.receive(m.Call(0, party.sessions.secret, str(number), request))
    party.wait()
    assert len(seats(party)) == 64
    assert [each.refusal for each in party.replies[-2:]] == ["All 64 seats are taken.", STALE]


@pytest.mark.parametrize(
    ("name", "refusal"),
    [("", "Type a name"), ("x" * 65, "Type a name"), ("a\0", "Type a name"), ("ANN", "Ann has a")],
)
def test_a_bad_name_is_refused_with_its_cause(party, name, refusal):
    party.guests("Ann")
    assert party.phone("other").ask(m.Join, name, emoji="🦊").startswith(refusal)
    assert seats(party) == ("Ann",)


def test_a_guest_takes_a_seat_that_is_there_and_names_a_nameless_one(party):
    party.tap(2)
    party.hold()
    party.choose("Start the game", "Seat 1")
    first, second = party.match.setup.players
    assert party.phone("a").ask(m.Join, "Ann", place="seat of", guest=first.guest) == ""
    assert party.phone("b").ask(m.Join, place="seat of", guest=second.guest) == ""
    assert seats(party) == ("Ann", second.name)
    assert party.phone("a").view["me"]["status"] == "Your turn!"
    assert party.phone("b").view["me"]["status"] == "You are next"


def test_a_latecomer_waits_for_the_next_game(party):
    playing(party)
    (dee,) = party.guests("Dee")
    assert dee.view["me"]["status"] == "You join the next game"
    assert party.match.setup.names == tuple(THREE)


def test_a_phone_shows_chips_pot_chance_rolls_and_how_soon(party):
    ann, bo, cy = playing(party, options={"stake": 25})
    party.do(ScoreRoll(Roll(("L", "C", "dot"))))
    party.wait(2)
    me, table = ann.view["me"], ann.view["table"]
    assert (me["count"], me["status"], cy.view["me"]["status"]) == (
        1,
        "Up in 2 turns",
        "You are next",
    )
    assert me["note"] == f"{OddsAtOnce.get(party.match.state).win[0]:.0%} to win"
    assert [each["count"] for each in me["neighbours"]] == [4, 3]
    assert (table["pot"]["count"], table["pot"]["note"]) == (1, "$0.25")
    assert table["rolls"] == [["Ann", 0, ["L", "C", "dot"], "1 to Bo, 1 to the pot"]]
    assert bo.view["me"]["mood"] == "turn"


def test_only_the_roller_can_roll_and_only_once(party):
    ann, bo, _ = playing(party)
    party.do(UseVirtualDice(True))
    assert bo.ask(m.PressButton, "turn", 0) == "That is not yours to do just now."
    assert (
        party.phone("stranger").ask(m.PressButton, "turn", 0) == "That is not yours to do just now."
    )
    assert bo.call(m.PressButton(ann.view["revision"], "turn", 0)).refusal
    assert party.match.rolls == ()
    roll = m.PressButton(ann.view["revision"], "turn", 0)
    assert [ann.call(roll).refusal for _ in range(2)] == ["", STALE]
    assert [(each.player, each.virtual) for each in party.match.rolls] == [("Ann", True)]


def test_a_page_from_before_an_undo_does_nothing(party):
    ann, *_ = playing(party)
    old = m.PressButton(ann.view["revision"], "turn", 0)
    party.do(ScoreRoll(Roll(("dot",) * 3)))
    party.menu("Fix the score", "Undo")
    assert (ann.call(old).refusal, party.match.rolls) == (STALE, ())


def test_a_phone_does_not_roll_over_dice_that_are_on_their_way(party):
    ann, *_ = playing(party)
    party.kiosk.camera.report(busy=True)
    party.wait()
    ann.press("turn", "Roll on screen")
    assert ann.ask(m.PressButton, "turn", 1).startswith("Something is moving")


def test_the_roller_is_asked_about_their_own_throw_and_nobody_else_is(party):
    ann, bo, _ = playing(party)
    party.kiosk.camera.throw(["L", "C", "dot"], Verdict.COCKED, b"the tray")
    party.wait()
    assert (ann.view["panels"]["prompt"]["title"], ann.labels("turn")) == (party.title, [])
    assert ann.call(m.GetPicture("prompt")).picture == b"the tray"
    assert (bo.view["panels"], bo.call(m.GetPicture("prompt")).refusal) == ({}, HOST_ONLY)
    ann.press("prompt", "Change a die")
    assert "The rolls so far" not in ann.labels("prompt")
    ann.press("prompt", "Change a die", "Die 1", "Right", "Count it")
    assert party.match.rolls[0].faces == ("R", "C", "dot")


def test_the_seating_that_an_earlier_release_kept_with_the_phones_is_taken_over(home):
    saved = json.loads((Path(__file__).parents[1] / "storage/phones-1/phones.json").read_text())
    saved["seating"]["for_game"] = 1
    (home / "phones.json").write_text(json.dumps(saved))
    with Party(folder=home) as party:
        assert (seats(party)[0], party.kiosk.state.draft.options) == ("Zoë 🦊", {"stake": 25})


def test_an_update_holds_only_views(party):
    playing(party)
    assert b"KioskState" not in (sent := pickle.dumps(party.update))
    assert party.match.started.seed.encode() not in sent


def test_a_double_tap_takes_one_chip_of_two_wilds(party):
    ann, bo, _ = playing(party, "wild")
    party.kiosk.camera.throw(["wild", "wild", "dot"])
    party.wait()
    assert (ann.labels("turn"), bo.labels("turn")) == (["Bo", "Cy"], [])
    take = m.PressButton(ann.view["revision"], "turn", 0)
    assert [ann.call(take).refusal for _ in range(2)] == ["", STALE]
    ann.press("turn", "Cy")
    assert party.match.state.chips == (5, 2, 2)


def test_a_guest_makes_their_own_bet(party):
    ann, *_ = playing(party, "commitment")
    ann.press("turn", "Commit 3")
    assert [each["chosen"] for each in ann.view["panels"]["turn"]["buttons"]][2:4] == [False, True]
    ann.press("turn", "Roll")
    assert party.match.rolls == (), "with real dice about, one tap is not enough"
    ann.press("turn", "Yes")
    assert party.match.rolls[0].roll.picks == (Pick("commit", 3),)


def test_everyone_sees_what_they_owe_and_to_whom(party):
    ann, _, cy = playing(party, options=DOLLAR)
    lose(party, 2)
    assert (ann.view["owing"], ann.view["me"]["status"]) == (["You pay Cy $1"], "Winner: Cy")
    assert cy.view["owing"] == ["Ann pays you $1", "Bo pays you $1"]


@pytest.mark.parametrize(
    ("kind", "details"),
    [
        (m.AddSeat, ["Eve"]),
        (m.MoveSeat, ["bo", 0]),
        (m.RenameGuest, ["bo", "Fool"]),
        (m.RemoveSeat, ["bo"]),
        (m.ReturnToSeat, ["bo"]),
        (m.SignOutGuest, ["bo"]),
        (m.ChangeSetting, ["mute", "true"]),
    ],
)
def test_a_guest_cannot_act_as_host(party, kind, details):
    ann, bo, cy = playing(party)
    party.make_host(cy)
    before = party.kiosk.state
    assert ann.ask(kind, *details) == party.phone("stranger").ask(kind, *details) == HOST_ONLY
    assert ann.ask(m.PressButton, "menu", 0)
    assert ann.call(m.GetPicture("menu")).refusal == HOST_ONLY
    assert (party.kiosk.state, bo.view["me"]["name"]) == (before, "Bo")
    assert (bool(ann.view["host"]), list(ann.view["panels"])) == (False, ["turn"])


def test_only_the_kiosks_button_makes_a_host(party):
    ann, bo = party.guests("Ann", "Bo")
    assert ann.ask(m.AskToHost) == ""
    assert (party.title, party.page.headline.aside) == (
        "Make Ann the host?",
        str(ann.view["approval"]),
    )
    assert bo.view["approval"] is None
    assert bo.ask(m.AskToHost).startswith("The kiosk is busy")
    party.guests("Cy")  # the question outlasts a join
    party.hold()  # as someone who only wanted the menu would
    assert (bool(ann.view["host"]), ann.view["approval"]) == (False, None)
    assert ann.ask(m.AskToHost).startswith("The kiosk is busy")
    party.wait(APPROVAL_PAUSE_SECONDS)
    party.make_host(bo)
    assert not ann.view["host"]


def test_an_unanswered_question_lapses_and_the_child_lock_allows_none(party):
    (ann,) = party.guests("Ann")
    ann.ask(m.AskToHost)
    party.wait(31)
    assert (party.page.menu, bool(ann.view["host"]), ann.view["approval"]) == ((), False, None)
    party.configure(child_lock=True)
    party.wait(APPROVAL_PAUSE_SECONDS)
    assert ann.ask(m.AskToHost).startswith("The child lock")


def test_a_seat_that_a_phone_holds_changes_phones_only_by_the_button(party):
    ann, *_ = playing(party)
    new = party.phone("new")
    new.ask(m.Join, place="seat of", guest="ann")
    assert (party.title, new.view["me"], new.labels("turn")) == ("A new phone for Ann?", None, [])
    party.choose("Yes")
    party.wait()
    assert (new.view["me"]["status"], ann.view["me"], ann.labels("turn")) == (
        "Your turn!",
        None,
        [],
    )


def test_a_guest_can_spell_only_their_own_name_for_the_caller(party):
    ann, _, cy = playing(party)
    assert (ann.ask(m.SayAs, "Fool", "bo"), ann.ask(m.SayAs, "Anne")) == (HOST_ONLY, "")
    assert party.make_host(cy).ask(m.SayAs, "Beau", "bo") == ""
    assert [each.say_as for each in party.kiosk.state.table.roster.guests] == ["Anne", "Beau", ""]


def test_one_phone_has_one_seat(party):
    ann, *_ = playing(party)
    assert ann.ask(m.Join, "Another") == "You have a seat already."
    assert ann.ask(m.SignOut) == ""
    assert (ann.view["me"], ann.labels("turn"), seats(party)) == (None, [], tuple(THREE))


def test_a_new_evening_has_a_new_link_and_no_host_but_knows_the_phones(party):
    ann, bo, _ = playing(party, options=DOLLAR)
    party.make_host(ann).ask(m.ChangeSetting, "mute", "true")
    lose(party, 2)
    ann.ask(m.RemoveSeat, "bo")
    old = party.sessions.secret
    party.do(EveningEnded())
    assert party.sessions.secret != old
    party.handler.receive(m.Call(0, old, ann.key, m.StreamOpened()))
    party.wait()
    assert party.replies[-1].refusal.startswith("This link has ended")
    ann, bo = party.phone("Ann"), party.phone("Bo")
    assert (ann.view["me"]["name"], bool(ann.view["host"])) == ("Ann", False)
    assert bo.view["join"]["name"] == "Bo"
    assert bo.ask(m.Join, "Bo", emoji="🐸") == ""
    assert party.kiosk.state.draft.players[-1].guest == "bo"
    assert seats(party)[-1] == "Bo 🐸"


def test_a_link_that_nobody_uses_ends_by_itself():
    with Party() as party:
        old = party.sessions.secret
        party.clock.wait(UNUSED_SECONDS - 1)
        party.guests("Ann")
        party.clock.wait(UNUSED_SECONDS - 1)
        party.wait()
        assert party.sessions.secret == old
        party.clock.wait(2)
        party.wait()
        assert party.sessions.secret != old


def test_a_regulars_name_on_a_strange_phone_is_asked_about(party):
    playing(party, options=DOLLAR)
    lose(party, 2)
    party.do(EveningEnded())
    party.make_host(party.phone("host")).ask(m.RemoveSeat, "cy")
    new = party.phone("new")
    reply = new.call(m.Join(new.view["revision"], "cy"))
    assert (reply.is_question, "Cy" in seats(party)) == (True, False)
    assert new.ask(m.Join, "Cy", is_regular=True) == ""
    assert party.kiosk.state.draft.players[-1].guest == "cy"


def test_past_the_limit_a_phone_is_refused_and_nothing_changes(party, monkeypatch):
    monkeypatch.setattr(sessions, "MOST_TONIGHT", 2)
    party.guests("Ann", "Bo")
    assert party.phone("c").ask(m.Join, "Cy").startswith("Too many phones")
    assert seats(party) == ("Ann", "Bo")


def test_seats_that_were_taken_before_a_game_outlast_a_restart(home):
    with Party(folder=home) as party:
        party.guests("Ann", "Bo")
        old = party.phone("Ann").view["revision"]
        party.sessions.write()
        secret = party.sessions.secret
    with Party(folder=home) as party:
        assert (seats(party), party.sessions.secret) == (("Ann", "Bo"), secret)
        assert party.phone("Bo").view["me"]["name"] == "Bo"
        assert party.phone("Ann").call(m.SignOut(old)).refusal == STALE


@pytest.mark.parametrize("after_a_power_cut", [False, True])
def test_a_date_that_jumps_in_mid_game_changes_nothing(after_a_power_cut):
    with Party() as party:
        ann, bo = party.guests("Ann", "Bo")
        party.make_host(ann).press("prompt", "Start", "Ann")
        secret = party.sessions.secret
        if after_a_power_cut:
            party.clock.reboot()
        ann.press("turn", "Roll")
        party.clock.unix += 7 * DAY
        party.wait(1, step=0.1)
        assert (party.sessions.secret, bo.view["me"]["name"]) == (secret, "Bo")
        assert ann.view["host"]


def test_a_link_ends_if_the_kiosk_was_off_for_a_week():
    with Party() as party:
        party.guests("Ann")
        secret = party.sessions.secret
        party.clock.reboot()
        party.wait(1, step=0.1)
        assert party.sessions.secret == secret
        party.clock.unix += 7 * DAY
        party.wait(1, step=0.1)
        assert party.sessions.secret != secret


def test_a_regular_who_types_their_name_in_lower_case_keeps_its_spelling(party):
    party.do(StartGame(rules.new_setup(["Cy", "Bo"])), StartGame(rules.new_setup(["Al", "Bo"])))
    assert party.phone("c").ask(m.Join, "cy", is_regular=True) == ""
    assert (seats(party)[-1], party.kiosk.state.table.roster.find("cy").name) == ("Cy", "Cy")


def test_correcting_a_name_just_after_joining_leaves_one_seat(party):
    (phone,) = party.guests("Annn")
    phone.ask(m.SignOut)
    phone.ask(m.Join, "Anne")
    phone.ask(m.RenameGuest, "", "Ann")
    assert seats(party) == ("Ann",)


def test_a_marked_seat_on_a_new_evening_has_nothing_of_last_week_s_stranger(party):
    party.tap(2)
    party.do(StartGame(rules.new_setup(party.kiosk.state.draft.players, options=DOLLAR)))
    lose(party, 1)
    party.do(EveningEnded())
    seat = party.kiosk.state.draft.players[0]
    dee = party.phone("d")
    assert dee.ask(m.Join, "Dee", place="seat of", guest=seat.guest) == ""
    assert (dee.view["owing"], party.kiosk.state.table.unpaid[0].payer.name) == ([], "Seat 1")


def test_a_regular_is_asked_before_a_seat_s_games_become_theirs(party):
    party.do(StartGame(rules.new_setup(["Cy", "Bo"])), EveningEnded())
    party.menu("Seat new", "Add a seat", "Add a seat", "Start", "Seat 1")
    phone, seat = party.phone("c"), party.match.setup.players[0].guest
    assert phone.ask(m.Join, "Cy", place="seat of", guest=seat).startswith("Is Seat 1 really Cy?")
    assert phone.ask(m.Join, "Cy", place="seat of", guest=seat, is_regular=True) == ""
    assert (party.match.setup.names[0], phone.view["me"]["mood"]) == ("Cy", "turn")


def test_last_week_s_debt_is_on_the_debtor_s_and_the_creditor_s_phones(party):
    ann, bo, cy = playing(party, options=DOLLAR)
    lose(party, 2)
    party.do(party.kiosk.state.table.unpaid[1].settled())
    assert bo.view["owing"] == ["Nothing to pay"]
    party.do(EveningEnded())
    for phone, line in (ann, "You pay Cy $1 ("), (cy, "Ann pays you $1 ("):
        (owing,) = party.phone(phone.key).view["owing"]
        assert owing.startswith(line)


def test_joining_during_a_win_leaves_the_celebration_alone(party):
    playing(party, options=DOLLAR)
    lose(party, 2)
    party.guests("Dee")
    assert party.page.scene.victory
    party.wait(10)
    assert party.title == "4 players, ready?"


def test_at_a_new_address_a_guest_takes_their_seat_again_without_asking(party):
    party.sessions.note_address("10.0.0.2")
    playing(party)
    party.sessions.note_address("10.0.0.3")
    again = party.phone("Ann's, with a new cookie")
    assert (again.ask(m.Join, place="seat of", guest="ann"), again.view["me"]["name"]) == (
        "",
        "Ann",
    )
