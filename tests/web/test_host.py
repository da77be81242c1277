"""What the host can do on a phone, while others use the kiosk."""

import os
import random
from dataclasses import fields

import pytest

from pi_table.camera.messages import CameraState, Preview
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.game.state import Player
from pi_table.i18n.languages import speaking
from pi_table.i18n.rolls import flaw_advice
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.table.commands import StartGame
from pi_table.table.loader import every_match
from pi_table.web import messages as m
from tests.drivers.camera import ScriptedCamera
from tests.drivers.evening.whole import OddsAtOnce
from tests.kiosk.guests import THREE
from tests.kiosk.reference_ledger import reference_ledger
from tests.web.party import Party
from vision.results import Flaw, Region, Verdict


@pytest.fixture
def party(home):
    settings = Settings(region_camera="scripted", undo_pin=27)
    with Party(ScriptedCamera(CameraState.WATCHING), settings, folder=home) as it:
        it.phones = it.guests(*THREE)
        it.host = it.make_host(it.phones[2])
        yield it


def seats(party):
    return party.kiosk.state.draft.names


def throw(party, faces, verdict=Verdict.SURE):
    party.kiosk.camera.throw(faces.replace(".", "dot").split(), verdict, b"the picture")
    party.wait()


def test_the_host_orders_renames_adds_and_removes(party):
    host, bo = party.host, party.phones[1]
    assert (
        host.ask(m.MoveSeat, "cy", 0)
        == host.ask(m.AddSeat, "Dee")
        == host.ask(m.RemoveSeat, "ann")
        == ""
    )
    assert host.ask(m.RenameGuest, "bo", "dee") == "Another guest is called dee."
    assert host.ask(m.RenameGuest, "bo", "Bob") == ""
    assert host.ask(m.MoveSeat, "ann", 0) == "That seat has gone."
    assert (seats(party), bo.view["me"]["name"]) == (("Cy", "Bob", "Dee"), "Bob")
    assert party.phones[0].view["join"]["name"] == "Ann"
    assert host.ask(m.SignOutGuest, "bo") == ""
    assert bo.view["me"] is None


def test_the_host_stands_in_for_a_guest_who_is_away_until_they_are_back(party):
    host, ann = party.host, party.phones[0]
    host.press("prompt", "Start", "Ann")
    host.ask(m.MarkAway, "ann")
    assert (party.match.stand_ins, host.labels("prompt")) == ({0}, ["Roll on screen"])
    host.ask(m.ReturnToSeat, "ann")
    assert (ann.labels("turn"), seats(party)) == (["Roll on screen"], tuple(THREE))


def test_the_host_chooses_the_game_and_stakes_without_touching_the_kiosks_screen(party):
    party.host.press("menu", "Game and stakes", "Game", "Wild", "Stake", "$1 a chip")
    assert party.title == "3 players, ready?"
    party.host.press("menu", "Start the game", "Settle later", "Ann")
    assert (party.match.setup.game, party.match.setup.stake) == ("wild", 100)


def test_the_host_answers_the_camera_and_corrects_with_the_picture_in_view(party):
    host = party.host
    host.press("prompt", "Start", "Ann")
    throw(party, "L C .", Verdict.COCKED)
    asked = host.view["panels"]["prompt"]
    assert (asked["title"], asked["picture"]["marks"][0]["doubt"]) == ("A die is leaning", True)
    assert host.call(m.GetPicture("prompt")).picture == b"the picture"
    host.press("prompt", "Count it")
    host.press("menu", "Fix the score", "Change a die", "Die 1")
    assert host.call(m.GetPicture("menu")).picture == b"the picture"
    throw(party, ". . .")  # the guests play on
    host.press("menu", "Right")
    assert [each.faces for each in party.match.rolls] == [("R", "C", "dot"), ("dot",) * 3]
    assert party.phones[0].view["table"]["announcement"].startswith("Corrected. Everyone")
    host.press("menu", "Fix the score", "Undo", "Fix the score", "Undo")
    assert [each.faces for each in party.match.rolls] == [("L", "C", "dot")]


def test_faces_that_were_meant_for_one_turn_cannot_be_scored_in_the_next(party):
    party.host.press("prompt", "Start", "Ann")
    party.host.press("menu", "Fix the score", "Roll another way", "Enter a throw")
    throw(party, ". . .")
    assert party.host.view["panels"]["menu"]["title"] == "Menu"


def test_a_seat_that_is_open_on_the_kiosk_closes_when_the_seats_shift(party):
    party.menu("Players", "Bo")
    party.phone("d").ask(m.Join, "Dee", place="right of", guest="ann")
    assert party.title == "Players"


def test_the_host_aims_and_sets_the_camera_up_by_its_live_picture(party):
    live = Preview(bytes(48), (4, 4), (640, 480))
    party.kiosk.camera.reports.append(live)
    party.host.press("menu", "More", "Dice and camera", "Aim the camera")
    assert party.host.call(m.GetPicture("menu")).picture == m.RawPicture(live.size, live.pixels)
    party.host.press("menu", "Back", "Set up the camera")
    assert (party.title, party.replies[-1].tab) == ("Aim the camera", "table")
    party.host.press("prompt", "It does", "Use the whole picture")
    assert party.title == party.host.view["panels"]["prompt"]["title"] == "Empty the tray"


def test_the_form_has_every_setting_and_takes_back_what_it_shows(party):
    shown = {f["key"]: f["text"] for _, group in party.host.view["host"]["settings"] for f in group}
    assert set(shown) == {each.name for each in fields(Settings)}
    before = party.kiosk.state.settings
    for key, text in shown.items():
        assert party.host.ask(m.ChangeSetting, key, text) == "", key
    assert (party.kiosk.state.settings, load_settings()[0]) == (before, Settings())


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("names", " Zoë \r\n\r\nBo, Jr\n", ("Zoë", "Bo, Jr")),
        ("pips", "1 2,3", (1, 2, 3)),
        ("hold_seconds", "1,5", 1.5),
        ("undo_pin", "None", None),
        ("currency", '"\\', '"\\'),
        ("region", "0.1, 0.2, 0.9, 1", Region(0.1, 0.2, 0.9, 1)),
    ],
)
def test_a_setting_is_saved_as_it_was_meant(party, key, text, value):
    assert party.host.ask(m.ChangeSetting, key, text) == ""
    assert getattr(load_settings()[0], key) == getattr(party.kiosk.state.settings, key) == value


@pytest.mark.parametrize(
    ("key", "text", "refusal"),
    [
        ("volume", "loud", "That is not allowed. From 0 to 100."),
        ("chips", "nan", "That is not allowed. From 1 to 20"),
        ("names", "\u200b", "That is not allowed."),
        ("dice", "../x", "That is not allowed."),
        ("lamp_pin", "17", "That pin is in use already."),
        ("format", "2", "There is no such setting."),
    ],
)
def test_a_bad_setting_is_refused_and_nothing_is_saved(party, home, key, text, refusal):
    assert party.host.ask(m.ChangeSetting, key, text).startswith(refusal)
    assert not (home / "config.toml").exists()


@pytest.mark.parametrize("seed", range(int(os.environ.get("PI_TABLE_SEEDS", 2))))
def test_random_phones_and_a_random_button_never_break_the_kiosk_or_the_ledger(party, home, seed):
    chance, host = random.Random(seed), party.host
    host.ask(m.ChangeSetting, "adult_games", "true")
    host.press("menu", "Game and stakes", "Game", GAMES[seed % len(GAMES)].name.title())
    harmful = {"Yes, quit", "Child lock", "Phones", "Rotation"}

    def press(phone):
        panel = chance.choice([*phone.view["panels"], "turn"])
        labels = phone.labels(panel) or [""]
        if labels[row := chance.randrange(len(labels))] not in harmful:
            rolls = party.kiosk.state.in_play and len(party.match.rolls)
            me = phone.view["me"]
            phone.ask(m.PressButton, panel, row)
            if panel == "turn" and rolls is not False and len(party.match.rolls) > rolls:
                assert party.match.rolls[rolls].player == me["name"]

    def seat():
        guest = chance.choice([each.guest for each in party.kiosk.state.draft.players] or [""])
        name, phone = f"Guest {chance.randrange(9)}", party.phone(str(chance.randrange(6)))
        place = chance.choice(["anywhere", "left of", "seat of"])
        chance.choice(
            [
                lambda: phone.ask(m.Join, name, place=place, guest=guest, is_regular=True),
                lambda: phone.ask(m.SignOut),
                lambda: host.ask(m.MoveSeat, guest, chance.randrange(5)),
                lambda: host.ask(m.RenameGuest, guest, name),
                lambda: host.ask(m.RemoveSeat, guest),
                lambda: host.ask(m.MarkAway, guest),
                lambda: host.ask(m.ReturnToSeat, guest),
            ]
        )()

    def button():
        party.tap(chance.randrange(5) if party.page.menu else 1)
        if not (party.page.menu and party.page.menu[party.shown.cursor].label in harmful):
            party.hold()

    def dice():
        faces = chance.choices(["L", "C", "R", "."], k=party.kiosk.camera.expected.count or 1)
        throw(party, " ".join(faces), chance.choice([Verdict.SURE] * 3 + [Verdict.UNCLEAR]))

    def start():
        if {"Start", "Rematch", "Start the next game"} & set(host.labels("prompt")):
            host.ask(m.PressButton, "prompt", 0)
        for _ in range(2 * (not party.kiosk.state.in_play)):  # the stake, and who starts
            host.ask(m.PressButton, "prompt", 0)

    steps = [lambda: press(host)] * 6 + [lambda: press(chance.choice(party.phones))] * 3
    for _ in range(500):
        chance.choice([*steps, seat, seat, button, button, dice, dice, dice, start])()
        if not (host.view or {}).get("host"):  # the evening was ended
            party.phones = [party.phone(name) for name in THREE]
            party.do()
            party.wait(31)
            host.ask(m.AskToHost) or party.choose("Yes")
    saved = list(every_match(home, pytest.fail, "$"))
    assert sum(len(each.throws) for each in saved) > 10
    assert saved[-1].state == party.match.state
    assert (party.match.state.chips, party.match.state.pot) == reference_ledger(party.match)


@pytest.mark.parametrize("computers", [0, 1])
def test_the_hosts_buttons_still_work_when_only_the_odds_have_changed(computers):
    players = [*map(Player, THREE), *[Player("Lefty", True)] * computers]
    camera, settings = (
        ScriptedCamera(CameraState.WATCHING),
        Settings(region_camera="scripted", show_odds=True),
    )
    with Party(camera, settings, odds=OddsAtOnce()) as party:
        host = party.make_host(party.guests("Ann")[0])
        party.do(StartGame(rules.new_setup(players, "classic")))
        for faces in "C . .", "C . .", "C C .":
            throw(party, faces)
        while party.match.state.turn:
            party.wait(0.1)
        revision, odds = host.view["revision"], party.kiosk.state.odds.now
        party.wait(3)
        assert party.kiosk.state.odds.now != odds
        assert host.view["revision"] == revision


def test_the_stake_and_the_chips_in_the_settings_count_from_the_next_game(party):
    party.host.press("prompt", "Start", "Ann")
    for key, text in ("stake_cents", "50"), ("chips", "5"):
        party.host.ask(m.ChangeSetting, key, text)
    party.host.press("menu", "Fix the score", "Who won", "Bo", "Yes")
    party.host.press("prompt", "Start the next game", "Settle later")
    assert (party.match.setup.stake, party.match.state.chips) == (50, (5, 5, 5))


def test_no_roll_closes_still_owed_and_the_list_of_rolls_drops_no_question(party):
    party.do(StartGame(rules.new_setup(THREE, options={"chips": 1, "stake": 100})))
    for _ in range(2):
        throw(party, "C")
    party.do(StartGame(party.match.setup))
    party.host.press("menu", "Tonight", "Still owed")
    throw(party, ".")
    assert party.host.view["panels"]["menu"]["title"] == "Still owed"
    throw(party, "L", Verdict.COCKED)
    party.host.press("menu", "Back", "Back", "Fix the score", "The rolls so far")
    assert party.title == "A die is leaning"


def test_a_leaver_s_final_figure_comes_up_on_the_host_s_phone(party):
    party.do(StartGame(rules.new_setup(THREE, options={"chips": 1, "stake": 100})))
    for _ in range(2):
        throw(party, "C")
    party.host.ask(m.RemoveSeat, "ann")
    assert (party.replies[-1].tab, party.host.view["panels"]["menu"]["title"]) == (
        "menu",
        "Ann owes $1",
    )
    assert party.phones[0].view["owing"] == ["You pay Cy $1"]


def test_a_seat_that_is_moved_during_a_game_moves_in_that_game(party):
    party.host.press("prompt", "Start", "Ann")
    party.host.ask(m.MoveSeat, "cy", 1)
    throw(party, "L . .")
    assert (party.match.state.chips, party.title) == ((2, 3, 4), "Cy")


def test_a_phone_becomes_host_in_the_middle_of_the_camera_s_set_up():
    with Party(ScriptedCamera(CameraState.WATCHING)) as party:
        party.tap()
        host = party.make_host(party.phone("host"))
        assert party.title == host.view["panels"]["prompt"]["title"] == "Show me the tray"


def test_warnings_are_in_the_phone_s_language(party):
    host = party.make_host(party.phone("es", "es"))
    party.kiosk.camera.report(flaw=Flaw.DARK)
    party.wait()
    host.press("menu", "Más", "Avisos")
    with speaking("es"):
        assert host.view["panels"]["menu"]["lines"] == [flaw_advice(Flaw.DARK)]
