"""Guests' phones. `desk/` runs in the kiosk, `server/` in a process, and `page/` on the phone."""
