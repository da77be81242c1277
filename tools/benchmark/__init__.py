"""Speed and memory measurements. Run one as `python -m tools.benchmark.NAME`."""
