"""What a problem report holds, and the ways to save it."""

from dataclasses import replace

from pi_table.camera.labels import Label, Outcome
from pi_table.i18n import _, ngettext
from pi_table.ui import commands as c
from pi_table.ui.inputs import ReportSummary
from pi_table.ui.page import Action, Page, Viewer, confirm, go_back, paged_list, route
from pi_table.ui.scenes import Headline, Row, TextScene
from pi_table.ui.screens import maintenance
from pi_table.ui.state import KioskState


def opener() -> Action:
    return Action(_("Report a problem"), (c.ListReport(),), _contents)


def _contents(kiosk: KioskState) -> Page:
    if not (report := kiosk.maintenance and kiosk.maintenance.report):
        return maintenance.progress(kiosk)
    rows = [
        go_back(),
        Action(_("Download the report"), download="report.zip", viewers=Viewer.HOST),
        Action(_("Save to USB"), (c.SaveReportToStick(),), _saved, close=1),
    ]
    if report.clips:
        detail = _("The next report will have only the clips that come after this.")
        yes = Action(_("Yes, delete"), (c.DeleteClips(),), close=1)
        ask = confirm(_("Delete the clips?"), detail, TextScene(_about_clips(report)), yes)
        rows.append(Action(_("List the clips"), to=route(_clips, labels=report.clips)))
        rows.append(Action(_("Delete the clips"), to=ask))
    lines = (
        *_about_clips(report),
        *[_("The results of the last camera check.")] * report.has_check,
        _("The version, the dice set, a self-test and the log, with no guests’ names."),
    )
    detail = _("One file for the developers. The kiosk sends nothing anywhere.")
    return maintenance.page(Headline(_("Report a problem"), detail), lines, *rows)


def _about_clips(report: ReportSummary) -> tuple[str, ...]:
    if not report.clips:
        return (_("There are no clips of missed, doubted or corrected throws."),)
    count = ngettext(
        "{count} silent clip of the tray, with what was thrown.",
        "{count} silent clips of the tray, with what was thrown.",
        len(report.clips),
    )
    if report.shows_whole_view:
        return count, _("No tray was marked, so clips show all that the camera sees.")
    return (count,)


def _clips(kiosk: KioskState, labels: tuple[Label, ...], page: int = 0) -> Page:
    words = {
        Outcome.ASKED: _("Asked about"),
        Outcome.WRONG: _("Misread"),
        Outcome.MISSED: _("Missed"),
        Outcome.UNDONE: _("Not counted"),
    }
    rows = [Row(words.get(e.outcome, ""), faces=e.thrown or e.read) for e in reversed(labels)]
    scene, has_more = paged_list(_("The latest first"), rows, page)
    more = Action(_("More"), to=route(_clips, labels=labels, page=page + 1), close=1)
    menu = go_back(), *[more] * has_more
    return replace(maintenance.page(Headline(_("Clips of the tray")), (), *menu), scene=scene)


def _saved(kiosk: KioskState) -> Page:
    return maintenance.progress(kiosk, success=_("Saved"))
