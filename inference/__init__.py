"""Recipe to Asset: shape, parts and skin. Nothing here imports bpy or torch."""
