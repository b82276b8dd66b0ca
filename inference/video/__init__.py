"""A head and its performance from a clip."""
