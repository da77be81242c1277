"""The catalogues, a host's own, and choosing among them."""

from itertools import zip_longest

import pytest

from pi_table.errors import PiTableError
from pi_table.i18n import _, languages, ngettext
from pi_table.i18n.amounts import percent
from pi_table.i18n.languages import placeholders, speaking
from pi_table.i18n.money import currency_code, money
from pi_table.paths import bundled
from pi_table.settings import Settings
from pi_table.settings.file import load_settings
from pi_table.web import messages as m
from tests.drivers.kiosk import KioskDriver
from tests.web.party import Party
from tools import sentences

ITALIAN = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Back"
msgstr "Più indietro"

msgid "Next: {name}"
msgstr "Poi: {name.__class__}"

msgid "For {name}."
msgstr "Per {name"

msgid "{count} chip"
msgid_plural "{count} chips"
msgstr[0] "un gettone"
msgstr[1] "{count} gettoni"
"""


@pytest.fixture
def italian(home):
    def forget():
        for cached in languages._files, languages._read, languages.catalogue_of:
            cached.cache_clear()

    (home / "languages").mkdir()
    forget()
    yield home / "languages" / "IT.po"
    forget()


@pytest.fixture(scope="module")
def template():
    return {each.id for each in sentences.template() if each.id}


def test_the_four_languages_are_there():
    assert list(map(languages.own_name, languages.available())) == [
        *("English", "Deutsch", "Español", "Français")
    ]


@pytest.mark.parametrize("file", sorted(bundled("assets", "languages").glob("*.po")), ids=str)
def test_every_catalogue_is_complete_with_matching_placeholders(file, template):
    messages = [each for each in sentences.read(file.stem) if each.id]
    assert {each.id for each in messages} == template
    for message in messages:
        assert not message.fuzzy
        originals, forms = (
            [each] if isinstance(each, str) else each for each in (message.id, message.string)
        )
        for original, form in zip_longest(originals, forms, fillvalue=originals[-1]):
            assert form
            assert placeholders(form) == placeholders(original), form


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", ["€21", "-€0.50", "+€1,234.56", "12%"]),
        ("es", ["21 €", "-0,50 €", "+1.234,56 €", "12 %"]),
        ("fr", ["21 €", "-0,50 €", "+1 234,56 €", "12 %"]),
        ("de", ["21 €", "-0,50 €", "+1.234,56 €", "12 %"]),
    ],
)
def test_money_is_written_as_each_language_does(language, written):
    with speaking(language):
        amounts = money(2100, "€"), money(-50, "€"), money(123456, "€", signed=True), percent(0.12)
        assert [" ".join(each.split()) for each in amounts] == written
        assert (money(2100), money(100, "#0%'").count("#0%'")) == ("21", 1)


@pytest.mark.parametrize(
    ("typed", "code", "written"),
    [
        ("€", "EUR", "€12,345.50"),
        ("sek", "SEK", "SEK 12,345.50"),
        ("kr", "kr", "kr 12,345.50"),
        ("$", "$", "$12,345.50"),
        ("pts", "pts", "pts 12,345.50"),
    ],
)
def test_a_currency_is_a_code_unless_its_symbol_is_ambiguous(typed, code, written):
    assert (currency_code(typed), money(1234550, code).replace("\xa0", " ")) == (code, written)


def test_the_row_with_the_globe_changes_the_language_at_once_and_for_good():
    with KioskDriver() as it:
        it.tap(2)
        it.wait(200)
        it.hold()
        for __ in range(2):
            (row,) = (each for each in it.page.menu if each.has_globe)
            it.choose(row.label)
        it.choose("Español")
        it.choose(it.labels()[0])
        assert (it.title, it.page.menu[0].label) == ("Menú", "Volver a la mesa")
        it.choose("Volver a la mesa")
        it.tap()
        it.hold()
        assert it.page.headline.call == "tira 3 dados"
        assert it.kiosk.state.table.roster.guests == ()  # the seats are still nameless
    assert load_settings()[0].language == "es"


def test_each_phone_is_spoken_to_in_its_own_language():
    with Party(settings=Settings(language="de")) as party:
        ann, __ = party.guests("Ann", "Bo")
        party.tap()
        party.hold()
        party.handler.receive(m.Call(0, party.sessions.secret, "Ann", m.StreamOpened(), "fr"))
        party.handler.receive(m.Call(0, party.sessions.secret, "Bo", m.SignOut(-1), "es"))
        party.wait()
        assert ann.labels("turn") == ["Lancer 3 dés"]
        assert party.replies[-1].refusal == "La mesa ha cambiado. Vuelve a mirar."
        assert party.page.headline.call == "wirf 3 Würfel"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_po_file_adds_a_language_and_its_faults_stay_in_english(italian, encoding):
    italian.write_bytes(ITALIAN.replace("\n", "\r\n").encode(encoding))
    assert languages.require(" it-IT ") == "it"
    with KioskDriver() as it:
        it.configure(language="it")
        assert (_("Back"), _("Menu")) == ("Più indietro", "Menu")
        assert (_("Next: {name}", name="Bo"), _("For {name}.", name="Bo")) == (
            *("Next: Bo", "For Bo."),
        )
        assert [ngettext("{count} chip", "{count} chips", n) for n in (1, 2)] == [
            *("un gettone", "2 gettoni")
        ]


def test_a_file_that_is_no_catalogue_is_an_error_that_names_it(italian):
    italian.write_text("Back = Indietro\n")
    with pytest.raises(PiTableError, match=r"IT\.po cannot be read"):
        languages.require("it")
    with speaking("it"):
        assert _("Back") == "Back"
