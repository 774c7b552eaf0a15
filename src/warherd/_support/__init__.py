"""Files, fonts, charts and checks of arguments: helpers that know nothing of battles."""
