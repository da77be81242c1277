"""Calls to the system's services over D-Bus, which keeps passwords out of process arguments."""

from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from pi_table.errors import PiTableError

_REPLY_SECONDS = 25  # D-Bus's usual limit
_ABSENT = "org.freedesktop.DBus.Error.ServiceUnknown", "org.freedesktop.DBus.Error.NameHasNoOwner"


class NoServiceError(PiTableError):
    """The service is not installed, or not running."""


class SystemService:
    """For one thread. Its methods block, and raise PiTableError."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._connection: DBusConnection | None = None

    def call(self, path: str, method: str, signature: str = "", *arguments: object) -> Any:
        """`method` begins with its interface. Gives a tuple of the results."""
        interface, __, member = method.rpartition(".")
        address = DBusAddress(path, self._name, interface)
        message = new_method_call(address, member, signature or None, arguments)
        try:
            self._connection = self._connection or open_dbus_connection("SYSTEM")
            return unwrap_msg(self._connection.send_and_get_reply(message, timeout=_REPLY_SECONDS))
        except DBusErrorResponse as error:
            kind = NoServiceError if error.name in _ABSENT else PiTableError
            raise kind(str(error.data[0] if error.data else error.name).rstrip(".")) from None
        except FileNotFoundError:
            raise NoServiceError("D-Bus is not running") from None
        except OSError as error:
            self.close()
            raise PiTableError(f"{self._name}: {error.strerror or 'no answer'}") from None

    def properties(self, path: str, interface: str) -> dict[str, Any]:
        (found,) = self.call(path, "org.freedesktop.DBus.Properties.GetAll", "s", interface)
        return without_types(found)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def without_types(variants: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    """jeepney gives each variant as a pair of its signature and its value."""
    return {key: value for key, (__, value) in variants.items()}
