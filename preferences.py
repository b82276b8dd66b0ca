"""The add-on's preferences: the device that runs the networks."""

from typing import Any

import bpy


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    device: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Device",
        description="What runs the skin network",
        items=(
            ("auto", "Automatic", "CUDA or WebGPU where one works, else the CPU"),
            ("cpu", "CPU", "Works everywhere"),
            ("webgpu", "WebGPU", "A graphics card of any make"),
            ("cuda", "CUDA", "An NVIDIA card; needs the CUDA build of Headwright"),
        ),
    )

    def draw(self, context: Any) -> None:
        from .panels.status import draw_device

        self.layout.row().prop(self, "device", expand=True)
        draw_device(self.layout, context)


def preferred_device() -> str:
    """The artist's choice, or auto where Headwright is imported without being enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(__package__)
    return addon.preferences.device if addon and addon.preferences else "auto"


def register() -> None:
    if not Preferences.is_registered:
        bpy.utils.register_class(Preferences)


def unregister() -> None:
    if Preferences.is_registered:
        bpy.utils.unregister_class(Preferences)
