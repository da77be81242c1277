"""Drive the real kiosk, for the tests, the screenshots and the benchmarks."""
