"""The kiosk: rules, saved games, screens, hardware and commands."""
