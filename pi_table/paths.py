"""Where the bundled files and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def bundled(*parts: str) -> Path:
    """A file under `assets/`: inside the package in a wheel, and otherwise beside it."""
    root = _PACKAGE if (_PACKAGE / parts[0]).is_dir() else _PACKAGE.parent
    return root.joinpath(*parts)


def data_folder() -> Path:
    """The folder for saved games and taught dice. It may not exist yet."""
    return _chosen_home() or platformdirs.user_data_path("pi-table")


def settings_file() -> Path:
    """`config.toml`, or the same name in other letter case, as Windows may have left it."""
    usual = (_chosen_home() or platformdirs.user_config_path("pi-table")) / "config.toml"
    try:
        names = [path for path in usual.parent.iterdir() if path.name.lower() == usual.name]
    except OSError:
        return usual
    return max(names, default=usual)  # lower case sorts last


def _chosen_home() -> Path | None:
    home = os.environ.get("PI_TABLE_HOME")
    # Absolute, because importing lgpio can change the working directory.
    return Path(home).expanduser().absolute() if home else None
