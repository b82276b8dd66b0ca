"""What other programs need in place of Blender's own means: plain textures, and hair as cards."""
