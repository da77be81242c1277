"""Looking after the kiosk: backups, erasing, problem reports, its Wi-Fi and its clock."""
