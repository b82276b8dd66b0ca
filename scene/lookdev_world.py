"""The lookdev world: ambient light for the head, and a plain backdrop for the camera."""

from typing import Any

import bpy

from .lookdev_presets import Colour, Lighting

_CORNER_SHADE = 0.55  # a backdrop that darkens outwards reads as lit paper, and sets the head off


def new_world(lighting: Lighting) -> bpy.types.World:
    world = bpy.data.worlds.new("Headwright Lookdev")
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    if hasattr(world, "cycles"):
        world.cycles.sampling_method = "NONE"  # light this even needs no importance map, which is slow to build
    tree = world.node_tree
    tree.nodes.clear()

    def node(kind: str, column: int, row: int, *sources: Any) -> Any:
        added = tree.nodes.new(f"ShaderNode{kind}")
        added.location = (280 * column, -260 * row)
        for source, socket in zip(sources, added.inputs):
            tree.links.new(source, socket)
        return added

    def backgrounds(row: int, factor: Any, low: tuple[float, Colour], high: tuple[float, Colour]) -> Any:
        ramp = node("ValToRGB", 3, row, factor)
        ramp.color_ramp.interpolation = "EASE"
        for element, (position, colour) in zip(ramp.color_ramp.elements, (low, high)):
            element.position, element.color = position, (*colour, 1.0)
        return node("Background", 4, row, ramp.outputs[0]).outputs[0]

    coordinates = node("TexCoord", 0, 1).outputs
    height = node("SeparateXYZ", 1, 1, coordinates["Generated"]).outputs[2]
    above_horizon = node("MapRange", 2, 1, height)
    above_horizon.inputs[1].default_value = -1.0
    ambient = backgrounds(1, above_horizon.outputs[0], (0.4, lighting.ground), (0.6, lighting.sky))

    off_centre = node("VectorMath", 2, 2, coordinates["Window"])
    off_centre.operation = "DISTANCE"
    off_centre.inputs[1].default_value = (0.5, 0.5, 0.0)
    red, green, blue = (_CORNER_SHADE * channel for channel in lighting.backdrop)
    backdrop = backgrounds(2, off_centre.outputs[1], (0.15, lighting.backdrop), (0.85, (red, green, blue)))

    ray = node("LightPath", 4, -1).outputs
    if not lighting.ambient_reflects:
        ambient = node("MixShader", 5, 0, ray["Is Glossy Ray"], ambient).outputs[0]
    node("OutputWorld", 7, 1, node("MixShader", 6, 1, ray["Is Camera Ray"], ambient, backdrop).outputs[0])
    return world
