"""Headwright: photoreal heads from sliders."""
