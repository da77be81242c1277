"""What the kiosk needs of the machine: worker processes, GPIO, systemd and the network."""
