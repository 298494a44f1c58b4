"""Tree models of every library, read into one form."""
