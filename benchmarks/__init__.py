"""Speed and memory, as `docs/performance.md` reports them. `make bench` runs them all."""
