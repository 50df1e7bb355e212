"""The builder that models are written with. It checks each line and yields frozen rules."""
