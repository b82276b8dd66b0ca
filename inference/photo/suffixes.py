"""The endings of files that are taken for photos. The panel reads this, so it loads no library."""

# HEIC is among them so that choosing one says what to do about it.
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".tga", ".gif", ".heic", ".heif")
