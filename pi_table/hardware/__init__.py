"""The edges of the kiosk: buttons, lamp, camera and systemd."""
