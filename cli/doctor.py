"""`headwright doctor`."""

import argparse
import importlib
import platform
from importlib import metadata
from typing import Any

from ..inference import providers, sessions, weights
from ..inference.errors import HeadwrightError
from ..inference.recipe import MODEL, Recipe
from .process import say
from .version import version


def doctor(arguments: argparse.Namespace) -> None:
    """Prints all that it can find out, then raises the first fault, if there is one."""
    faults: list[str] = []
    _row("Headwright", f"{version()}, model {MODEL}, in {weights.WEIGHTS.parent}")
    _row("Python", f"{platform.python_version()} on {platform.platform()}")
    _row("Blender", _blender())
    for label, module in (("numpy", "numpy"), ("OpenCV", "cv2"), ("ONNX Runtime", "onnxruntime")):
        try:
            library: Any = providers.runtime() if module == "onnxruntime" else importlib.import_module(module)
            _row(label, library.__version__)
        except Exception as error:  # a broken native library raises more than ImportError
            _row(label, f"did not load: {error}")
            faults.append(f"{label} did not load: {error}")
    _row("WebGPU plug-in", _installed("onnxruntime-ep-webgpu"))
    if not faults:
        faults += _run_models(arguments.device)
    if faults:
        raise HeadwrightError(faults[0])


def _run_models(device: str) -> list[str]:
    faults = []
    for model in sorted(weights.WEIGHTS.glob("*.onnx")):
        try:
            session = sessions.open_session(model.name, device)
            session.run_blank()
            _row(model.name, f"ran on {sessions.LABELS[session.device]}")
        except HeadwrightError as error:
            _row(model.name, "did not run")
            faults.append(str(error))
    if not faults:
        from ..inference import pipeline

        asset = pipeline.generate(Recipe(), device=device)  # reads every other file in weights/
        _row("Test head", f"{len(asset.vertices)} vertices and {len(asset.parts)} parts")
        _row("Device", f"{sessions.device_in_use()} (asked for {device})")
        if sessions.device_problem():
            _row("GPU", sessions.device_problem())
    return faults


def _blender() -> str:
    try:
        import bpy

        from ..scene.render import has_denoiser
    except ImportError as error:
        return f"not available ({error}), so only --format none works, without --render"
    return f"{bpy.app.version_string}, {'with' if has_denoiser() else 'without'} the denoiser"


def _installed(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "not installed"


def _row(label: str, text: str) -> None:
    say(f"{label:<27} {' '.join(text.splitlines())}")
