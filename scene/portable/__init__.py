"""A head as GLB, FBX, USDZ or OBJ: a plain copy is built in a scene of its own, for Blender's exporters."""
