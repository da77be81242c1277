#!/usr/bin/env bash
# Makes a Raspberry Pi boot into pi-table.
set -euo pipefail
umask 022

usage() {
  cat <<'TEXT'
Usage: sudo systemd/install.sh [--dry-run] [--voice | --no-voice] [--uninstall]

Installs pi-table from this folder, or upgrades it. Saved games and settings are always kept.

  --dry-run           Print the commands, and run none.
  --voice, --no-voice Add the caller's natural voice, or do not. Otherwise it asks.
  --uninstall         Remove the kiosk.
  --packages          List the Debian packages that every machine needs.
  --venv-only FOLDER  Only make the Python environment, in FOLDER.
TEXT
}

SOURCE=$(cd "$(dirname "$0")/.." && pwd)
ACCOUNT=pi-table
VENV=/opt/pi-table
STATE=/var/lib/pi-table
UNIT=/etc/systemd/system/pi-table.service
WIFI_UNIT=/etc/systemd/system/pi-table-wifi@.service
RULE=/etc/polkit-1/rules.d/50-pi-table.rules
COMMAND=/usr/local/bin/pi-table
HAD_DESKTOP=$VENV/booted-to-desktop

# PyPI's pygame cannot draw without a desktop, and its OpenCV brings a NumPy that breaks Picamera2.
# SDL asks for none of the GL libraries, and without libgl1 the screen stays black in silence.
PACKAGES=(
  python3-venv python3-av python3-opencv python3-numpy python3-pil python3-pygame python3-gpiozero
  python3-aiohttp libsdl2-2.0-0 libegl1 libgles2 libgl1 libgl1-mesa-dri
  fontconfig fonts-dejavu-core fonts-noto-core fonts-droid-fallback fonts-wqy-microhei
  fonts-noto-color-emoji espeak-ng
)
# For shutting down, and for mounting a USB stick.
SYSTEM_PACKAGES=(dbus polkitd udisks2)
# avahi answers to <hostname>.local, wireless-tools tells the Wi-Fi's name, and iw sets its power saving.
PHONE_PACKAGES=(avahi-daemon wireless-tools iw)
PI_PACKAGES=(python3-picamera2 python3-lgpio)
DEVICE_GROUPS=(video render input audio gpio)

dry_run=false
voice=ask

fail() {
  echo "Error: $*" >&2
  exit 1
}

run() {
  echo "+ ${*@Q}" | sed -E "s#'([[:alnum:]_./:=,+-]+)'#\1#g"
  $dry_run || "$@"
}

systemd_is_running() {
  [[ -d /run/systemd/system ]]
}

check_machine() {
  local release
  command -v apt-get >/dev/null || fail "This installer is for Raspberry Pi OS and Debian."
  case $(dpkg --print-architecture) in
    arm64 | amd64) ;;
    *) fail "pi-table needs the 64-bit Raspberry Pi OS. This one is 32-bit." ;;
  esac
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  case $release in
    bookworm | trixie) ;;
    *) fail "pi-table needs Bookworm or Trixie. This system is ${release:-unknown}." ;;
  esac
  [[ -f $SOURCE/pyproject.toml ]] || fail "Run the installer from a clone of the project."
}

install_packages() {
  local package wanted=("${PACKAGES[@]}" "${SYSTEM_PACKAGES[@]}" "${PHONE_PACKAGES[@]}")
  export DEBIAN_FRONTEND=noninteractive
  run apt-get update || echo "Going on with the package lists from before."
  for package in "${PI_PACKAGES[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
      wanted+=("$package")
    else
      echo "Note: apt has no $package, which comes with Raspberry Pi OS. Going on without it."
    fi
  done
  run apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "${wanted[@]}"
}

# The project's requirements, less those that came from apt.
pypi_requirements() {
  sed -n '/^dependencies = \[/,/^]/s/^ *"\(.*\)",.*/\1/p' "$SOURCE/pyproject.toml" |
    grep -vE '^(aiohttp|av|gpiozero|numpy|opencv-python|pillow|pygame)[<>=]'
}

make_venv() {
  local requirements pip=("$1/bin/python" -m pip install --quiet --disable-pip-version-check)
  mapfile -t requirements <<<"$(pypi_requirements)"
  run /usr/bin/python3 -m venv --system-site-packages "$1"
  # --no-deps throughout, so that pip can never replace NumPy.
  run "${pip[@]}" --no-deps "${requirements[@]}"
  run "${pip[@]}" --no-deps --force-reinstall "$SOURCE"
}

make_account() {
  local group
  id "$ACCOUNT" &>/dev/null ||
    run useradd --system --user-group --home-dir "$STATE" --shell /usr/sbin/nologin "$ACCOUNT"
  for group in "${DEVICE_GROUPS[@]}"; do
    if getent group "$group" >/dev/null; then
      run usermod --append --groups "$group" "$ACCOUNT"
    fi
  done
  run install -d -o "$ACCOUNT" -g "$ACCOUNT" "$STATE"
  [[ -e $STATE/config.toml || -L $STATE/config.toml ]] ||
    run install -m 644 -o "$ACCOUNT" -g "$ACCOUNT" "$SOURCE/assets/config.toml" "$STATE/"
}

offer_the_voice() {
  local answer
  if [[ $voice == ask && -t 0 && ! -d $STATE/piper ]]; then
    read -rp "Add a natural English voice for the caller (Piper, GPL, about 250 MB)? [Y/n] " answer
    [[ $answer == [Nn]* ]] || voice=yes
  fi
  if [[ $voice == yes ]]; then
    run "$COMMAND" voice install || echo "Note: the caller will use its robot voice."
  elif [[ ! -d $STATE/piper ]]; then
    echo "Note: for a natural voice, run: pi-table voice install"
  fi
}

take_the_screen() {
  # A desktop would hold the display.
  if [[ -e /etc/systemd/system/display-manager.service &&
    $(systemctl get-default) == graphical.target ]]; then
    run touch "$HAD_DESKTOP"
    run systemctl set-default multi-user.target
    echo "Note: this machine now boots without its desktop. --uninstall brings it back."
  fi
  if command -v raspi-config >/dev/null; then
    run raspi-config nonint do_blanking 1 || echo "Note: screen blanking could not be turned off."
  fi
}

install_kiosk() {
  check_machine
  install_packages
  make_venv "$VENV"
  make_account
  run install -D -m 755 "$SOURCE/systemd/as-kiosk" "$COMMAND"
  run install -D -m 644 "$SOURCE/systemd/50-pi-table.rules" "$RULE"
  run install -D -m 644 "$SOURCE/systemd/pi-table.service" "$UNIT"
  run install -D -m 644 "$SOURCE/systemd/pi-table-wifi@.service" "$WIFI_UNIT"
  offer_the_voice
  take_the_screen
  run systemctl enable pi-table.service
  run sync
  $dry_run || echo "Installed. The settings are in $STATE/config.toml."
  if systemd_is_running && ! systemctl is-active --quiet display-manager.service; then
    run systemctl daemon-reload
    # Last, and without waiting: it ends the login on the first console, which may be this one.
    run systemctl restart --no-block pi-table.service
  else
    echo "Restart the machine to start the game."
  fi
}

uninstall_kiosk() {
  if [[ -e $UNIT ]]; then
    ! systemd_is_running || run systemctl stop pi-table.service
    run systemctl disable pi-table.service
  fi
  [[ ! -e $HAD_DESKTOP ]] || run systemctl set-default graphical.target
  run rm -rf "$UNIT" "$WIFI_UNIT" "$RULE" "$COMMAND" "$VENV"
  if systemd_is_running; then
    run systemctl daemon-reload
    run systemctl start --no-block getty@tty1.service
  fi
  $dry_run || echo "Removed. Games and settings stay in $STATE, with the user that owns them."
}

action=install_kiosk
venv_only=
while (($#)); do
  case $1 in
    --dry-run) dry_run=true ;;
    --voice) voice=yes ;;
    --no-voice) voice=no ;;
    --uninstall) action=uninstall_kiosk ;;
    --packages) echo "${PACKAGES[@]}" && exit ;;
    --venv-only)
      (($# > 1)) || fail "--venv-only needs a folder."
      venv_only=$2
      shift
      ;;
    -h | --help) usage && exit ;;
    *) fail "There is no option $1. Try --help." ;;
  esac
  shift
done
if [[ -n $venv_only ]]; then
  make_venv "$venv_only"
else
  $dry_run || ((EUID == 0)) || fail "Run the installer with sudo."
  "$action"
fi
