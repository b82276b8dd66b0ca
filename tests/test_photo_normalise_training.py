"""The normaliser's training, and the measure of its work."""

from collections import deque

import numpy as np
import onnxruntime
import pytest
import torch

from headwright.inference.photo.normalise import ESTIMATOR_FILE, PIXEL_FILE
from headwright.training.evaluation.symmetry import face_region, symmetry_error
from headwright.training.photo.normaliser import clean, examples, losses, train
from headwright.training.photo.normaliser.heads import lit_heads
from headwright.training.photo.normaliser.network import Discriminator, Normaliser
from headwright.training.photo.normaliser.portraits import side_light, training_portraits, tuning_portraits


def test_training_learns_resumes_and_exports(tmp_path):
    plain = examples.Material(lit_heads(1, 6), [clean.generated(1)], [], [], [])
    random = np.random.default_rng(0)
    photos = [examples.relit(random, plain)[0] for _ in range(2)]
    studio = list(zip(photos, clean.studio_albedos(photos, [False, True])))
    material = examples.Material(plain.heads, plain.generated, [], studio, photos)
    unseen = examples.batch(np.random.default_rng(10**6), plain, deque(), 8, 0)

    def error(normaliser):
        return losses.losses(normaliser, normaliser, Discriminator(), unseen, 8)[0]["albedo"].item()

    checkpoint = tmp_path / "checkpoint.pt"
    assert error(train.train(material, 80, checkpoint, stop=38)) < 0.85 * error(Normaliser())
    assert not torch.load(checkpoint)["judge"]["state"]
    trained = train.train(material, 80, checkpoint, stop=42)  # the portraits join here
    assert torch.load(checkpoint)["adam"]["state"][0]["step"] == 42
    assert torch.load(checkpoint)["judge"]["state"]

    train.export(trained, tmp_path)
    maps, pixels = unseen["maps"][:1], unseen["pixels"][0, 0]
    [grid] = onnxruntime.InferenceSession(tmp_path / ESTIMATOR_FILE).run(None, {"maps": maps.numpy()})
    assert grid == pytest.approx(trained.estimator(maps).detach().numpy(), abs=0.01)
    parameters = torch.from_numpy(grid[0, :, 20, : len(pixels)].T.copy())
    feeds = {"pixels": pixels.numpy(), "parameters": parameters.numpy()}
    [change] = onnxruntime.InferenceSession(tmp_path / PIXEL_FILE).run(None, feeds)
    assert change == pytest.approx(trained.pixel(pixels, parameters).detach().numpy(), abs=0.003)


def test_symmetry_error_of_a_step_is_its_height_in_luma_less_the_blur():
    colour = np.zeros((1024, 1024, 3), np.float32)
    assert symmetry_error(colour + 0.5) == pytest.approx(0, abs=1e-3)
    colour[:, 512:, 1] = 0.2
    sigma = 0.3 * (27 - 1) + 0.8
    assert symmetry_error(colour) == pytest.approx(0.587 * 51 * (1 - 4 * sigma / (2 * np.pi) ** 0.5 / 1024), abs=0.02)
    assert symmetry_error(colour, known=np.tile(np.abs(np.arange(1024) - 511.5) > 30, (1024, 1))) == pytest.approx(
        0.587 * 51, abs=0.02
    )


def test_the_face_region_is_its_own_mirror_image():
    assert 0.15 < face_region().mean() < 0.3
    assert (face_region() != face_region()[:, ::-1]).mean() < 0.002


def test_side_light_does_not_depend_on_the_skin_tone():
    landmarks = np.random.default_rng(0).uniform(5, 45, (468, 3))
    landmarks[234:, 0] += 50
    picture = np.full((50, 100, 3), 200, np.uint8)
    assert side_light(picture, landmarks) == pytest.approx(0)
    picture[:, 50:] = 100
    assert [side_light(picture // dimming, landmarks) for dimming in (1, 4)] == pytest.approx([1 / 3, 1 / 3])


def test_tuning_portraits_are_not_trained_on():
    rest = list(range(1000))
    assert tuning_portraits(rest)
    assert not set(tuning_portraits(rest)) & set(training_portraits(rest))
