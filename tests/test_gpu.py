"""Each model on a real provider. Without a GPU, ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER=1 and a recent Mesa will do."""

import numpy as np
import pytest

from headwright.inference import providers, sessions, weights


@pytest.mark.parametrize("gpu", ["webgpu", "cuda"])
def test_a_gpu_gives_the_cpus_results(gpu):
    models = sorted(weights.WEIGHTS.glob("*.onnx"))
    if not providers.is_offered(gpu):
        pytest.skip(f"this machine has no {gpu} device")
    try:
        sessions._try_in_child(models[0], gpu)
    except RuntimeError as error:
        pytest.skip(f"this machine's {gpu} device does not start: {error}")
    for model in models:
        on_cpu, on_gpu = providers.start(str(model), "cpu"), sessions.open_session(model.name, gpu)
        blank, random = providers.blank_feeds(on_cpu), np.random.default_rng(0)
        feeds = {name: random.random(zeros.shape).astype(zeros.dtype) for name, zeros in blank.items()}
        for expected, actual in zip(on_cpu.run(None, feeds), on_gpu.run(feeds), strict=True):
            assert np.abs(actual - expected).max() <= 1e-3 * np.abs(expected).max(), model.name
        assert on_gpu.device == gpu


@pytest.mark.parametrize("model", sorted(path.name for path in weights.WEIGHTS.glob("*.onnx")))
def test_webgpu_leaves_no_node_to_the_cpu(model):
    if not providers.is_offered("webgpu"):
        pytest.skip("this machine has no webgpu device")
    try:
        sessions._try_in_child(weights.WEIGHTS / model, "webgpu")
    except RuntimeError as error:
        pytest.skip(f"this machine's webgpu device does not start: {error}")
    options = providers.runtime().SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    options.add_provider_for_devices([providers._webgpu_device()], {})
    session = providers.runtime().InferenceSession(str(weights.WEIGHTS / model), options, enable_fallback=False)
    assert all(np.isfinite(output).all() for output in session.run(None, providers.blank_feeds(session)))
