"""Random evenings, played through the menus beside a friend who keeps the score on paper."""

import json
import os
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import pygame
import pytest
from click.testing import CliRunner

from pi_table.cli.main import cli
from pi_table.game.state import Roll
from pi_table.table.commands import ScoreRoll
from pi_table.ui.inputs import Choose
from tests.drivers.kiosk import KioskDriver
from tests.kiosk.guests import post, seated, wait_for_history

# So few that a name which one guest gives up soon goes to another.
NAMES = ["Ann", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kim", "Lu", "Max"]
STAKE = 25


@dataclass(eq=False)
class Person:
    name: str
    merged_into: "Person | None" = None

    @property
    def now(self):
        return self.merged_into.now if self.merged_into else self


@dataclass(eq=False)
class Game:
    """Nothing here comes from the kiosk but the faces and who began."""

    people: list
    starter: int
    evening: int
    currency: str
    is_cash: bool
    steps: list = field(default_factory=list)  # faces, or the seat of someone who goes home
    struck: bool = False

    @property
    def gone(self):
        return {step for step in self.steps if isinstance(step, int)}

    @property
    def chips(self):
        ring, chips, turn = list(range(len(self.people))), [2] * len(self.people), self.starter
        for step in self.steps:
            if isinstance(step, int):
                chips[step] = 0
                ring.remove(step)
                continue
            while not chips[turn]:
                turn = (turn + 1) % len(chips)
            chips[turn] -= len(step) - step.count("dot")
            chips[ring[(ring.index(turn) + 1) % len(ring)]] += step.count("L")
            chips[ring[ring.index(turn) - 1]] += step.count("R")
            turn = (turn + 1) % len(chips)
        return chips

    @property
    def over(self):
        return sum(map(bool, self.chips)) == 1

    def gains(self):
        paying = [seat for seat in range(len(self.people)) if self.is_cash or seat not in self.gone]
        chips = self.chips
        for seat in paying if self.over and not self.struck else ():
            yield self.people[seat].now, 2 * STAKE * (len(paying) * (chips[seat] > 0) - 1)


class NotNowError(Exception):
    pass


def needs(condition):
    if not condition:
        raise NotNowError


class Host(KioskDriver):
    """Touches each row, instead of tapping along to it."""

    def choose(self, *labels):
        for label in labels:
            offered = self.labels()
            rows = [row for row, each in enumerate(offered) if each.startswith(label)]
            assert rows, f"{self.title!r} has no {label!r} among {offered}"
            self.kiosk.post(Choose(offered.index(label) if label in offered else rows[0]))
            self.wait(0.4)


class Party:
    def __init__(self, seed, folder):
        self.chance, self.folder = random.Random(seed), folder
        self.it = seated(NAMES[:3], options={"chips": 2, "stake": STAKE}, folder=folder)
        self.currency, self.is_cash = "$", False
        self.restart()
        self.everyone = [Person(name) for name in NAMES[:3]]
        self.next_table = list(self.everyone)
        self.evening, self.games, self.payments = 1, [], []
        self._note_new_game()

    @property
    def game(self):
        return self.games[-1]

    @property
    def in_play(self):
        return not self.game.over and self.game.evening == self.evening

    @property
    def people(self):
        return [each for each in self.everyone if not each.merged_into]

    def play(self):
        if not self.in_play:
            self.it.wait(3)
            self.it.tap()
            if self.it.title.startswith("Play for"):
                self.is_cash = self.chance.random() < 0.3
                self.it.choose("Cash on the table" if self.is_cash else "Settle later")
            if self.it.title == "Who starts?":
                self.it.hold()
            self._note_new_game()
        for _ in range(self.chance.randint(1, 9)):
            if not (state := self.it.match.state).over:
                faces = self.chance.choices(
                    ["L", "C", "R", "dot"], k=min(3, state.chips[state.turn])
                )
                self.it.do(ScoreRoll(Roll(tuple(faces))))

    def undo(self):
        needs(not self.game.gone)
        self._fix("Undo")
        self._agree("Yes")

    def redo(self):
        self._fix("Redo")

    def correct(self):
        needs(not self.game.gone)
        self._fix("Change a die")
        self._agree("Die 1")
        self.it.choose(self.chance.choice(self.it.labels()[:3]))
        self._agree("Yes")

    def undo_the_last_win(self):
        needs(len(self.games) > 1 and not self.games[-2].gone)
        needs(self.games[-2].people == self.game.people == self.next_table)
        needs((self.games[-2].currency, self.games[-2].is_cash) == (self.currency, self.is_cash))
        self._fix("Undo the last win")
        self.it.choose("Yes")
        self.games.pop()

    def arrive(self):
        here = [each.now for each in (*self.next_table, *self.game.people)]
        away = [each for each in self.people if each not in here]
        needs(len(self.next_table) < 5 and (away or self._free_names()))
        neighbour = self.chance.choice(self.next_table)
        self.it.menu("Players", "Someone" if self.in_play else "Add", f"Left of {neighbour.name}")
        person = self.chance.choice([*away, *map(Person, self._free_names()[:2])])
        self._type(person.name, "Use")
        self._agree("Yes, the same")
        if person not in self.everyone:
            self.everyone.append(person)
        self.next_table.insert(self.next_table.index(neighbour) + 1, person)

    def leave(self):
        here = [each for each in self.next_table if each in self.game.people]
        needs(len(here) > 2)
        person = self.chance.choice(here)
        self.it.menu("Players", person.name, "Goes home" if self.in_play else "Take this seat")
        self.next_table.remove(person)

    def rename(self):
        needs(names := self._free_names())
        person = self.chance.choice(self.next_table)
        self.it.menu("Players", person.name, "Name")
        person.name = self.chance.choice(names)
        self._type(person.name, "Rename")

    def merge(self):
        known = [each.name for each in self.it.kiosk.state.table.roster.guests]
        absent = [e for e in self.people if e not in (*self.next_table, *self.game.people)]
        needs(absent := [each for each in absent if each.name in known])
        person = self.chance.choice(absent)
        into = self.chance.choice([e for e in self.people if e is not person and e.name in known])
        self.it.menu("Players", "The regulars", person.name, "Is the same", into.name, "Yes")
        person.merged_into = into

    def separate(self):
        needs(merged := [e for e in self.everyone if e.merged_into in self.people])
        person = self.chance.choice(merged)
        self.it.menu("Players", "The regulars", person.merged_into.name, f"{person.name} is not")
        person.merged_into = None

    def pay(self):
        """Those of a merged guest are left, since the friend cannot tell whose they were."""
        before, by_name = self.debts(), {each.name: each for each in self.people}
        whole = {e.now.name for e in self.everyone if e.merged_into}
        needs(rows := [row for row, debt in enumerate(before) if not whole & {*debt[:2]}])
        payer, payee, cents, currency, _ = before.pop(row := self.chance.choice(rows))
        self.it.menu("Tonight", "Still owed")
        self.it.kiosk.post(Choose(row + 1))
        self.it.wait(0.4)
        self.it.choose(self.chance.choice(["Mark as paid", "Forgive it"]))
        self.payments.append((by_name[payer], by_name[payee], cents, currency))
        assert self.debts() == before

    def leave_out_or_count_again(self):
        """Any but the latest game, which leaving out would close."""
        tonight = [each for each in self.games if each.over and each.evening == self.evening]
        needs(games := [each for each in tonight if each is not self.game])
        game = self.chance.choice(games)
        self.it.menu("Tonight", "The games", f"{tonight.index(game) + 1}.")
        self.it.choose("Count it" if game.struck else "Don’t count it")
        game.struck = not game.struck

    def change_currency(self):
        self.currency = {"$": "EUR", "EUR": "$"}[self.currency]
        self.it.configure(currency=self.currency)

    def go_home(self):
        needs(self.game.evening == self.evening and self.game.over and self.chance.random() < 0.5)
        self.it.menu("Tonight", "End the evening", "Yes")
        self.evening += 1

    def restart(self):
        settings = self.it.kiosk.state.settings
        self.it.close()
        self.it = Host(settings=settings, folder=self.folder)
        self.it.menu("Tonight")
        wait_for_history(self.it)
        self.it.do()

    def debts(self):
        unpaid = self.it.kiosk.state.table.unpaid
        return [(e.payer.name, e.payee.name, e.cents, e.currency, e.evening) for e in unpaid]

    def totals(self, games):
        totals = Counter()
        for game in games:
            for person, cents in game.gains():
                totals[person.name, game.currency] += cents
        return totals

    def check(self):
        """Everyone's record is the friend's, so nobody's has changed by another's step."""
        self.it.do()
        self.game.steps = [
            step.change.leaver if hasattr(step, "change") else step.faces
            for step in self.it.match.steps
        ]
        table, shown, owed = self.it.kiosk.state.table, Counter(), Counter()
        for each in table.history.all_time(table.roster):
            shown.update(
                {(each.name, currency): cents for currency, cents in each.balances.items()}
            )
        assert shown == self.totals(self.games)
        for currency in "$", "EUR":
            assert sum(cents for (_, each), cents in shown.items() if each == currency) == 0
        paid = [(a.now.name, b.now.name, *rest) for a, b, *rest in self.payments]
        for payer, payee, cents, currency, *_ in *self.debts(), *paid:
            owed[payer, currency] -= cents
            owed[payee, currency] += cents
        assert owed == self.totals(each for each in self.games if not each.is_cash)

    def _note_new_game(self):
        setup = self.it.match.setup
        assert list(setup.names) == [each.name for each in self.next_table]
        game = Game(list(self.next_table), setup.starter, self.evening, self.currency, self.is_cash)
        self.games.append(game)

    def _free_names(self):
        return [name for name in NAMES if name not in (each.name for each in self.everyone)]

    def _fix(self, label):
        self.it.hold()
        self._agree("Fix the score")
        needs(label in self.it.labels())
        self.it.choose(label)

    def _agree(self, label):
        if any(each.startswith(label) for each in self.it.labels()):
            self.it.choose(label)

    def _type(self, name, label):
        post(self.it, pygame.TEXTINPUT, text=name)
        self.it.choose(label)


HAPPENINGS = [
    *(Party.arrive, Party.leave, Party.rename, Party.merge, Party.separate),
    *(Party.undo, Party.redo, Party.correct, Party.undo_the_last_win),
    *(Party.pay, Party.leave_out_or_count_again, Party.change_currency),
    *(Party.go_home, Party.restart),
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("PI_TABLE_SEEDS", 1))))
def test_the_money_agrees_with_a_count_on_paper(home, seed):
    party, happened = Party(seed, home), Counter()
    while min(happened[each] for each in HAPPENINGS) < 2:
        rare = [each for each in HAPPENINGS if happened[each] < 2]
        happening = party.chance.choice(HAPPENINGS + rare * 2 + [Party.play] * 6)
        with suppress(NotNowError):
            happening(party)
            happened[happening] += 1
        party.check()
        assert happened.total() < 1000
    debts = party.debts()
    party.it.close()

    def printed(flag):
        return map(
            json.loads, CliRunner().invoke(cli, ["history", flag, "--json"]).stdout.splitlines()
        )

    assert sorted(tuple(each.values()) for each in printed("--owed")) == sorted(debts)
    saved = {
        (e["name"], c): cents for e in printed("--guests") for c, cents in e["balances"].items()
    }
    assert Counter(saved) == party.totals(party.games)
