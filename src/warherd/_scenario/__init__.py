"""Scenarios: parse, check, compile."""
