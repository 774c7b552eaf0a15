"""The rules of battle: a module for each, listed in `catalogue`, from which layouts and the schedule are derived."""
