"""Edits on any albedo: the face is found and projected, and only what an edit changes goes back onto the original."""
