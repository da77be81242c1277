"""The edges of the kiosk: buttons, lamp and systemd."""
