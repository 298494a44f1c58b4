"""Read trees as rules, and follow rows down them."""
