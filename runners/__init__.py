"""The ways to solve. Each offers `run(interpreter, progress)` and records what it proves in `progress`."""
