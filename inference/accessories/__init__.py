"""Glasses and hats, built on each head from its own measurements."""
