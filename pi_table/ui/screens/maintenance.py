"""Backing up, restoring and erasing."""

from datetime import datetime

from pi_table import __version__
from pi_table.i18n import _, ngettext, retranslated
from pi_table.i18n.amounts import short_date
from pi_table.ui import commands as c
from pi_table.ui.inputs import BackupSummary
from pi_table.ui.page import LONG_TIMEOUT, Action, Page, PageLifetime, decline, go_back
from pi_table.ui.scenes import Headline, TextScene
from pi_table.ui.state import KioskState

VERSION = f"pi-table {__version__}"


def opener() -> Action:
    return Action(_("Backup and reset"), to=_menu)


def _menu(kiosk: KioskState) -> Page:
    rows = [
        go_back(),
        Action(_("Back up to USB"), (c.BackUpToStick(),), progress),
        Action(_("Restore from USB"), (c.ListBackupsOnStick(),), progress),
    ]
    if kiosk.maintenance and kiosk.maintenance.can_undo_restore:
        rows.append(Action(_("Undo the restore"), (c.CheckReplacedData(),), progress))
    rows.append(Action(_("Erase everything"), to=_erase))
    lines = (
        _("A backup holds the games, guests, settings and taught dice."),
        _("The host’s phone can also download and upload one, under Settings."),
    )
    return page(Headline(_("Backup and reset"), aside=VERSION), lines, *rows)


def progress(kiosk: KioskState, success: str = "") -> Page:
    """Follows the latest command until it has a result."""
    status = kiosk.maintenance
    if not status or status.is_busy:
        return page(Headline(_("One moment…")), (), go_back())
    if status.checked:
        return _confirm_restore(status.checked)
    if status.found:
        rows = (Action(n, (c.CheckBackupOnStick(n),), progress, close=1) for n in status.found)
        lines = (_("It is checked before anything changes."),)
        return page(Headline(_("Which backup?")), lines, go_back(), *rows)
    title = _("Nothing has changed") if status.has_failed else success or _("Backed up")
    return page(Headline(title), (str(retranslated(status.message)),), go_back())


def _confirm_restore(backup: BackupSummary) -> Page:
    lines = (
        ngettext(
            "It is from {day}, and has {count} game.",
            "It is from {day}, and has {count} games.",
            backup.games,
            day=short_date(datetime.fromtimestamp(backup.made)),
        ),
        _("It replaces the games, guests, settings and taught dice. You can undo this."),
        _("Phones must scan a new code."),
    )
    yes = Action(_("Yes, restore"), (c.Restore(backup),))
    return page(Headline(_("Restore this backup?")), lines, decline(), yes)


def _erase(kiosk: KioskState) -> Page:
    erase = Action(_("Erase…"), to=_confirm_erase)
    return page(Headline(_("Erase everything?")), _what_is_erased(), decline(), erase)


def _confirm_erase(kiosk: KioskState) -> Page:
    """A second question, since a guest who plays with the button could get past one."""
    headline = Headline(_("Are you sure?"), _("This cannot be undone."))
    yes = Action(_("Yes, erase everything"), (c.Erase(),), progress, close=2)
    return page(headline, _what_is_erased(), decline(), yes)


def _what_is_erased() -> tuple[str, ...]:
    return (
        _("Every name, game, debt and picture is deleted, with the settings and taught dice."),
        _("The kiosk forgets every Wi-Fi that was chosen on a phone."),
        _("Do this before you lend or sell the kiosk."),
    )


def page(headline: Headline, lines: tuple[str, ...], *menu: Action) -> Page:
    return Page(
        headline, TextScene(lines), menu, timeout=LONG_TIMEOUT, lifetime=PageLifetime.ALWAYS
    )
