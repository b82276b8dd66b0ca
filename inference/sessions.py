"""The one place that opens ONNX sessions: picks the device, survives its failure, and says what ran."""

import functools
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from . import providers
from .errors import HeadwrightError, unknown_name
from .steps import cores
from .weights import weights_file

DEVICES = ("auto", "cpu", "webgpu", "cuda")
LABELS = {"cpu": "CPU", "webgpu": "WebGPU", "cuda": "CUDA"}
_GPUS = ("cuda", "webgpu")  # in the order that `auto` tries them
_NOT_OFFERED = {
    "cuda": "it needs the CUDA build of Headwright (onnxruntime-gpu)",
    "webgpu": "no GPU was found, or onnxruntime-ep-webgpu is not installed",
}
_TRIAL_SECONDS = 60

_failures: dict[str, str] = {}  # GPU -> why it is not used again in this process
_proven: set[str] = set()  # GPUs that have passed their trial
_status = {"device": "", "problem": ""}


class Session:
    """One model, ready to run. `device` is where it runs: cpu, webgpu or cuda, never auto."""

    def __init__(self, model: Path, choice: str) -> None:
        self._model, self._choice = model, choice
        self._open()

    def run(self, feeds: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The model's outputs. Under `auto`, a GPU that fails hands the work to the next device."""
        try:
            outputs = self._session.run(None, dict(feeds))
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            if self.device == "cpu" or self._choice != "auto":
                raise _reported(f"{self._model.name} failed on {LABELS[self.device]}: {_cause(error)}") from error
            _failures[self.device] = _cause(error)
            self._open()
            return self.run(feeds)
        passed_over = _GPUS[: (*_GPUS, "cpu").index(self.device)] if self._choice == "auto" else ()
        problems = [f"{LABELS[gpu]} failed: {_failures[gpu]}" for gpu in passed_over if gpu in _failures]
        _status.update(device=self.device, problem="; ".join(problems))
        return outputs

    def run_blank(self) -> list[NDArray[Any]]:
        """The outputs for inputs of zeros: enough to show that the model runs here."""
        return self.run(providers.blank_feeds(self._session))

    def _open(self) -> None:
        try:
            providers.runtime()
        except Exception as error:  # a broken native library raises more than ImportError
            raise _reported(f"ONNX Runtime did not load: {_cause(error)}") from error
        for gpu in _GPUS:
            if self._choice in (gpu, "auto") and (session := _gpu_session(self._model, gpu, self._choice)):
                self._session, self.device = session, gpu
                return
        if self._choice in _GPUS:
            reason = _failures.get(self._choice, _NOT_OFFERED[self._choice])
            raise _reported(f"{LABELS[self._choice]} is not available: {reason}; choose the device auto or cpu")
        try:
            self._session, self.device = providers.start(str(self._model), "cpu", cores()), "cpu"
        except Exception as error:
            raise _reported(f"{self._model.name} did not load; install Headwright again: {_cause(error)}") from error


def open_session(model_file_name: str, device: str = "auto") -> Session:
    """The session for a model in weights/, opened once for each choice of device."""
    if device not in DEVICES:
        raise unknown_name("device", device, DEVICES)
    return _cached_session(weights_file(model_file_name), device)


def device_in_use() -> str:
    """The label of the device that last ran a model, or "" before any has. This loads nothing."""
    return LABELS.get(_status["device"], "")


def device_problem() -> str:
    """Why the last model did not run, or did not run on a GPU that is there; "" when all is well."""
    return _status["problem"]


@functools.cache
def _cached_session(model: Path, choice: str) -> Session:
    return Session(model, choice)


def _gpu_session(model: Path, gpu: str, choice: str) -> Any:
    """An InferenceSession, or None when this GPU is absent or broken."""
    try:
        if gpu in _failures or not providers.is_offered(gpu) or (choice == "auto" and providers.is_software(gpu)):
            return None
        if gpu not in _proven:
            _try_in_child(model, gpu)
            _proven.add(gpu)
        return providers.start(str(model), gpu, cores())
    except Exception as error:
        _failures[gpu] = _cause(error)
        return None


def _try_in_child(model: Path, gpu: str) -> None:
    """A driver that crashes or hangs cannot be caught, so it gets its first chance outside Blender."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    if not providers.is_software(gpu):
        # A card without a working Vulkan driver is still listed, and WebGPU would then emulate it.
        environment["VK_LOADER_DRIVERS_DISABLE"] = "*lvp*,*swiftshader*"
    try:
        trial = subprocess.run(
            [sys.executable, "-P", providers.__file__, str(model), gpu],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_TRIAL_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise RuntimeError(f"its driver did not answer in {_TRIAL_SECONDS} s") from None
    if trial.returncode == 1 and trial.stderr.strip():
        raise RuntimeError(trial.stderr.strip().splitlines()[-1])
    if trial.returncode:
        raise RuntimeError(f"its driver crashed (exit code {trial.returncode})")


def _cause(error: Exception) -> str:
    """One short line. ONNX Runtime puts the reason last, after source paths and C++ signatures."""
    text = re.split(r"was false\. |Status Message: | : \d+ : \w+ : ", " ".join(str(error).split()))[-1]
    return (text if len(text) <= 200 else "..." + text[-197:]).rstrip(".") or type(error).__name__


def _reported(message: str) -> HeadwrightError:
    _status["problem"] = message
    return HeadwrightError(message)
