"""What is said, and when. Only the voice and the loudspeaker are stand-ins."""

import io
import shutil
import threading
import time
import wave

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_table.audio import voices
from pi_table.audio.caller import STALE_SECONDS, Caller
from pi_table.audio.pronunciation import plain_words
from pi_table.audio.voices import Clip
from pi_table.camera.messages import CameraState
from pi_table.errors import PiTableError
from pi_table.events import Undone
from pi_table.game import rules
from pi_table.game.state import Roll
from pi_table.settings import Settings
from pi_table.table.commands import ScoreRoll, StartGame
from pi_table.table.loader import saved_roster
from pi_table.ui.inputs import Typed
from tests.audio.fake_piper import install_fake_piper
from tests.drivers.camera import ScriptedCamera
from tests.drivers.command_line import invoke
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import DOLLAR, THREE, lose
from vision.results import Verdict

PATIENCE = 60  # seconds; reached only when something is broken
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


class Echo:
    """Its clips hold the words themselves."""

    name = "echo"

    def __init__(self, fails_on=None):
        self.may_go_on, self.fails_on = threading.Event(), fails_on
        self.may_go_on.set()

    def render(self, phrase):
        assert self.may_go_on.wait(PATIENCE)
        if self.fails_on and self.fails_on in phrase:
            raise PiTableError("It crashed.")
        return Clip(8000, phrase.encode("utf-16-le"))

    def close(self):
        pass


class Ear:
    is_open, is_speaking = True, False

    def __init__(self):
        self.heard = []

    def speak(self, wav, volume):
        with wave.open(io.BytesIO(wav)) as clip:
            self.heard.append(clip.readframes(9999).decode("utf-16-le"))

    def stop_speaking(self):
        self.is_speaking = False


class Called(KioskDriver):
    def __init__(self, level="full", players=THREE, options=None, engines=None, **keywords):
        super().__init__(settings=Settings(caller=level), **keywords)
        self.ear, self.engines = Ear(), engines or [Echo()]
        self.caller = Caller(self.ear, lambda preferred, language: self.engines)
        self.kiosk.subscribers.append(self.caller.follow)
        self.do(StartGame(rules.new_setup(players, options=options)))

    def listen(self):
        """All that is said until it falls silent."""
        end = time.monotonic() + PATIENCE
        while self.caller.cache and not self.caller.cache.is_idle:
            assert time.monotonic() < end
            time.sleep(0.001)
        self.wait(0.2, step=0.02)
        heard, self.ear.heard = self.ear.heard, []
        return heard

    def roll(self, faces, virtual=False):
        self.do(ScoreRoll(Roll(tuple(faces.replace(".", "dot").split())), virtual))

    def close(self):
        self.caller.close(wait=True)
        super().close()


def test_full_commentary_tells_the_whole_game():
    with Called(players=["Zoë", "Bo", "Sam"], options={"chips": 2}) as it:
        said = [it.listen()]
        for faces in "L C", ". . .", "L C", ".", "C C C":
            it.roll(faces)
            said.append(it.listen())
    assert said[0] == ["Zoë, 2 dice."]
    assert said[1][:4] == [
        "One to Bo.",
        "One to the pot.",
        "No chips left for Zoë.",
        "Final two: Bo and Sam.",
    ]
    assert "Zoë is back in!" in said[3]
    assert said[5] == ["3 to the pot.", "The winner is Zoë!"]


def test_turns_only_and_off_say_less_and_the_lines_vary():
    with Called("turns") as it:
        said = it.listen()
        for _ in range(8):
            it.roll(". . .")
            said += it.listen()
        assert [name in line for name, line in zip(THREE * 3, said, strict=True)] == [True] * 9
        assert len(set(said[::3])) == 3
        for change in {"caller": "off"}, {"caller": "full", "mute": True}:
            it.configure(**change)
            it.roll(". . .")
            assert (it.listen(), it.caller.cache) == ([], None)


@pytest.mark.parametrize("level", ["turns", "full"])
@pytest.mark.parametrize("faces", ["L L L", "C R .", ". . .", "R C L"])
def test_whatever_is_thrown_its_call_is_ready_in_the_frame_of_the_roll(level, faces):
    with Called(level) as it:
        it.listen()
        it.engines[0].may_go_on.clear()
        it.roll(faces)
        assert len(it.ear.heard) == 1
        it.engines[0].may_go_on.set()


def test_virtual_dice_are_not_called_before_they_land():
    with Called(options=DOLLAR) as it:
        lose(it, 1)
        it.listen()
        it.roll("C", virtual=True)
        assert it.listen() == []
        it.wait(2)
        assert it.listen() == ["One to the pot.", "The winner is Cy!"]


def test_stale_lines_are_dropped_and_a_hung_voice_holds_nothing_up():
    with Called() as it:
        it.listen()
        it.roll("L C .")
        it.ear.is_speaking = True
        it.roll("R . .")
        assert it.listen()[:2] == ["One to Bo.", "One to Ann."]
        it.engines[0].may_go_on.clear()
        it.do(StartGame(rules.new_setup(["Dee", "Eli"])))
        it.roll("L . .")
        it.ear.heard.clear()
        it.wait(STALE_SECONDS + 1)
        it.engines[0].may_go_on.set()
        assert (it.listen(), len(it.match.rolls)) == ([], 1)


def test_a_voice_that_crashes_gives_way_and_the_game_goes_on():
    with Called(engines=[Echo(fails_on="Bo"), Echo(fails_on="Dee")]) as it:
        it.listen()
        it.roll("L . .")
        assert it.listen()[0] == "One to Bo."
        it.do(StartGame(rules.new_setup(["Dee", "Eli"])))
        it.roll("C C C")
        it.listen()
        assert it.match.state.winner == 1


def test_a_guest_can_have_their_name_said_another_way(home):
    with Called("turns", ["Joaquín", "Bo"], DOLLAR, folder=home) as it:
        lose(it, 1)
        it.menu("Players", "Joaquín", "Pronunciation")
        it.listen()
        it.kiosk.post(Typed("Wah-keen"))
        it.wait()
        it.choose("Use")
        assert it.listen() == ["Wah-keen."]
        it.do(StartGame(rules.new_setup(["Joaquín", "Bo"])))
        assert (it.listen(), it.title) == (["Wah-keen, 3 dice."], "Joaquín")
    assert [each.say_as for each in saved_roster(home, pytest.fail).guests] == ["Wah-keen", ""]


@pytest.mark.parametrize(
    ("name", "spoken"),
    [
        ("Nguyễn", "Nguyen"),
        ("Phượng", "Phuong"),
        ("Оля", "Olya"),
        ("Νίκος", "Nikos"),
        ("민준", "Minjun"),
        ("さくら", "Sakura"),
        ("Ａｎｎ", "Ann"),
        ("Zoë Łukasz 🦊", "Zoë Łukasz"),
        ("美咲", "Seat 1"),
        ("محمد", "Seat 1"),
        ("שרה", "Seat 1"),
        ("कमल", "Seat 1"),
        ("สมชาย", "Seat 1"),
        ("-", "Seat 1"),
    ],
)
def test_a_name_is_said_as_a_name_or_else_the_seat_is(name, spoken):
    with Called(players=[name, "Bo", "Cy"]) as it:
        assert it.listen() == [f"{spoken}, 3 dice."]
        it.roll("L . .")
        it.listen()
        it.do(Undone(1))
        assert it.listen() == ["Undone.", f"{spoken}, 3 dice."]


@pytest.mark.parametrize("spelling", ["-", "?", "🦊", "美咲"])
def test_a_spelling_without_a_sound_gives_way_to_the_name(spelling):
    with Called("turns", ["Ann", "Bo"], DOLLAR) as it:
        lose(it, 1)
        it.menu("Players", "Ann", "Pronunciation")
        it.listen()
        it.kiosk.post(Typed(spelling))
        it.wait()
        it.choose("Use")
        assert it.listen() == ["Ann."]
        it.do(StartGame(rules.new_setup(["Ann", "Bo"])))
        assert it.listen() == ["Ann, 3 dice."]


@given(st.text() | st.sampled_from(["[[h@l'oU]]", "<break/>", "a\nb", "\x0180S", "--help"]))
def test_a_name_is_only_ever_words(name):
    assert not set(plain_words(name)) & set("[]<>&\n\r\x01\\")


def replay(tmp_path, *flags):
    (tmp_path / "game.txt").write_text("L C .\nC C C\n")
    arguments = ["replay", str(tmp_path / "game.txt"), "--players", "-v,[[Bo]],🦊", *flags]
    return invoke(*arguments)


@needs_espeak
def test_replay_records_the_commentary_in_the_language_asked_for(tmp_path, home):
    install_fake_piper(home, model="broken")  # espeak-ng stands in
    recordings = []
    for language in "en", "es":
        done = replay(tmp_path, "--speak", str(tmp_path / "out.wav"), "--language", language)
        assert done.stdout == replay(tmp_path).stdout
        with wave.open(str(tmp_path / "out.wav")) as file:
            assert 5 < file.getnframes() / file.getframerate() < 30
            recordings.append(file.readframes(file.getnframes()))
    assert recordings[0] != recordings[1]


def test_replay_says_why_it_cannot_record(tmp_path, monkeypatch):
    monkeypatch.setattr(voices.shutil, "which", lambda name: None)
    for flags, cause in [
        (["--speak", str(tmp_path / "game.txt")], "must end in .wav"),
        (["--speak", str(tmp_path / "no/out.wav")], "there is no folder"),
        (["--speak", str(tmp_path / "out.wav")], "No voice works"),
        (["--language", "xx"], "Choose from en, de, es, fr"),
    ]:
        with pytest.raises(PiTableError, match=cause):
            replay(tmp_path, *flags)


@needs_espeak
def test_the_real_voice_reaches_the_real_mixer():
    with KioskDriver(voices=voices.voices_for) as it:
        it.app.open_sound()
        it.do(StartGame(rules.new_setup(THREE)))
        end = time.monotonic() + PATIENCE
        while not it.app.speaker.is_speaking:
            assert time.monotonic() < end
            it.wait()
        it.configure(caller="off")
        assert not it.app.speaker.is_speaking


def test_a_question_is_spoken_once_it_has_stood_for_a_moment():
    camera = ScriptedCamera(CameraState.WATCHING)
    with Called(players=["Ann", "Оля", "Cy"], camera=camera) as it:
        for faces in ". . .", "C C .", ". . .":
            it.roll(faces)
        it.listen()
        camera.throw(["L"], Verdict.TOO_FEW)
        it.wait()
        it.wait(1.1)
        assert it.listen() == ["Was that Olya’s throw?"]
