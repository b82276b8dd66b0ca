"""Trains the networks that take the light out of a photo's texture."""
