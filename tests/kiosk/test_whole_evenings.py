"""Random evenings, played through the menus beside a friend who keeps the score on paper."""

import json
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import pygame
import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import balances, post, rematch, seated

# So few that a name which one guest gives up soon goes to another.
NAMES = ["Ann", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kim", "Lu", "Max"]


@dataclass(eq=False)
class Person:
    name: str


@dataclass(eq=False)
class Game:
    """Nothing here comes from the kiosk but the faces, the stake and who began."""

    people: list
    starter: int
    stake: int
    evening: int
    rolls: list = field(default_factory=list)
    struck: bool = False

    @property
    def chips(self):
        seats = len(self.people)
        chips, turn = [2] * seats, self.starter
        for faces in self.rolls:
            while not chips[turn]:
                turn = (turn + 1) % seats
            chips[turn] -= len(faces) - faces.count("dot")
            chips[(turn + 1) % seats] += faces.count("L")
            chips[turn - 1] += faces.count("R")
            turn = (turn + 1) % seats
        return chips

    @property
    def over(self):
        return sum(map(bool, self.chips)) == 1

    def cents(self, person):
        won = self.chips[self.people.index(person)] > 0
        return 2 * self.stake * (len(self.people) * won - 1)


class NotNowError(Exception):
    pass


def needs(condition):
    if not condition:
        raise NotNowError


class Party:
    def __init__(self, seed, folder):
        self.chance, self.folder = random.Random(seed), folder
        self.it = seated(NAMES[:3], options={"chips": 2, "stake": 25}, folder=folder)
        self.everyone = [Person(name) for name in NAMES[:3]]
        self.next_table = list(self.everyone)
        self.evening, self.games, self.cash = 1, [], Counter()
        self._note_new_game()

    @property
    def game(self):
        return self.games[-1]

    @property
    def in_play(self):
        return not self.game.over and self.game.evening == self.evening

    def play(self):
        if not self.in_play:
            rematch(self.it)
            self._note_new_game()
        for _ in range(self.chance.randint(1, 9)):
            if not (state := self.it.match.state).over:
                dice = min(3, state.chips[state.turn])
                self.it.do(
                    ScoreRoll(Roll(tuple(self.chance.choices(["L", "C", "R", "dot"], k=dice))))
                )

    def undo(self):
        needs(self._offers("Undo"))
        self.it.choose("Undo")
        self._agree("Yes")

    def redo(self):
        needs(self._offers("Redo"))
        self.it.choose("Redo")

    def correct(self):
        needs(self._offers("Correct a face"))
        self.it.choose("Correct a face")
        self._agree("Die 1")
        self.it.choose(self.chance.choice(self.it.page.menu[1:5]).label)
        self._agree("Yes")

    def undo_the_last_win(self):
        needs(self._offers("Undo the last win"))
        self.it.choose("Undo the last win", "Yes")
        self.games.pop()

    def arrive(self):
        away = [each for each in self.everyone if each not in (*self.next_table, *self.game.people)]
        needs(len(self.next_table) < 5 and (away or self._free_names()))
        neighbour = self.chance.choice(self.next_table)
        way = ("Someone", "Someone arrives") if self.in_play else ("Players", "Add a player")
        self.it.menu(*way, f"Left of {neighbour.name}")
        person = self.chance.choice([*away, *map(Person, self._free_names()[:2])])
        self._type(person.name)
        if person in self.everyone:
            self.it.choose("Yes, the same")
        else:
            self.everyone.append(person)
        self.next_table.insert(self.next_table.index(neighbour) + 1, person)

    def leave(self):
        here = [each for each in self.next_table if each in self.game.people]
        needs(len(here) > 2)
        person = self.chance.choice(here)
        if self.in_play:
            name_in_this_game = self.it.match.setup.names[self.game.people.index(person)]
            self.it.menu("Someone", name_in_this_game)
        else:
            self.it.menu("Players", person.name, "Take this seat")
        self.next_table.remove(person)
        if self.owed(person) and self.chance.random() < 0.5:
            self._pay(person)

    def rename(self):
        needs(not self.in_play and (names := self._free_names()))
        person = self.chance.choice(self.next_table)
        self.it.menu("Players", person.name, "Name")
        person.name = self.chance.choice(names)
        self._type(person.name)

    def settle(self):
        needs(owing := [each for each in self.everyone if self.owed(each)])
        person = self.chance.choice(owing)
        self.it.menu("Tonight")
        self.it.menu("Settle up", person.name)
        self._pay(person)

    def strike_out_or_put_back(self):
        """Any but the latest game, which striking out would close."""
        tonight = [each for each in self.games if each.over and each.evening == self.evening]
        needs(games := [each for each in tonight if each is not self.game])
        game = self.chance.choice(games)
        self.it.menu("Tonight")
        self.it.menu("The games")
        while self.it.title == "One moment":
            time.sleep(0.001)
            self.it.wait()
        self.it.choose(f"{tonight.index(game) + 1}.", "Yes")
        game.struck = not game.struck

    def go_home(self):
        needs(self.game.evening == self.evening and self.game.over and self.chance.random() < 0.3)
        self.it.menu("Tonight")
        self.it.menu("End the evening", "Yes")
        self.evening, self.cash = self.evening + 1, Counter()

    def restart(self):
        self.it.close()
        self.it = KioskDriver(folder=self.folder)

    def total(self, person, games):
        counted = (each for each in games if each.over and not each.struck)
        return sum(each.cents(person) for each in counted if person in each.people)

    def tonight(self, person):
        return self.total(person, [each for each in self.games if each.evening == self.evening])

    def owed(self, person):
        return self.tonight(person) - self.cash[person]

    def check(self):
        self.it.do()
        self.game.rolls = [played.faces for played in self.it.match.rolls]
        shown = balances(self.it)
        assert sum(shown.values()) == 0
        assert {name: cents for name, cents in shown.items() if cents} == {
            each.name: cents for each in self.everyone if (cents := self.tonight(each))
        }
        self.it.menu("Tonight")
        still_to_pay = self._cash_on_screen()
        assert [still_to_pay[each] for each in self.everyone] == [*map(self.owed, self.everyone)]
        self.it.do()

    def _note_new_game(self):
        setup = self.it.match.setup
        assert list(setup.names) == [each.name for each in self.next_table]
        self.games.append(Game(list(self.next_table), setup.starter, setup.stake, self.evening))

    def _free_names(self):
        return [name for name in NAMES if name not in (each.name for each in self.everyone)]

    def _offers(self, label):
        self.it.hold()
        return label in (row.label for row in self.it.page.menu)

    def _agree(self, label):
        if any(row.label.startswith(label) for row in self.it.page.menu):
            self.it.choose(label)

    def _type(self, name):
        post(self.it, pygame.TEXTINPUT, text=name)
        self.it.choose(f"Use {name}")

    def _pay(self, person):
        self.cash.update(self._cash_on_screen())
        self.it.choose("Mark as settled")
        assert self.owed(person) == 0

    def _cash_on_screen(self):
        """What each would gain by the payments that are listed."""
        cash, people = Counter(), {each.name: each for each in self.everyone}
        for row in self.it.page.scene.columns[-1].rows:
            payer, pays, payee = row.label.partition(" pays ")
            if pays:
                cents = round(float(row.value.lstrip("$")) * 100)
                cash.update({people[payer]: -cents, people[payee]: cents})
        return cash


HAPPENINGS = [
    *(Party.arrive, Party.leave, Party.rename, Party.settle, Party.strike_out_or_put_back),
    *(Party.undo, Party.redo, Party.correct, Party.undo_the_last_win),
    *(Party.go_home, Party.restart),
]


@pytest.mark.parametrize("seed", range(3))
def test_the_money_agrees_with_a_count_on_paper(home, seed):
    party, happened = Party(seed, home), Counter()
    while min(happened[each] for each in HAPPENINGS) < 2:
        happening = party.chance.choice(HAPPENINGS + [Party.play] * 4)
        with suppress(NotNowError):
            happening(party)
            happened[happening] += 1
        party.check()
        assert happened.total() < 1000
    party.it.close()
    lines = CliRunner().invoke(cli, ["history", "--guests", "--json"]).stdout.splitlines()
    counted = [each for each in party.games if each.over and not each.struck]
    assert {(each["name"], each["games"], each["cents"]) for each in map(json.loads, lines)} == {
        (person.name, games, party.total(person, counted))
        for person in party.everyone
        if (games := sum(person in each.people for each in counted))
    }
