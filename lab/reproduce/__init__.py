"""Published results beside ours. Each module has `RUNS`, the `FEWEST` runs, `reproduce`, `tables` and `plot`."""
