"""Hair as strands: the scalp's styles, and brows and beard over the painted ones."""
