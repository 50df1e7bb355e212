"""What lets a class see the model, the search and the reason: `show`, `explain`, `compare` and `Game`."""
