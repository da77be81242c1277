"""What a screen can ask for, besides changes to the table and orders to the camera."""

from dataclasses import dataclass, field, replace

from pi_table.camera.labels import Label
from pi_table.camera.messages import Forget, Order, ThrowSeen
from pi_table.settings import Settings
from pi_table.table.commands import TableChange
from pi_table.ui.inputs import BackupSummary, WifiNetwork
from pi_table.ui.state import ApprovalRequest, KioskState, ResultStage, TeachingProgress


@dataclass(frozen=True)
class ScreenCommand:
    """Changes only what is shown, so nothing is saved."""

    def apply(self, kiosk: KioskState) -> KioskState:
        raise NotImplementedError


@dataclass(frozen=True)
class SetTyped(ScreenCommand):
    text: str

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, typed=self.text)


@dataclass(frozen=True)
class SetTeaching(ScreenCommand):
    progress: TeachingProgress

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, teaching=self.progress)


@dataclass(frozen=True)
class StartCameraCheck(ScreenCommand):
    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, camera_check=())


@dataclass(frozen=True)
class ShowResult(ScreenCommand):
    stage: ResultStage

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, last_change=replace(kiosk.last_change, stage=self.stage))


@dataclass(frozen=True)
class UseVirtualDice(ScreenCommand):
    only: bool

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, virtual_only=self.only)


@dataclass(frozen=True)
class DeclineCup(ScreenCommand):
    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, cup_declined=True)


@dataclass(frozen=True)
class AssumeStarter(ScreenCommand):
    """Nobody has said who starts this game, so its first throw may be another player's."""

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, starter_assumed_in=kiosk.match.number)


@dataclass(frozen=True)
class AcceptThrows(ScreenCommand):
    """The table says that the throws so far went to the right players."""

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, doubts_answered=(kiosk.match.number, len(kiosk.match.throws)))


@dataclass(frozen=True)
class AskApproval(ScreenCommand):
    request: ApprovalRequest

    def apply(self, kiosk: KioskState) -> KioskState:
        return replace(kiosk, approval=self.request)


# The controller handles the rest, since they touch files, the machine or the phones.


@dataclass(frozen=True)
class ChangeSettings:
    settings: Settings


@dataclass(frozen=True)
class RenameDice:
    name: str
    new_name: str


@dataclass(frozen=True)
class DeleteDice:
    name: str


@dataclass(frozen=True)
class CountCheckedThrow:
    label: Label
    seen: ThrowSeen | None


@dataclass(frozen=True)
class SwitchOff:
    """Shuts an appliance down. On any other computer it only quits."""


@dataclass(frozen=True)
class Restart:
    """Quits, so that systemd starts the kiosk again."""


@dataclass(frozen=True)
class Approve:
    """Grants what a phone has asked for."""

    number: int  # of its `ApprovalRequest`


@dataclass(frozen=True)
class NewLink:
    """Shuts every phone out until it has scanned the code again."""


@dataclass(frozen=True)
class SetWifiCountry:
    code: str


@dataclass(frozen=True)
class FindNetworks:
    pass


@dataclass(frozen=True)
class StartHotspot:
    pass


@dataclass(frozen=True)
class JoinWifi:
    network: WifiNetwork
    password: str = field(repr=False)


@dataclass(frozen=True)
class SetClock:
    unix: int
    zone: str


@dataclass(frozen=True)
class BackUpToStick:
    pass


@dataclass(frozen=True)
class ListBackupsOnStick:
    pass


@dataclass(frozen=True)
class CheckBackupOnStick:
    name: str


@dataclass(frozen=True)
class CheckUploadedBackup:
    pass


@dataclass(frozen=True)
class CheckReplacedData:
    """Offers what the last restore replaced, as if it were a backup."""


@dataclass(frozen=True)
class Restore:
    checked: BackupSummary


@dataclass(frozen=True)
class Erase:
    pass


@dataclass(frozen=True)
class ListReport:
    pass


@dataclass(frozen=True)
class SaveReportToStick:
    pass


@dataclass(frozen=True)
class DeleteClips:
    pass


ReportCommand = ListReport | SaveReportToStick | DeleteClips
CheckBackup = CheckBackupOnStick | CheckUploadedBackup | CheckReplacedData
MaintenanceCommand = (
    BackUpToStick | ListBackupsOnStick | CheckBackup | Restore | Erase | ReportCommand
)
WifiCommand = SetWifiCountry | FindNetworks | StartHotspot | JoinWifi
PhoneCommand = Approve | NewLink | WifiCommand | SetClock
DiceCommand = RenameDice | DeleteDice | Forget
MachineCommand = ChangeSettings | CountCheckedThrow | SwitchOff | Restart | MaintenanceCommand
Command = TableChange | ScreenCommand | DiceCommand | PhoneCommand | MachineCommand | Order
