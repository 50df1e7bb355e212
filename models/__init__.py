"""The built-in puzzles. Each is an ordinary model file, written with the public API alone."""
