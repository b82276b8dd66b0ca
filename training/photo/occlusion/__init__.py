"""The network that tells skin from what hides it: its labels, synthetic occluders, training and measurement."""
