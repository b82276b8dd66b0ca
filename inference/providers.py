"""How ONNX Runtime is told to use each device.

sessions.py also runs this file as a script, to try a GPU in a process that may crash, so it imports
nothing from the package.
"""

import functools
import os
import sys
from typing import Any

import numpy as np

PROVIDERS = {"cuda": "CUDAExecutionProvider", "webgpu": "WebGpuExecutionProvider", "cpu": "CPUExecutionProvider"}
_MAX_THREADS = 8  # the networks are small; more threads only wait for each other
_ERRORS_ONLY = 3


def runtime() -> Any:
    """The onnxruntime module, with its usage reports to Microsoft turned off."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def is_offered(device: str) -> bool:
    """Whether the installed runtime has this device. It may still fail to start."""
    if device == "webgpu":
        return _webgpu_device() is not None
    return PROVIDERS[device] in runtime().get_available_providers()


def is_software(device: str) -> bool:
    """Whether an offered device only emulates a GPU, which is much slower than the CPU provider."""
    return device == "webgpu" and _webgpu_device().device.type != runtime().OrtHardwareDeviceType.GPU


def start(model: str, device: str, cores: int = 1) -> Any:
    """An InferenceSession on `device`. It raises where ONNX Runtime would quietly use the CPU instead."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ERRORS_ONLY
    options.intra_op_num_threads = min(cores, _MAX_THREADS)
    # Workers that spin between runs take the cores from OpenCV and Blender, which run next.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it holds a second copy of the working memory, and gains no time
    providers: list[Any] | None = [PROVIDERS[device]]
    if device == "webgpu":
        options.add_provider_for_devices([_webgpu_device()], {"powerPreference": "high-performance"})
        providers = None
    elif device == "cuda":
        onnxruntime.preload_dlls()
        # TF32 would change the skin from one card to the next, and the exhaustive search takes seconds.
        providers = [(PROVIDERS[device], {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"})]
    session = onnxruntime.InferenceSession(model, options, providers, enable_fallback=False)
    if PROVIDERS[device] not in session.get_providers():
        raise RuntimeError(f"{PROVIDERS[device]} did not load; check its driver and libraries")
    return session


def blank_feeds(session: Any) -> dict[str, Any]:
    """Zeros for every input of an InferenceSession, with 1 for each size that the model leaves open."""
    feeds = {}
    for given in session.get_inputs():
        element = given.type.removeprefix("tensor(").removesuffix(")")
        shape = [size if isinstance(size, int) else 1 for size in given.shape]
        feeds[given.name] = np.zeros(shape, "float32" if element == "float" else element)
    return feeds


@functools.cache
def _webgpu_device() -> Any:
    try:
        import onnxruntime_ep_webgpu as plugin
    except ModuleNotFoundError:
        return None
    if not _listed_webgpu_devices():  # another add-on may have registered the plug-in already
        runtime().register_execution_provider_library("webgpu", plugin.get_library_path())
    return next(iter(_listed_webgpu_devices()), None)


def _listed_webgpu_devices() -> list[Any]:
    return [device for device in runtime().get_ep_devices() if device.ep_name == PROVIDERS["webgpu"]]


if __name__ == "__main__":
    try:
        trial = start(sys.argv[1], sys.argv[2])
        trial.run(None, blank_feeds(trial))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
