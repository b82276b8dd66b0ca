"""An Asset as Blender data: meshes, materials, lookdev and files."""
