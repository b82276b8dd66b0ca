"""Age, gender, ancestry and beard from a picture."""

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from headwright.inference.controls import ANCESTRIES
from headwright.inference.photo.labels import CROP_SIZE, SHARES, Labels, combined, estimate_labels, face_region
from headwright.inference.recipe import Recipe
from headwright.training.landmarks.measure import landmarks_of
from headwright.training.photo.labels.augment import turned
from headwright.training.photo.labels.examples import STORED_SIZE, TEACHER_SIZE, Examples
from headwright.training.photo.labels.train import epochs
from headwright.training.photos import read_rgb

mixes = st.dictionaries(st.sampled_from(ANCESTRIES), st.floats(0.01, 1), min_size=1).map(
    lambda shares: {name: share / sum(shares.values()) for name, share in shares.items()}
)
labels = st.builds(Labels, st.floats(15, 80), st.floats(0, 1), mixes, st.floats(0, 1))


@pytest.fixture(scope="module")
def picture(portrait):
    return read_rgb(portrait)


def read(picture):
    return estimate_labels(picture, landmarks_of(picture))


def test_our_own_man_of_forty_is_read_as_one(picture):
    found = read(picture)
    assert found.gender > 0.7 and 25 < found.age < 55


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: picture[:, ::-1].copy(),
        lambda picture: cv2.resize(picture, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC),
        lambda picture: cv2.warpAffine(picture, cv2.getRotationMatrix2D((192, 192), 25, 1), (384, 384)),
        lambda picture: (picture * [0.8, 0.75, 0.65]).astype(np.uint8),
    ],
    ids=["mirrored", "larger", "tilted", "dim and warm"],
)
def test_labels_do_not_depend_on_how_the_photo_was_taken(picture, change):
    before, after = read(picture), read(change(picture))
    assert abs(after.age - before.age) <= 5 and abs(after.gender - before.gender) < 0.2
    assert sum(min(share, after.ancestry.get(name, 0)) for name, share in before.ancestry.items()) >= 0.6


def test_the_crop_keeps_its_size_when_the_head_turns(picture):
    landmarks = landmarks_of(picture)
    turn = cv2.Rodrigues(np.array([0, np.pi / 4, 0]))[0]
    assert face_region(landmarks @ turn).side == pytest.approx(face_region(landmarks).side, rel=1e-3)


def test_several_photos_are_averaged_and_slight_shares_dropped():
    first = Labels(30, 1.0, {"european": 0.9, "african": 0.1}, 0.0)
    second = Labels(36, 0.8, {"european": 0.5, "latin_american": 0.5}, 0.4)
    assert combined([first, second]) == Labels(33, 0.9, {"latin_american": 0.25, "european": 0.75}, 0.2)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(labels, min_size=1, max_size=4))
def test_combined_labels_are_round_and_make_a_recipe(several):
    together = combined(several)
    assert sum(together.ancestry.values()) == pytest.approx(1)
    assert all(round(share, 2) == share > 0 for share in together.ancestry.values())
    assert Recipe(**vars(together)).ancestry == pytest.approx(together.ancestry)


def test_a_turn_moves_what_is_near_further_than_what_is_behind():
    picture = np.zeros((CROP_SIZE, CROP_SIZE, 3), np.uint8)
    picture[:, 79:81] = 255
    depth = np.zeros((40, 40), np.float32)
    depth[:20] = -40
    stripe = turned(picture, depth, 0.5, 0, np.eye(2, 3))[..., 0].argmax(1)
    assert stripe[20] == pytest.approx(79.5 - 40 * np.sin(0.5), abs=1.5) and stripe[140] == pytest.approx(79.5, abs=1.5)


class Tiny(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.norm, self.head = torch.nn.BatchNorm1d(3), torch.nn.Linear(3, SHARES.stop + TEACHER_SIZE)

    def forward(self, crops):
        return self.head(30 * self.norm(crops.mean((2, 3)))).split([SHARES.stop, TEACHER_SIZE], 1)


def test_training_learns_and_goes_on_where_it_stopped(tmp_path):
    is_man = np.arange(8) % 2
    targets = np.c_[30 + 20 * is_man, is_man, 0 * is_man, np.eye(len(ANCESTRIES))[is_man]].astype(np.float32)
    examples = Examples(
        np.broadcast_to(np.uint8(40 + 170 * is_man)[:, None, None, None], (8, STORED_SIZE, STORED_SIZE, 3)).copy(),
        np.random.default_rng(0).uniform(0, STORED_SIZE, (8, 468, 3)).astype(np.float32),
        targets,
        np.zeros((8, TEACHER_SIZE), np.float32),
        np.ones(8, bool),
        np.zeros(8, bool),
    )
    whole = list(epochs(Tiny(), examples, 30, tmp_path / "whole.pt"))
    assert whole[-1] < 0.9 * whole[0]
    next(epochs(Tiny(), examples, 30, tmp_path / "stopped.pt"))
    assert list(epochs(Tiny(), examples, 30, tmp_path / "stopped.pt")) == pytest.approx(whole[1:], rel=1e-3)
