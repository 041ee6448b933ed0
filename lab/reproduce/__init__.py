"""Published results beside ours. Each module has `RUNS`, `reproduce`, `tables` and `plot`."""
