"""A module for each command, loaded only when it is run. Its `main` parses, calls the library and prints."""

COMMANDS = {
    "solve": "find a shortest plan, or prove that there is none",
    "check": "replay a plan, and say how far it is from the shortest",
    "verify": "check a certificate, with no solver",
    "trace": "show depth-first backtracking, move by move",
    "list": "list the built-in puzzles",
    "new": "write a model file to start from",
}
