"""What the kiosk needs of the machine: GPIO, systemd and the network."""
