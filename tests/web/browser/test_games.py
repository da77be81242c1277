"""Several phones at once show what the kiosk shows, at 360×640."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.drivers.browser import press
from tests.web.browser.steps import heading, latest, start, three_guests

pytestmark = pytest.mark.system


def test_each_game_s_facts_and_controls_are_in_view(kiosk, new_phone):
    ann, bo, cy = three_guests(new_phone, kiosk)
    start(ann, "Game Pass chips", "Commitment")
    for label in "Commit 0", "Commit 3", "Roll on screen":
        expect(ann.get_by_role("button", name=label)).to_be_in_viewport(ratio=1)

    start(ann, "Game Bet chips", "Classic", "Dots to win")
    kiosk.order("throw", "sure", *"CCC")
    kiosk.order("throw", "cocked", *"CCC")
    expect(bo.locator("#prompt h2")).to_have_text("A die is leaning")
    expect(bo.get_by_role("button", name="Roll")).to_have_count(0)
    press(bo, "Count it")
    expect(cy.locator("#status")).to_contain_text("All dots to win")
    kiosk.order("throw", "sure", *"CCC")
    expect(bo.locator("#status")).to_contain_text("The pot of 9 chips stays")
    kiosk.order("throw", "sure", "dot", "dot", "dot")
    expect(bo.locator(".figure strong").last).to_have_text("9")

    press(ann, "Settings")
    ann.get_by_text("The game", exact=True).tap()
    ann.get_by_role("switch", name="Adult games").tap()
    start(ann, "Game Pass chips", "Drinks")
    kiosk.order("throw", "sure", "R", "R", "L")
    expect(bo.locator("#status")).to_contain_text("Your turn!Drink!")
    expect(heading(cy)).to_have_text("Drink 2!")
    expect(ann.locator("#status")).to_contain_text("Bo: drink! · Cy: drink 2!")


def test_the_host_is_not_interrupted_and_is_told_the_truth(home, kiosk, new_phone):
    ann, bo, _ = three_guests(new_phone, kiosk)
    press(ann, "Settings")
    ann.get_by_text("The game", exact=True).tap()
    ann.get_by_role("textbox", name="Stake").fill("100")
    press(ann, "Save: Stake")
    start(ann)
    for _ in range(2):
        kiosk.order("throw", "sure", *"CCC")
    press(ann, "Menu", "Tonight", "Still owed", "Bo pays Cy", "Mark as paid")
    expect(bo.locator("#owing")).to_have_text("Nothing to pay")
    kiosk.order("throw", "sure", "dot", "dot", "dot")
    expect(ann.locator("#rolls li")).to_have_count(1)
    expect(ann.locator("#menu h1")).to_have_text("Still owed")

    ann.go_back()
    expect(ann.locator("#menu h1")).to_have_text("Tonight")
    press(ann, "Seats")
    ann.go_back()
    expect(heading(ann)).to_be_visible()

    press(ann, "Settings")
    ann.get_by_text("Screen and sound").tap()
    ann.get_by_role("switch", name="Reduced motion").tap()
    ann.get_by_role("switch", name="Child lock").tap()
    kiosk.order("throw", "cocked", "L", "dot", "dot")
    press(ann, "Table", "Change a die", "Roll on screen")
    for volume in "10", "20":  # while those dice tumble
        press(ann, "Settings")
        ann.get_by_role("textbox", name="Volume").fill(volume)
        with ann.expect_response("**/do") as reply:
            ann.get_by_role("textbox", name="Volume").press("Enter")
        assert reply.value.ok
    assert latest(home).rolls[-1].virtual

    ann.get_by_text("Phones", exact=True).first.tap()
    ann.get_by_role("switch", name="Phones").tap()
    for phone in ann, bo:
        expect(phone.locator("#connection")).to_have_text("Phones have been turned off.")
    expect(ann.locator("#notice")).to_have_text("Saved")


def test_no_page_has_a_serious_accessibility_fault(kiosk, new_phone):
    def check(phone):
        found = Axe().run(phone).response["violations"]
        assert [
            (e["id"], e["nodes"][0]["html"])
            for e in found
            if e["impact"] in ("serious", "critical")
        ] == []

    ann, bo, _ = three_guests(new_phone, kiosk)
    newcomer = new_phone()
    expect(newcomer.locator("#join h1")).to_be_visible()
    check(newcomer)
    start(ann, "Game Pass chips", "Commitment")
    for phone in ann, bo:
        check(phone)
    kiosk.order("throw", "cocked", "L", "C")
    for tab in "Table", "Seats", "Menu", "Settings":
        press(ann, tab)
        ann.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        check(ann)
    newcomer.goto(newcomer.url.replace(kiosk.link.split("/")[3], "old"))
    check(newcomer)
