"""What can be worked out from the rules alone, for any runner to use."""
