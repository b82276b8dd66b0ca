"""Many heads at once: their rows, the run, and its manifest and contact sheet."""
