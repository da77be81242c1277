"""Scripts for developers: asset makers, screenshots and benchmarks."""
