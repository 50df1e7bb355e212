"""`python -m fewest` is the `fewest` command."""

from .cli.main import main

raise SystemExit(main())
