"""`python -m fewest` is the `fewest` command."""

from .cli.main import run

run()
