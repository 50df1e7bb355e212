"""Frozen rules, and the interpreter that says what they mean."""
