"""Whatever the kiosk says about a game, each phone says too, in its own language."""

import random
from dataclasses import replace

import pytest

from pi_table.camera.messages import CameraState
from pi_table.events import Undone
from pi_table.game import rules
from pi_table.game.catalogue import GAMES
from pi_table.i18n import languages
from pi_table.settings import Settings
from pi_table.table.commands import StartGame
from pi_table.ui.screens.home import at_the_table
from pi_table.ui.table_scene import table_scene_of
from pi_table.web import messages as m
from tests.drivers.camera import ScriptedCamera
from tests.kiosk.guests import throw
from tests.web.party import Party
from vision.results import Verdict

LANGUAGES = {"Ann": "en", "Bo": "es", "Cy": "fr", "Dee": "de"}
FEW = {"chips": 2, "stake": 50, "swigs": 2}


def check(party, phone):
    with languages.speaking(phone.language):
        page = at_the_table(party.kiosk.state)
        scene = table_scene_of(party.kiosk.state)
    view, headline = phone.view, page.headline
    table, last = view["table"], scene.last
    said = " ".join([*table["headline"], *(each["detail"] for each in view["panels"].values())])
    is_roller = party.match.in_play and party.match.setup.names[party.match.state.turn] == phone.key
    detail = headline.detail if is_roller or not headline.is_question else ""
    for each in headline, *headline.also:
        assert all(fact in said for fact in (each.title, each.call, each.aside, detail))
    ring = [scene.seats[seat] for seat in scene.ring]
    assert table["seats"] == [[each.name, each.colour, each.count, each.note] for each in ring]
    assert (table["pot"]["count"], table["announcement"]) == (scene.pot, scene.announcement)
    assert table["last"] == (last and [last.roll.name, list(last.roll.faces), last.words])
    assert view["me"]["count"] == next(each.count for each in ring if each.name == phone.key)
    if is_roller and page.menu:
        assert phone.labels("turn") == [row.label for row in page.menu]
    if is_roller and headline.is_question:
        assert (phone.labels("prompt")[0], phone.labels("turn")) == (page.tap.label, [])


@pytest.mark.parametrize("options_on", [False, True])
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_in_every_state_of_every_game(game, options_on):
    chance, kinds = random.Random(game.name), set()
    options = {
        o.key: FEW.get(o.key, options_on if o.is_switch else o.default) for o in game.options
    }
    camera = ScriptedCamera(CameraState.WATCHING)
    with Party(camera, Settings(region_camera="scripted", language="de")) as party:
        phones = [party.phone(name, language) for name, language in LANGUAGES.items()]
        for phone in phones:
            phone.ask(m.Join, phone.key)
        setup = rules.new_setup(party.kiosk.state.draft.players, game.name, options, adults=True)
        party.do(StartGame(replace(setup, cash=False)))
        while party.match.number < 3 or len(kinds) < 4:
            luck, count = chance.random(), camera.expected.count or 1
            if party.page.menu:
                party.hold()
            elif luck < 0.1 and party.match.can_undo:
                party.do(Undone(1))
                kinds.add("undo")
            elif luck < 0.2 and party.match.in_play:
                throw(party, " ".join(chance.choices(game.die, k=count % 3 + 1)))
                kinds.add("wrong count")
            else:
                verdict = Verdict.COCKED if luck < 0.3 else Verdict.SURE
                throw(party, " ".join(chance.choices(game.die, k=count)), verdict)
                kinds.add(verdict)
            for phone in phones:
                check(party, phone)
