"""How near is the head from a render of the Perry-Smith scan to the scan itself?"""

import tempfile
from pathlib import Path

import bpy
import numpy as np

from ...inference.photo.fit_model import average_head
from ...inference.photo.geometry import Array, Index, points_on, similarity
from ...inference.photo.pipeline import from_photo
from ...inference.shape import skin_vertices
from ...inference.template import load_template
from ...scene.render import render
from ..mesh import closest_on_surface
from ..sources import data_parser
from .face_distance import face_points

_HEIGHT = 0.33  # metres from the crown to the base of the bust, roughly; only the picture's framing depends on it


def aligned(face: Array, scan: Array, triangles: Index) -> tuple[Array, Array]:
    """`face` after the best turn, shift and scale onto the scan, and the scan's nearest points."""
    face = face + scan[scan[:, 1].argmin()] - face[face[:, 1].argmin()]
    for _ in range(80):
        corners, weights = closest_on_surface(face, scan, triangles)
        nearest = points_on(scan, corners, weights)
        matrix, shift = similarity(face, nearest)
        face = face @ matrix + shift
    return face, nearest


def scan_object(folder: Path) -> bpy.types.Object:
    """The scan with its colour and normal maps, upright and about life size."""
    bpy.ops.wm.obj_import(filepath=str(folder / "head.obj"))
    scan = bpy.context.selected_objects[0]
    scan.scale = (_HEIGHT / scan.dimensions.y,) * 3
    bpy.ops.object.transform_apply()
    bpy.ops.object.shade_smooth()
    material = bpy.data.materials.new("Scan")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader, bumps = nodes["Principled BSDF"], nodes.new("ShaderNodeNormalMap")
    for name, socket in ("albedo", shader.inputs["Base Color"]), ("normal", bumps.inputs["Color"]):
        node = nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(str(folder / f"{name}.jpg"))
        node.image.colorspace_settings.is_data = name == "normal"
        links.new(node.outputs["Color"], socket)
    links.new(bumps.outputs["Normal"], shader.inputs["Normal"])
    scan.data.materials.clear()
    scan.data.materials.append(material)
    return scan


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--renders", type=Path, help="keep the renders in this folder")
    options = parser.parse_args()
    scan = scan_object(options.data / "scans/perry_smith")
    points = np.array([vertex.co for vertex in scan.data.vertices])
    triangles = np.array([triangle.vertices for triangle in scan.data.loop_triangles])
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.renders or Path(scratch)
        pictures = [render(scan, folder / f"{yaw}.png", size=768, yaw=yaw) for yaw in (0, 40)]
        frontal, both = from_photo(pictures[0]), from_photo(pictures)
    mean = face_points(load_template().mean)
    # The scan has no unit. It is taken to be as large as the fit says, and all heads are measured on that scale.
    fitted = face_points(skin_vertices(frontal))
    millimetres = 1000 * np.sqrt(fitted.var(0).sum() / aligned(fitted, points, triangles)[0].var(0).sum())
    heads = {
        "the mean head": mean,
        "the average of the estimated labels": face_points(average_head(frontal.age, frontal.gender, frontal.ancestry)),
        "from the frontal render": fitted,
        "from it and one at 40 degrees": face_points(skin_vertices(both)),
    }
    for name, face in heads.items():
        distances = millimetres * np.linalg.norm(np.subtract(*aligned(face, points, triangles)), axis=1)
        print(f"{name}: median {np.median(distances):.2f} mm, mean {distances.mean():.2f} mm")


if __name__ == "__main__":
    main()
