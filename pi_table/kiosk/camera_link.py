"""The kiosk's end of the line to the camera."""

from pi_table.camera import messages as m
from pi_table.flow.page import Page
from pi_table.flow.state import KioskState
from pi_table.settings import Settings
from vision.results import Region


class CameraLink:
    def __init__(self, camera: m.Camera, settings: Settings) -> None:
        """`settings` are those that the camera was opened with."""
        self.camera = camera
        self.preview: m.Preview | None = None
        self._ordered: dict[type, m.Order] = {m.SetDiceSet: m.SetDiceSet(settings.dice)}
        if settings.region == Region():
            self._ordered[m.SetRegion] = m.SetRegion(Region())

    def poll(self, now: float) -> list[m.Report]:
        """Keeps the latest preview, and passes every other report on."""
        reports = self.camera.poll(now)
        for report in reports:
            if isinstance(report, m.Preview):
                self.preview = report
            elif isinstance(report, m.CameraStatus) and report.state is m.CameraState.FAILED:
                self.preview = None  # a frozen picture would pass for a working camera
        return [report for report in reports if not isinstance(report, m.Preview)]

    def direct(self, kiosk: KioskState, page: Page) -> None:
        """Tells the camera whatever has changed in what it should look for."""
        orders: list[m.Order] = [m.SetDiceSet(kiosk.dice_set)]
        if kiosk.has_camera:
            region = kiosk.settings.region_for(kiosk.camera.name)
            orders.append(m.SetRegion(Region() if page.whole_picture else region))
        for order in (*orders, m.Expect(page.expects, kiosk.table.revision)):
            if self._ordered.get(type(order)) != order:
                self._ordered[type(order)] = order
                self.camera.send(order)
