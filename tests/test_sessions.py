"""Device choice and failure. There may be no GPU, so the GPU cases swap in a provider that misbehaves."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

from headwright.inference import providers, sessions, weights
from headwright.inference.errors import HeadwrightError

FEEDS = {"x": np.array([[1, -2, 3]], np.float32)}
SQUARES = [[1, 4, 9]]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", 3]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Mul", ["x", "x"], ["y"])], "square", [x], [y])
    folder = tmp_path / "poids légers"
    folder.mkdir()
    onnx.save(helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]), folder / "m.onnx")
    monkeypatch.setattr(weights, "WEIGHTS", folder)
    monkeypatch.setattr(sessions, "_failures", {})
    monkeypatch.setattr(sessions, "_proven", set())
    monkeypatch.setattr(sessions, "_status", {"device": "", "problem": ""})
    monkeypatch.setattr(providers, "is_offered", lambda device: False)
    return folder / "m.onnx"


@pytest.fixture
def gpu(monkeypatch, tmp_path):
    """Offers a WebGPU device. `trial` is the child's code; `start` replaces opening a session on it."""
    real_start = providers.start

    def offer(trial="", start=lambda model: real_start(model, "cpu"), software=False):
        script = tmp_path / "trial.py"
        script.write_text(trial)
        monkeypatch.setattr(providers, "__file__", str(script))
        monkeypatch.setattr(providers, "is_offered", lambda device: device == "webgpu")
        monkeypatch.setattr(providers, "is_software", lambda device: software)
        monkeypatch.setattr(
            providers, "start", lambda m, device, cores: real_start(m, device) if device == "cpu" else start(m)
        )

    return offer


class LostDevice:
    def __init__(self, model):
        pass

    def run(self, names, feeds):
        raise RuntimeError("[ONNXRuntimeError] : 1 : FAIL : device\nlost")


def refuse(model):
    raise RuntimeError("out of video memory")


def test_without_a_gpu_auto_runs_on_the_cpu_and_reports_no_problem():
    session = sessions.open_session("m.onnx")
    assert sessions.device_in_use() == ""
    assert session.run(FEEDS)[0].tolist() == SQUARES
    assert (session.device, sessions.device_in_use(), sessions.device_problem()) == ("cpu", "CPU", "")
    assert sessions.open_session("m.onnx", "auto") is session


def test_auto_takes_a_gpu_that_works_and_cpu_does_not(gpu):
    gpu()
    sessions.open_session("m.onnx").run(FEEDS)
    assert sessions.device_in_use() == "WebGPU"
    sessions.open_session("m.onnx", "cpu").run(FEEDS)
    assert sessions.device_in_use() == "CPU"


def test_a_software_device_is_used_only_when_asked_for(gpu):
    gpu(software=True)
    assert sessions.open_session("m.onnx").device == "cpu"
    assert sessions.open_session("m.onnx", "webgpu").device == "webgpu"


@pytest.mark.parametrize(
    ("device", "cause"), [("cuda", "CUDA is not available.*CUDA build"), ("webgpu", "no GPU"), ("cdua", "'cuda'")]
)
def test_a_device_that_is_not_there_is_an_error(device, cause):
    with pytest.raises(HeadwrightError, match=cause):
        sessions.open_session("m.onnx", device)


FAULTS = [
    ({"trial": "import os; os._exit(139)"}, "driver crashed"),
    ({"trial": "raise SystemExit('noise\\nNo supported adapters')"}, "No supported adapters"),
    ({"start": refuse}, "out of video memory"),
    ({"start": LostDevice}, "device lost"),
]


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_auto_survives_a_broken_gpu_and_names_the_cause(gpu, fault, cause):
    gpu(**fault)
    assert sessions.open_session("m.onnx").run(FEEDS)[0].tolist() == SQUARES
    assert sessions.device_in_use() == "CPU"
    assert sessions.device_problem().startswith("WebGPU failed") and cause in sessions.device_problem()


@pytest.mark.parametrize(("fault", "cause"), FAULTS)
def test_a_broken_gpu_that_was_asked_for_is_an_error(gpu, fault, cause):
    gpu(**fault)
    with pytest.raises(HeadwrightError, match=f"WebGPU.*{cause}"):
        sessions.open_session("m.onnx", "webgpu").run(FEEDS)
    assert sessions.device_in_use() == ""


def test_a_driver_that_hangs_is_given_up(gpu, monkeypatch):
    gpu(trial="import time; time.sleep(60)")
    monkeypatch.setattr(sessions, "_TRIAL_SECONDS", 0.2)
    sessions.open_session("m.onnx").run(FEEDS)
    assert "did not answer" in sessions.device_problem()


def test_the_real_trial_runs_a_model_and_reports_a_bad_one(model):
    sessions._try_in_child(model, "cpu")
    model.write_bytes(b"not a model")
    with pytest.raises(RuntimeError, match=r"(?i)protobuf"):
        sessions._try_in_child(model, "cpu")


def test_a_provider_that_falls_back_by_itself_is_not_reported_as_running(model):
    if "CUDAExecutionProvider" in providers.runtime().get_available_providers():
        pytest.skip("this runtime has CUDA")
    with pytest.warns(UserWarning), pytest.raises(RuntimeError, match="CUDAExecutionProvider did not load"):
        providers.start(str(model), "cuda")


def test_a_runtime_that_does_not_load_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(HeadwrightError, match="ONNX Runtime did not load"):
        sessions.open_session("m.onnx")
    assert "ONNX Runtime did not load" in sessions.device_problem()


def test_damaged_and_missing_models_are_named(model):
    model.write_bytes(model.read_bytes()[:20])
    with pytest.raises(HeadwrightError, match=r"m\.onnx did not load"):
        sessions.open_session("m.onnx")
    with pytest.raises(HeadwrightError, match=r"other\.onnx is missing"):
        sessions.open_session("other.onnx")


def test_workers_do_not_spin(model):
    options = providers.start(str(model), "cpu").get_session_options()
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"


@pytest.mark.skipif(sys.platform != "linux", reason="knows where the runtime keeps its identifier on Linux only")
def test_the_runtime_keeps_no_telemetry(model, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-P", providers.__file__, model, "cpu"]
    subprocess.run(command, env=environment | {"HOME": str(home)}, check=True)
    assert not list(home.rglob("*"))
