"""Paints the parts' pattern images in weights/ from noise and anatomy. No data is read."""
