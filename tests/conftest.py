"""Fixtures for tests that need Blender. Tests that use none of them run without bpy."""

import os

if "PYTEST_XDIST_WORKER" in os.environ:  # each of the processes has a core, and more threads would only wait
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))

import numpy as np
import pytest

import headwright

PERSON = {"seed": 7, "age": 40, "gender": "male", "ancestry": "latin_american", "hair": "none", "strands": "off"}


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
    return _active_head(bpy, asset)


def _active_head(bpy, asset):
    head = headwright.add_head(asset.recipe, asset=asset)
    head.select_set(True)
    bpy.context.view_layer.objects.active = head
    return head


@pytest.fixture(scope="session")
def portrait(asset, tmp_path_factory):
    """The path of a small picture of PERSON. Making it empties Blender's file."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    path = tmp_path_factory.mktemp("portrait") / "tête 头.png"
    return headwright.render(headwright.add_head(asset.recipe, asset=asset), path, size=384, samples=8)


@pytest.fixture(scope="session")
def photo_fit(portrait):
    """The PhotoHead of `portrait`. A fit takes seconds, so tests share this one."""
    from headwright.inference.photo.pipeline import fit_photos
    from headwright.inference.steps import completed

    return completed(fit_photos([headwright.Source(portrait)], remove_makeup=False, remove_facial_hair=False))


@pytest.fixture(scope="session")
def photo_recipe(asset):
    """A recipe with a likeness that took no fit: PERSON's shape and skin, with a blue mark, on another seed."""
    from headwright.inference.likeness import Capture, Likeness

    albedo = asset.albedo.copy()
    albedo[560:580, 380:400] = (40, 60, 160)
    anchor = headwright.Recipe(**PERSON | {"seed": 11}, skin_tone=asset.recipe.skin_tone, iris_color="green")
    return anchor.with_likeness(
        Likeness(Capture.of(asset.vertices, albedo, np.full((256, 256), 255, np.uint8)), anchor)
    )


@pytest.fixture(scope="session")
def photo_asset(photo_recipe):
    return headwright.generate(photo_recipe, device="cpu")


@pytest.fixture
def photo_head(bpy, photo_asset):
    """The head of `photo_recipe`, selected and active."""
    return _active_head(bpy, photo_asset)
