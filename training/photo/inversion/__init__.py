"""What the inversion knows about how a code and a seed change the skin."""
