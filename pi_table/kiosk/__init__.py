"""Wires the table, the screens, the display and the hardware together, and runs the main loop."""
