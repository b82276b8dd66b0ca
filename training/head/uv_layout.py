"""The head's UV layout: one symmetric island for the skin, and small ones for the cavities."""

import bpy
import numpy as np

from .. import mesh
from ..mesh import Array, Index
from .topology import LEFT_LID_RIM, NECK_LOOP, NOSE_TIP, Head

_SEAM_END = 1013  # base-mesh number; the seam runs from the nape over the crown to here, above any hairline
_MARGIN = 0.008
# Centre and radius of the mouth cavity and of the right and left eye pouch.
_CAVITIES = {1: ((0.045, 0.955), 0.035), 2: ((0.035, 0.035), 0.025), 3: ((0.965, 0.035), 0.025)}


def unwrap(head: Head, vertices: Array) -> Array:
    """UVs (F, 4, 2). Blender's minimum-stretch solver flattens a copy whose back is shrunk to favour the face."""
    uv = _minimum_stretch(head, _face_enlarged(head, _lids_flattened(head, vertices)))
    outer = head.island == 0
    nose, chin = (uv[outer][head.outer_faces == head.vertex(v)].mean(0) for v in (NOSE_TIP, NECK_LOOP[0]))
    up = (nose - chin) / np.linalg.norm(nose - chin)
    skin = (uv - nose) @ np.array([[up[1], -up[0]], up]).T
    skin = (skin + skin[_mirror_corners(head)] * [-1, 1]) / 2
    skin = _untangled(head, _centre_magnified(skin, outer))
    low, high = skin[outer].min((0, 1)), skin[outer].max((0, 1))
    skin = _MARGIN + (1 - 2 * _MARGIN) * (skin - low) / (high - low)
    for island, (centre, radius) in _CAVITIES.items():
        skin[head.island == island] = centre + radius * _disc(head, vertices, head.faces[head.island == island])
    return skin


def _centre_magnified(uv: Array, outer: Index) -> Array:
    """Flattening a round head squeezes its middle, which is where the texels are needed."""
    radius = np.linalg.norm(uv, axis=-1, keepdims=True) / np.abs(uv[outer, :, 0]).max()
    return uv * (1 + 0.3 * np.exp(-((radius / 0.6) ** 2)))


def _untangled(head: Head, uv: Array) -> Array:
    """The few concave quads, in the nostrils and ears, relaxed until either diagonal splits them cleanly."""
    outer, faces = head.island == 0, head.outer_faces
    rough, inner = mesh.laplacian(faces, head.count), ~np.isin(faces, mesh.boundary(faces))
    for _ in range(200):
        ahead, behind = np.roll(uv[outer], -1, 1) - uv[outer], np.roll(uv[outer], 1, 1) - uv[outer]
        concave = (ahead[..., 0] * behind[..., 1] <= ahead[..., 1] * behind[..., 0]).any(1)
        at_vertex = np.zeros((head.count, 2))
        at_vertex[faces] = uv[outer]
        uv[outer] -= 0.3 * (rough @ at_vertex)[faces] * (inner & np.isin(faces, faces[concave]))[..., None]
    return uv


def _face_enlarged(head: Head, vertices: Array) -> Array:
    nose = vertices[head.vertex(NOSE_TIP)]
    distance = np.linalg.norm(vertices - nose, axis=1, keepdims=True)
    return (vertices - nose) / (1 + (distance / 0.27) ** 2 * 0.75)


def _lids_flattened(head: Head, vertices: Array) -> Array:
    """The rings inside the lid rims laid across the opening: as tubes they would round the eyes in the layout."""
    return mesh.fill_in(head.faces, head.enclosed(LEFT_LID_RIM), vertices[None])[0]


def _minimum_stretch(head: Head, vertices: Array) -> Array:
    middle = head.loop((_SEAM_END, 882))
    seam = set(middle[: np.flatnonzero(np.isin(middle, head.loop(NECK_LOOP)))[0] + 1].tolist())
    data = bpy.data.meshes.new("unwrap")
    data.from_pydata(vertices.tolist(), [], head.outer_faces.tolist())
    for edge in data.edges:
        edge.use_seam = set(edge.vertices) <= seam
    obj = bpy.data.objects.new("unwrap", data)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.unwrap(method="MINIMUM_STRETCH", iterations=60, no_flip=True, fill_holes=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    uv = np.zeros((len(head.faces), 4, 2))
    uv[head.island == 0] = np.array([corner.vector for corner in data.uv_layers[0].uv]).reshape(-1, 4, 2)
    return uv


def _mirror_corners(head: Head) -> tuple[Index, Index]:
    """The face (F, 1) and corner (F, 4) that mirror each face's corners."""
    by_vertices = {frozenset(face): i for i, face in enumerate(head.faces.tolist())}
    twins = np.array([by_vertices[frozenset(face)] for face in head.mirror[head.faces].tolist()])
    return twins[:, None], (head.faces[twins][:, None] == head.mirror[head.faces][..., None]).argmax(-1)


def _disc(head: Head, vertices: Array, faces: Index) -> Array:
    """A cavity's corners on the unit disc: the rim on the circle, and each ring further in at an even step."""
    used, local = np.unique(faces, return_inverse=True)
    local = local.reshape(-1, 4)
    rim = mesh.boundary(local)
    onward = {a: b for a, b in mesh.half_edges(local).tolist() if a in rim and b in rim}
    order = [int(rim[vertices[used[rim], 2].argmax()])]
    while len(order) < len(rim):
        order.append(onward[order[-1]])
    angles = np.pi / 2 + np.linspace(0, 2 * np.pi, len(rim), endpoint=False)
    system, goal = mesh.laplacian(local, len(used)).toarray(), np.zeros((len(used), 2))
    system[order], goal[order] = np.eye(len(used))[order], np.stack([np.cos(angles), np.sin(angles)], 1)
    disc = np.linalg.solve(system, goal)
    return (disc / np.linalg.norm(disc, axis=1, keepdims=True).clip(1e-9) ** 0.7)[local]
