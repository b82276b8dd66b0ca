"""Whether an object's mask is being painted. The panel reads this, so it loads no library."""

import bpy

CANVAS = "headwright_mask"


def canvas_of(obj: bpy.types.Object | None) -> bpy.types.Image | None:
    return obj.get(CANVAS) if obj else None
