"""Fixtures for tests that need Blender. Tests that use none of them run without bpy."""

import pytest

import headwright

PERSON = {"seed": 7, "age": 40, "gender": "male", "ancestry": "latin_american"}


@pytest.fixture(scope="session")
def asset():
    return headwright.generate(headwright.Recipe(**PERSON), device="cpu")


@pytest.fixture
def bpy():
    """Blender with an empty file and Headwright registered."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    headwright.register()
    return bpy


@pytest.fixture
def head(bpy, asset):
    """A head that is selected and active."""
    head = headwright.add_head(asset.recipe, asset=asset)
    head.select_set(True)
    bpy.context.view_layer.objects.active = head
    return head
