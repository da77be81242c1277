"""Before the first game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pi_table.camera import messages as m
from pi_table.i18n import _
from pi_table.i18n.money import money
from pi_table.settings import Settings
from pi_table.ui.commands import AskApproval
from pi_table.ui.inputs import (
    BackupSummary,
    Hotspot,
    MaintenanceStatus,
    PhoneStatus,
    ReportSummary,
    SoundOutput,
    SoundOutputs,
    WifiStatus,
)
from pi_table.ui.page import Action
from pi_table.ui.screens.phones import approval
from pi_table.ui.state import ApprovalRequest
from tests.drivers.evening.whole import GUESTS, SET_UP, Evening, Size
from vision.results import Flaw, Verdict


def first_time(size: Size) -> Iterator[str]:
    with Evening(size, Settings()) as it:
        it.camera.report(advice=(Flaw.DARK,))
        it.wait()
        yield "camera-aim"
        it.camera.report()
        it.tap()
        it.camera.throw("LCRL")
        it.really_throw(Verdict.SURE)
        yield "camera-tray"
        it.tap()
        yield "camera-empty"
        it.tap()
        it.camera.report(flaw=Flaw.LOST_DICE)
        it.wait()
        yield "camera-test-unseen"
        it.camera.report()
        it.really_throw(Verdict.SURE)
        yield "camera-test"
        it.hold()
        yield "dice-menu"
        it.choose("Teach")
        yield "teach-kinds"
        it.choose("L, C, R and dot")
        it.camera.reports += [m.Captured(0), m.Captured(1)]
        it.wait()
        yield "teach-face"
        it.camera.reports.append(m.Captured(2, is_new=False))
        it.wait()
        yield "teach-unchanged"
        it.camera.reports += map(m.Captured, (2, 3, 4))
        it.wait()
        yield "teach-learning"
        it.camera.reports.append(m.TeachingFailed("L and R look too much alike."))
        it.wait()
        yield "teach-failed"


def checking_the_camera(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP) as it:
        it.kiosk.post(MaintenanceStatus())
        it.menu("More", "Dice and camera", "Check the camera")
        yield "check-throw"
        it.really_throw(Verdict.COCKED)
        yield "check-confirm"
        it.hold()
        yield "check-faces"
        it.choose("That is right")
        for verdict in Verdict.UNSEEN, *[Verdict.SURE] * 18:
            it.really_throw(verdict)
            it.wait(1)
            it.tap()
        yield "check-result"
        it.wait(200)
        it.menu("More", "Report a problem")
        report = ReportSummary(it.kiosk.state.camera_check[:2], True, has_check=True)
        it.kiosk.post(MaintenanceStatus(report=report))
        it.wait()
        yield "report"
        it.choose("List the clips")
        yield "report-clips"


def sitting_down(size: Size) -> Iterator[str]:
    with Evening(size, replace(SET_UP, names=()), camera=False) as it:
        yield "welcome"
        it.tap(6)
        yield "seating"
        it.hold()
        yield "seated"
        it.choose("Back")
        yield "ready"
        it.menu("Players")
        yield "players"
        it.choose("Seat 2")
        yield "seat"
        it.choose("Name", "A B C", "B", "o p q")
        it.light("o")
        yield "keyboard-row"
        it.hold()
        yield "keyboard"
        it.choose("Use Bo", "Add a player")
        it.light("Left of Bo")
        yield "newcomer"
        it.wait(200)
        it.menu("Game and")
        yield "options"
        it.choose("Stake")
        it.light(money(100, "$"))
        yield "stake"
        it.choose(money(100, "$"), "Game")
        it.light("Drinks")
        yield "games"
        it.choose("Drinks", "Start")
        yield "adults"
        it.wait(200)
        it.camera.reports.append(m.CameraStatus(m.CameraState.FAILED, _("No camera was found.")))
        it.menu("More", "Settings")
        yield "settings"
        it.choose("Sound output")
        outputs = (
            SoundOutput("Headphones", _("Headphone jack")),
            SoundOutput("vc4hdmi0", _("HDMI {port}", port=0)),
        )
        it.kiosk.post(SoundOutputs(outputs))
        it.wait()
        yield "sound-output"
        it.choose("Back", "Back", "Warnings")
        yield "warnings"


def phones_and_voices(size: Size) -> Iterator[str]:
    def hear(status: PhoneStatus) -> None:
        it.kiosk.post(status)
        it.wait()

    with Evening(size, SET_UP, camera=False) as it:
        hear(PhoneStatus(has_network=True))
        yield "phones-offered"
        it.menu("Phones")
        yield "phones-off"
        it.choose("Turn phones on")
        hear(PhoneStatus())
        yield "no-network"
        hear(PhoneStatus(True, "Ann", "http://192.168.178.120:8080/2345678923/"))
        yield "phones-on"
        it.choose("New code")
        yield "new-code"
        it.wait(200)
        yield "scan-to-join"
        it.kiosk.act(
            Action(commands=(AskApproval(ApprovalRequest(4821, "Ann", True)),), to=approval)
        )
        it.wait()
        yield "approval"
        it.start(GUESTS[:3])
        yield "late-comers"
        it.roll_on(1000)
        it.menu("Players", "Ann")
        it.light("Pronunciation")
        yield "named-seat"
        it.hold()
        yield "say-it-like"
        it.wait(200)
        it.menu("More", "Settings", "Caller")
        yield "caller"
        it.choose("Back", "Back")
        it.light("Language")
        yield "the-globe"
        it.hold()
        yield "languages"


def away_from_home(size: Size) -> Iterator[str]:
    def hear(phones: PhoneStatus, **wifi: Any) -> None:
        it.kiosk.post(phones)
        it.kiosk.post(WifiStatus(has_adapter=True, likely_country="GB", **wifi))
        it.wait()

    with Evening(size, replace(SET_UP, phones=True), camera=False) as it:
        hear(PhoneStatus())
        yield "wifi-needs-a-country"
        it.menu("Phones", "Choose the country")
        yield "wifi-countries"
        it.choose("S…")
        yield "wifi-countries-under-s"
        it.choose("Back", "Back")
        hear(PhoneStatus(), country="GB")
        yield "wifi-searching"
        link = PhoneStatus(True, link="http://10.42.0.1:8080/2345678923/")
        hear(link, country="GB", hotspot=Hotspot("pi-table-4821", "234567892345"))
        yield "hotspot"
        it.choose("Wi-Fi")
        yield "wifi"
        it.wait(200)
        yield "hotspot-beside-the-table"


def backing_up(size: Size) -> Iterator[str]:
    with Evening(size, SET_UP, camera=False) as it:

        def answer(**status: Any) -> None:
            it.kiosk.post(MaintenanceStatus(can_undo_restore=True, **status))
            it.wait()

        answer()
        it.start(GUESTS[:4])
        it.menu("More", "Backup and reset")
        yield "backup-and-reset"
        it.choose("Restore from USB")
        answer(checked=BackupSummary(made=1_900_000_000, games=412))
        yield "restore"
        it.choose("No, go back", "Erase everything", "Erase…")
        yield "erase"
