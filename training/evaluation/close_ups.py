"""Render close-ups of four heads at 4K, and of the Perry-Smith scan under the same light and material."""

import math
from pathlib import Path

import bpy
import cv2
import numpy as np
from mathutils import Euler, Vector

from ...inference.photo.geometry import points_on
from ...inference.recipe import Recipe
from ...inference.shape import skin_vertices
from ...inference.template import load_template
from ...scene.blend_file import start_empty_file
from ...scene.head import add_head
from ...scene.lookdev import set_up_lookdev
from ...scene.render import use_cycles
from ...scene.skin_material import new_skin_material
from ..photos import read_rgb
from ..pictures import write_grid
from ..sources import data_parser
from .scan_error import scan_object

HEADS = {
    "young-light": {"seed": 11, "age": 24, "gender": "female", "ancestry": "european", "skin_tone": 2.5},
    "old-light": {"seed": 12, "age": 76, "gender": "male", "ancestry": "european", "skin_tone": 3, "facial_hair": 0},
    "young-dark": {"seed": 13, "age": 26, "gender": "male", "ancestry": "african", "skin_tone": 8, "facial_hair": 0.3},
    "old-dark": {"seed": 14, "age": 74, "gender": "female", "ancestry": "african", "skin_tone": 8.5},
}
# The yaw in degrees, the picture's width in metres, and its middle on the scan. All are on the side of the key light.
VIEWS = {
    "eye": (-8, 0.085, (-0.036, -0.071, 0.069)),
    "cheek": (-30, 0.09, (-0.036, -0.072, 0.036)),
    "lips": (-8, 0.09, (-0.003, -0.084, 0.01)),
    "ear": (-75, 0.135, (-0.075, 0.005, 0.05)),
}
_DISTANCE = 0.6
_SCAN_SPECULAR, _SCAN_ROUGHNESS = 0.45, 0.48  # our heads' on the cheek; the scan's own map is white there


def spots_of(recipe: Recipe) -> dict[str, np.ndarray]:
    skin, template = skin_vertices(recipe), load_template()
    marks = points_on(skin, template.landmark_vertices.astype(int), template.landmark_weights)
    ear = skin[template.mean[:, 0].argmin()] + (0.008, -0.016, -0.014)
    return {"eye": marks[159] + (0, 0, 0.003), "cheek": marks[205] + (0, 0, 0.006), "lips": marks[13], "ear": ear}


def dressed_scan(folder: Path) -> bpy.types.Object:
    scan = scan_object(folder)
    maps = {name: bpy.data.images.load(str(folder / f"{name}.jpg")) for name in ("albedo", "specular", "normal")}
    for name, level in ("roughness", _SCAN_ROUGHNESS), ("displacement", 0.5):
        maps[name] = bpy.data.images.new(name, 1, 1, is_data=True)
        maps[name].pixels = (level, level, level, 1)
    for name in "specular", "normal":
        maps[name].colorspace_settings.is_data = True
    maps["specular"].pixels.foreach_set(np.array(maps["specular"].pixels, np.float32) * np.float32(_SCAN_SPECULAR))
    scan.data.materials[0] = new_skin_material("Scan", maps)
    scan.modifiers.new("Subdivision", "SUBSURF").render_levels = 2
    return scan


def shoot(head: bpy.types.Object, view: str, spot: np.ndarray, file: Path, width: int, samples: int) -> None:
    scene, (yaw, across, _) = bpy.context.scene, VIEWS[view]
    use_cycles(scene, width, samples)
    scene.render.resolution_y = width * 9 // 16
    camera = set_up_lookdev(scene, head, yaw=yaw)
    camera.parent, camera.rotation_euler = None, Euler((math.pi / 2, 0, math.radians(yaw)))
    camera.location = Vector(spot) + camera.rotation_euler.to_matrix() @ Vector((0, 0, _DISTANCE))
    camera.data.sensor_fit, camera.data.lens = "HORIZONTAL", camera.data.sensor_width * _DISTANCE / across
    scene.render.filepath = str(file.resolve())
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--heads", nargs="+", choices=(*HEADS, "scan"), default=(*HEADS, "scan"))
    parser.add_argument("--views", nargs="+", choices=VIEWS, default=tuple(VIEWS))
    parser.add_argument("--width", type=int, default=2048)
    parser.add_argument("--samples", type=int, default=12)
    parser.add_argument("-o", "--output", type=Path, required=True, help="pictures that are there already are kept")
    options = parser.parse_args()
    files = {name: {view: options.output / f"{name}-{view}.png" for view in options.views} for name in options.heads}
    for name, views in files.items():
        if missing := [view for view, file in views.items() if not file.exists()]:
            start_empty_file()
            if name == "scan":
                head = dressed_scan(options.data / "scans/perry_smith")
                spots = {view: np.array(place) for view, (_, _, place) in VIEWS.items()}
            else:
                head, spots = (
                    add_head(Recipe(**HEADS[name], hair="none"), resolution=4096),
                    spots_of(Recipe(**HEADS[name])),
                )
            for view in missing:
                shoot(head, view, spots[view], views[view], options.width, options.samples)
    pictures = [read_rgb(file) for views in files.values() for file in views.values()]
    small = [np.asarray(cv2.resize(picture, (640, 360), interpolation=cv2.INTER_AREA)) for picture in pictures]
    write_grid(options.output / "sheet.jpg", small, len(options.views))


if __name__ == "__main__":
    main()
