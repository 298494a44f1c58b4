"""The user's model, read once into one `Model`. Only this package knows what a library means."""
