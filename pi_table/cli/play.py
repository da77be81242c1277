"""The commands that put the table on a screen: the kiosk itself, and the demo."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pi_table import __version__
from pi_table.cli.camera import score
from pi_table.cli.common import language_option, settings_with_warnings, warn, with_language
from pi_table.errors import PiTableError
from pi_table.logs import logging_to
from pi_table.maintenance import replacement
from pi_table.runtime import systemd
from pi_table.settings.file import load_settings, upgrade_settings
from pi_table.settings.schema import CAMERA_KINDS

if TYPE_CHECKING:
    from pi_table.controller.controller import Controller
    from pi_table.web.service import PhoneService


def _run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    seconds = click.option(
        "--seconds", type=click.FloatRange(min=0), metavar="N", help="Quit after N seconds."
    )
    screenshot = click.option(
        "--screenshot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_checked_screenshot,
        help="Save the last frame as this PNG or JPEG file.",
    )
    phones = click.option(
        "--phones",
        metavar="HOST:PORT",
        help="Let phones join at this address, such as 0.0.0.0:8080, and print their link.",
    )
    return language_option(phones(seconds(screenshot(command))))


def _open_phones(typed: str | None, folder: Path | None) -> "PhoneService":
    from pi_table.runtime.network import find_network, parse_address
    from pi_table.web.service import PhoneService

    if typed is None:
        return PhoneService(folder)
    address = parse_address(typed)
    if ip_address(address.host).is_loopback:
        warn(f"Only this machine can reach {address.host}. For phones, use 0.0.0.0.")
    elif ip_address(address.host).is_unspecified and not find_network():
        warn("There is no network. The link will be printed once there is one.")
    return PhoneService(folder, address, on_link=click.echo)


def _checked_screenshot(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Checked now, so that a typing slip does not come to light only after the run."""
    if path is None:
        return None
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".bmp"):
        raise PiTableError(f"The screenshot {path} must end in .png, .jpg or .bmp.")
    if not path.parent.is_dir():
        raise PiTableError(f"The screenshot cannot be saved: there is no folder {path.parent}.")
    return path.absolute()


@click.group(invoke_without_command=True)
@click.option(
    "--players",
    metavar="NAMES",
    help='Skip the set-up, and play with these: "Ann,Bo,Cy", "Ann,Bo:computer" or "solo".',
)
@click.option(
    "--camera", help='"auto", "module", "usb", a device or its number, a film, or "none".'
)
@click.option("--windowed", is_flag=True, help="Open a window instead of filling the screen.")
@_run_options
@click.version_option(__version__, prog_name="pi-table", message="%(prog)s %(version)s")
@click.pass_context
def kiosk(context: click.Context, /, **options: Any) -> None:
    """Keeps score for Left, Center, Right. Without a command, it runs the kiosk."""
    replacement.finish_if_cut_off()
    if context.invoked_subcommand is None:
        _play(**options)
        while replacement.is_unfinished() and not systemd.is_appliance():  # systemd restarts it
            replacement.finish_if_cut_off()
            options["players"] = None
            _play(**options)
        return
    for name, value in options.items():
        if value is not None and value is not False:
            raise click.UsageError(f"Put --{name} after the command, or leave the command out.")


def _play(
    players: str | None,
    camera: str | None,
    windowed: bool,
    language: str | None,
    phones: str | None,
    seconds: float | None,
    screenshot: Path | None,
) -> None:
    from pi_table.app import App, StopCondition, run, wait_for_screen
    from pi_table.camera.supervisor import SupervisedCamera
    from pi_table.controller.controller import Controller
    from pi_table.game.players import SOLO, parse_players
    from pi_table.i18n.amounts import solo
    from pi_table.maintenance.service import MaintenanceService
    from pi_table.odds.live import LiveOdds
    from pi_table.paths import data_folder
    from pi_table.storage.folder import volatile_storage_warning
    from pi_table.table.seating import default_draft
    from pi_table.table.table import Table

    logging.basicConfig(format="%(message)s")
    settings, problems = load_settings()
    upgrade_settings()
    settings = with_language(settings, language)
    if volatile := volatile_storage_warning(data_folder()):
        problems = (volatile, *problems)
    if camera is not None:
        settings = replace(settings, camera=_camera(camera))
    if phones is not None:
        settings = replace(settings, phones=True)
    seated = None if players is None else parse_players(players)
    draft = default_draft(settings, solo() if seated == SOLO else seated) if seated else None
    lifetime = StopCondition(seconds)
    with (
        logging_to(data_folder()),
        lifetime.catching_signals(),
        Table(data_folder(), tray=settings.region, currency=settings.currency) as table,
        closing(_open_phones(phones, data_folder())) as guests,
        closing(MaintenanceService()) as maintenance,
    ):
        if not wait_for_screen(windowed, lifetime):
            return
        if draft and not table.state.can_resume(draft.names):
            table.start(draft.setup(None, settings))
        with closing(SupervisedCamera(settings)) as source, closing(LiveOdds()) as odds:
            controller = Controller(
                table,
                source,
                settings,
                problems=problems,
                skips_set_up=draft is not None,
                odds=odds,
                shut_down=systemd.shut_down if systemd.is_appliance() else None,
            )
            app = App(controller, settings, phones=guests, maintenance=maintenance)
            with _wifi_and_clock(controller) if systemd.is_appliance() else nullcontext():
                run(app, lifetime, screenshot)


@contextmanager
def _wifi_and_clock(controller: "Controller") -> Iterator[None]:
    from pi_table.maintenance.system_clock import ClockService
    from pi_table.maintenance.wifi import WifiService

    post = controller.post
    with closing(WifiService(post)) as wifi, closing(ClockService(post)) as clock:
        controller.subscribers += [wifi.follow, clock.follow]
        yield


def _camera(typed: str) -> str:
    """A device may be plugged in later, but a film that is not there is a mistake."""
    if typed.strip().lower() in CAMERA_KINDS:
        return typed.strip().lower()
    if typed.isdecimal():
        return f"/dev/video{int(typed)}"
    path = Path(typed).expanduser().absolute()
    if not path.is_relative_to("/dev"):
        if not path.is_file():
            kinds = ", ".join(CAMERA_KINDS)
            raise PiTableError(
                f"There is no film {typed!r}. --camera takes a film, a device, or {kinds}."
            )
        from vision.capture.film import Film

        Film(path).close()  # refuses an empty or damaged one
    return str(path)


@click.command()
@_run_options
def demo(
    language: str | None, phones: str | None, seconds: float | None, screenshot: Path | None
) -> None:
    """Watch a filmed game being scored. Space stops the film, and then rolls."""
    from pi_table.app import App, StopCondition, run
    from pi_table.controller.demo import FILM, PLAYERS, Demo
    from pi_table.display.window import NoScreenError, open_window
    from pi_table.odds.live import LiveOdds

    logging.basicConfig(format="%(message)s")
    import cv2  # noqa: F401 (without its system libraries there is no demo, so say so at once)

    settings = with_language(settings_with_warnings(), language)
    settings = replace(settings, phones=phones is not None)
    try:
        open_window(windowed=True)
    except NoScreenError as error:
        click.echo(f"{error} Scoring the demo's rendered film here instead.\n")
        click.get_current_context().invoke(score, film=FILM, players=",".join(PLAYERS))
        return
    lifetime = StopCondition(seconds)
    with (
        lifetime.catching_signals(),
        closing(LiveOdds()) as odds,
        closing(_open_phones(phones, None)) as guests,
        closing(Demo(settings, odds=odds)) as shown,
    ):
        run(App(shown, settings, phones=guests), lifetime, screenshot)
