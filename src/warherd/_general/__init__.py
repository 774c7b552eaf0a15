"""The computer's commander: from a view of the herds to orders, in integers."""
