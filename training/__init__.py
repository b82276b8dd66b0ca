"""Commands that build everything in weights/. Not part of the extension."""
