import re
import tomllib
import unicodedata
from dataclasses import fields, replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi_table.errors import PiTableError
from pi_table.paths import bundled
from pi_table.settings import Settings
from pi_table.settings.file import load_settings, upgrade_settings
from tests.settings.saving import save
from tools import document_settings
from vision.results import Region

KEYS = [field.name for field in fields(Settings)]
TYPED = 'names = ["Zoë", "Bo"]  # regulars\ncurrency = "€"\nmute = true\nvolume = 30\n'
MEANT = Settings(names=("Zoë", "Bo"), currency="EUR", mute=True, volume=30)


@pytest.fixture
def config(home):
    return home / "config.toml"


def load(config, text):
    config.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings()


def test_no_file_gives_the_defaults_and_writes_nothing(home):
    assert load_settings() == (Settings(), ())
    assert not list(home.iterdir())


def test_the_sample_file_and_the_manual_are_up_to_date():
    """If not, run `python -m tools.document_settings`."""
    sample, manual = document_settings.SAMPLE.read_text(), document_settings.MANUAL.read_text()
    assert (sample, manual) == (document_settings.sample(), document_settings.manual())
    assert tomllib.loads(sample) == {"format": 2}
    assert re.findall(r"(?m)^# (\w+) = ", sample) == KEYS
    assert [key for key in KEYS if f"`{key}`" not in manual] == []


def test_the_defaults_that_the_sample_file_shows_are_the_real_ones(config):
    uncommented = re.sub(r"(?m)^# (?=\w+ = )", "", document_settings.sample())
    assert load(config, uncommented) == (Settings(), ())


def test_a_format_1_file_opens(config):
    assert load(config, Path(__file__).with_name("format-1.toml").read_bytes()) == (
        Settings(
            names=("Ann", "Bo"),
            chips=5,
            stake_cents=25,
            currency="GBP",
            pips=(1, 2, 3),
            adult_games=True,
            swigs=8,
            show_odds=False,
            camera="module",
            dice="pips",
            mains_hz=60,
            focus_cm=25,
            region=Region(0.1, 0.2, 0.8, 0.9),
            region_camera="module imx708 2304x1296",
            button_pin=4,
            undo_pin=27,
            lamp_pin=22,
            gpio_chip=0,
            hold_seconds=1.5,
            rotation=90,
            reduced_motion=True,
            volume=40,
            mute=True,
        ),
        (),
    )


def test_the_defaults_that_format_1_copied_are_not_the_hosts_choices(config):
    installed = Path(__file__).with_name("format-1-as-installed.toml").read_text()
    edited = installed.replace("volume = 70", "volume = 30  # neighbours")
    assert load(config, edited) == (Settings(volume=30), ())
    assert config.read_text() == edited
    upgrade_settings()
    assert tomllib.loads(config.read_text()) == {"format": 2, "volume": 30}
    assert "# neighbours" in config.read_text()
    assert load(config, f"{config.read_text()}mains_hz = 50\n")[0].mains_hz == 50


@pytest.mark.parametrize(
    ("zone", "hz"),
    [
        ("America/Chicago", 60),
        ("US/Pacific", 60),
        ("Asia/Seoul", 60),
        ("America/Sao_Paulo", 60),
        ("America/Argentina/Buenos_Aires", 50),
        ("Europe/London", 50),
        ("UTC", 50),
        ("no such zone", 50),
    ],
)
def test_the_mains_frequency_follows_the_time_zone_unless_it_is_chosen(monkeypatch, zone, hz):
    monkeypatch.setenv("TZ", zone)
    assert Settings().mains_frequency == hz
    assert Settings(mains_hz=110 - hz).mains_frequency == 110 - hz


SAVED_AS = {
    "byte-order mark": TYPED.encode("utf-8-sig"),
    "Windows line ends": TYPED.replace("\n", "\r\n"),
    "old Mac line ends": TYPED.replace("\n", "\r"),
    "UTF-16": TYPED.encode("utf-16"),
    "ANSI": TYPED.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", TYPED),
    "capitals": TYPED.replace("mute = true", "MUTE = TRUE").replace("volume", "Volume"),
    "yes": TYPED.replace("true", "yes # quiet"),
    "quoted number": TYPED.replace("30", '"30"'),
    "curly quotes": TYPED.replace('"€"', "“€”").replace('"Bo"', "‘Bo’"),
    "no-break spaces": TYPED.replace(" = ", "\xa0=\xa0"),
    "no quotes at all": TYPED.replace('"', ""),
    "no brackets": TYPED.replace("[", "").replace("]", ""),
    "a list over lines": TYPED.replace('"Bo"]', "\n  Bo,  # = Bob\n]"),
    "bare words": TYPED + "camera = Auto\nundo-pin = None\n",
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_as_people_save_it_loads_and_can_be_changed(config, text):
    assert load(config, text) == (MEANT, ())
    save(volume=55)
    assert load_settings() == (replace(MEANT, volume=55), ())
    assert "# regulars" in config.read_text()


def test_the_file_name_may_be_in_capitals(home):
    assert load(home / "CONFIG.TOML", TYPED) == (MEANT, ())
    save(volume=55)
    assert [path.name for path in home.iterdir()] == ["CONFIG.TOML"]


def test_normalising_one_line_leaves_the_text_in_others_alone(config):
    settings, problems = load(config, 'names = ["Bo “Ace” O’Neil"]\nmute = True\n')
    assert (settings.names, settings.mute, problems) == (("Bo “Ace” O’Neil",), True, ())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chips = 21", "chips = 21 is not allowed. Use a whole number from 1 to 20."),
        ("chips = true", "chips = true is not allowed."),
        ("chips = 2.5", "chips = 2.5 is not allowed."),
        ("hold_seconds = nan", "Use a number from 0.3 to 5."),
        ("rotation = 45", "Use 0, 90, 180 or 270."),
        ("pips = [4, 4, 6]", "three different numbers"),
        ("region = [0.5, 0, 0.4, 1]", "region = [0.5, 0, 0.4, 1] is not allowed."),
        ('camera = "webcam"', 'Use "auto", "module", "usb", "none"'),
        ('dice = "A\\u0000"', "dice = "),
        ("button_pin = 40", 'from 2 to 27, or "none"'),
        ("undo_pin = 17", "undo_pin = 17 is also button_pin."),
        ("buton_pin = 4", "there is no setting 'buton_pin'. Did you mean button_pin?"),
        ("zzz = 1", "The settings are mute, volume,"),
        ("VOLUME = 80", "volume is set twice."),
        ("volume = 80", "volume is set twice. Line 4 counts"),
        ("stake_cents = 1,000", "stake_cents = ['1', '000'] is not allowed."),
        ("chips =", "the value of chips cannot be understood."),
        ('dice = "pips', "the value of dice cannot be understood."),
        ("pips = [1, 2, 3\n", "the value of pips cannot be understood."),
        ("ask Bo about the stakes", "this cannot be understood."),
        ("[camera]", "this cannot be understood."),
        ("pips = " + "[" * 5000, "cannot be understood"),
        ("a." * 30_000 + "b = 1", "there is no setting"),
        ("chips = 0x" + "f" * 5000, "chips = "),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_line_is_named_and_costs_only_itself(config, line, message):
    settings, (problem,) = load(config, TYPED + line)
    assert settings == MEANT
    assert problem.startswith("config.toml, line 5: ")
    assert message in problem
    save(swigs=4)
    assert load_settings() == (replace(MEANT, swigs=4), (problem,))


def test_a_decimal_comma_is_a_point(config):
    assert load(config, "hold_seconds = 1,5  # slow\n") == (Settings(hold_seconds=1.5), ())


def test_a_name_has_the_same_limit_as_everywhere_and_is_refused_alone(config):
    settings, (problem,) = load(config, f'names = ["Ann", "{"x" * 64}", "{"y" * 65}", "B\u202eo"]')
    assert settings.names == ("Ann", "x" * 64, "Bo")
    assert "line 1: The name 'yyy" in problem


def test_saving_over_a_line_that_is_not_understood_keeps_it_as_a_comment(config):
    config.write_text('volume = "3  # low\nmute = yes\n')
    save(volume=5)
    assert config.read_text() == 'volume = 5\n# volume = "3  # low\nmute = yes\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 3\nvolume = 3", "Upgrade pi-table"),
        (bytes(300), "not a text file"),
        ("#" * 70_000, "larger than 64 KB"),
    ],
    ids=["newer", "zeros", "huge"],
)
def test_a_broken_file_gives_the_defaults_and_is_never_overwritten(config, text, message):
    settings, (problem,) = load(config, text)
    assert settings == Settings()
    assert message in problem
    before = config.read_bytes()
    with pytest.raises(PiTableError, match=message):
        save(volume=10)
    assert config.read_bytes() == before


def test_a_folder_in_place_of_the_file(config):
    config.mkdir()
    assert "cannot be read" in load_settings()[1][0]


def test_the_first_save_writes_the_commented_file(config):
    save(volume=20)
    template = bundled("assets", "config.toml").read_text()
    assert config.read_text() == template.replace("# volume = 70", "# volume = 70\nvolume = 20")
    assert tomllib.loads(config.read_text()) == {"format": 2, "volume": 20}


def test_saving_keeps_comments_and_other_faults(config):
    config.write_text("# ours\nVolume = 30  # neighbours\nchips = 99\n")
    save(volume=5, button_pin=None)
    assert (
        config.read_text() == '# ours\nVolume = 5  # neighbours\nchips = 99\nbutton_pin = "none"\n'
    )


def test_a_failed_save_leaves_the_old_file(config, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    config.write_text(TYPED)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(PiTableError, match="No space left"):
        save(volume=5)
    assert config.read_text() == TYPED


def test_a_value_that_could_not_be_loaded_is_not_saved(config):
    with pytest.raises(PiTableError, match="volume = 101"):
        save(volume=101)
    assert not config.exists()


def test_a_region_belongs_to_its_camera():
    settings = Settings(region=Region(0.2, 0.2, 0.8, 0.8), region_camera="module imx708")
    assert settings.region_for("module imx708") == settings.region
    assert settings.region_for("film game.mp4") == Region()


NAMES = st.text(
    st.characters(
        exclude_categories=["C", "Z", "M"],
        exclude_characters="\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159",
    ),
    min_size=1,
    max_size=8,
).map(lambda name: unicodedata.normalize("NFC", name))


@given(st.lists(NAMES, unique=True, max_size=4).map(tuple), st.integers(0, 100), st.booleans())
def test_what_is_saved_is_loaded(names, volume, mute):
    changes = {"names": names, "volume": volume, "mute": mute, "region": Region(0.25, 0, 1, 0.5)}
    save(**changes)
    assert load_settings() == (Settings(**changes), ())


PIECES = [*KEYS, *"=[]{}\"'.,#\n\n“”\\", " = ", "format", "true", "none", "1", "-1e9", "é", "\0"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.binary(max_size=40))
def test_any_file_loads_and_is_either_changed_or_refused(config, text):
    before, _ = load(config, text)
    try:
        save(volume=13)
    except PiTableError:
        assert load_settings()[0] == before
    else:
        assert load_settings()[0] == replace(before, volume=13)
