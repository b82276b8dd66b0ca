"""The directions of the skin's edits."""
