"""The user's table, outcomes, weights and grids, checked and put in one form."""
