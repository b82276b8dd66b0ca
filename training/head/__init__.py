"""Builds the template, the identity space, the sliders and the expression basis."""
