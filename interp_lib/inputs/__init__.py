"""The user's model and table, checked once and put in one form."""
