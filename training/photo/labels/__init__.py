"""The network that reads age, gender, ancestry and beard from a photo."""
