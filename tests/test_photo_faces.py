"""Finding the face that is meant, in pictures of our own head."""

import pickle

import cv2
import numpy as np
import pytest

from headwright.inference.errors import HeadwrightError
from headwright.inference.photo.faces import MIN_FACE, SeveralFaces, face_size, find_face, is_greyscale
from headwright.inference.photo.reading import read_photo
from headwright.inference.photo.types import Photo


def photo_of(pixels):
    return Photo("photo.jpg", np.ascontiguousarray(pixels), None)


@pytest.fixture(scope="module")
def pixels(portrait):
    return read_photo(portrait).pixels


@pytest.fixture(scope="module")
def landmarks(pixels):
    return find_face(photo_of(pixels), None, "cpu")


@pytest.fixture
def arranged(pixels, landmarks):
    """A photo with the face at each (x, y, size, degrees), and where its landmarks then are."""

    def arranged(width, height, *places):
        canvas, expected = np.full((height, width, 3), pixels[0, 0]), []
        centre = landmarks[:, :2].mean(0).astype(float)
        for x, y, size, degrees in places:
            move = cv2.getRotationMatrix2D(centre, degrees, size / face_size(landmarks))
            move[:, 2] += (x, y) - centre
            soft = cv2.GaussianBlur(pixels, (0, 0), 0.4 * face_size(landmarks) / size)
            cv2.warpAffine(soft, move, (width, height), canvas, borderMode=cv2.BORDER_TRANSPARENT)
            expected.append(landmarks[:, :2] @ move[:, :2].T + move[:, 2])
        return photo_of(canvas), expected

    return arranged


def is_at(found, expected):
    return np.linalg.norm(found[:, :2] - expected, axis=1).mean() < 0.03 * face_size(found)


@pytest.mark.parametrize(
    ("size", "place"),
    [
        *(((640, 480), (300, 250, 220, degrees)) for degrees in (0, 40, 90, 180, 270)),
        ((290, 320), (145, 170, 320, 0)),  # cropped into the face
        ((1400, 2100), (650, 260, 130, 0)),  # full length
        ((2100, 1400), (260, 650, 150, 90)),
        ((3000, 300), (2700, 150, 140, 0)),
    ],
)
def test_the_face_is_found_wherever_it_is(arranged, size, place):
    photo, (expected,) = arranged(*size, place)
    assert is_at(find_face(photo, None, "cpu"), expected)


def test_several_faces_are_numbered_from_the_left(arranged):
    photo, expected = arranged(1300, 700, (200, 420, 110, 0), (620, 300, 200, 0), (1080, 250, 140, 10))
    with pytest.raises(SeveralFaces, match=r"3 faces, numbered from 1 at the left.*--face N") as caught:
        find_face(photo, None, "cpu")
    assert pickle.loads(pickle.dumps(caught.value)).count == 3
    for number, (points, box) in enumerate(zip(expected, caught.value.boxes), 1):
        assert is_at(find_face(photo, number, "cpu"), points)
        assert np.allclose(box, [*points.min(0), *points.max(0)], atol=10)
    with pytest.raises(HeadwrightError, match=r"no face 4 .* 3 faces"):
        find_face(photo, 4, "cpu")


def test_a_bystander_forces_no_choice(arranged):
    photo, (subject, _) = arranged(1200, 900, (750, 450, 400, 0), (130, 200, 100, 0))
    assert is_at(find_face(photo, None, "cpu"), subject) and is_at(find_face(photo, 1, "cpu"), subject)


def test_a_small_face_is_told_its_size(arranged):
    with pytest.raises(HeadwrightError, match=rf"too small: (39|4\d) pixels.* {MIN_FACE} "):
        find_face(arranged(400, 300, (200, 150, 42, 0))[0], None, "cpu")


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (300, 400)])
def test_no_face(shape):
    with pytest.raises(HeadwrightError, match=r"no face found in 'photo.jpg'.*60 degrees"):
        find_face(photo_of(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)), None, "cpu")


@pytest.mark.parametrize("choice", [0, -1, 1.5, "1", True])
def test_a_choice_is_a_whole_number_from_one(pixels, choice):
    with pytest.raises(HeadwrightError, match="counted from 1"):
        find_face(photo_of(pixels), choice, "cpu")


@pytest.mark.parametrize("tint", [(1, 1, 1), (1.1, 0.95, 0.75), (0.85, 0.95, 1.1)])
def test_grey_and_toned_photos_have_no_colour(pixels, tint):
    toned = np.uint8((cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)[..., None] * np.array(tint)).clip(0, 255))
    assert is_greyscale(photo_of(cv2.imdecode(cv2.imencode(".jpg", toned, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], 1)))


@pytest.mark.parametrize("wall", [0, 128, 255])
def test_a_face_in_colour_on_a_plain_wall_has_colour(pixels, wall):
    assert not is_greyscale(
        photo_of(np.pad(pixels[120:260, 140:240], ((300, 300), (300, 300), (0, 0)), constant_values=wall))
    )


@pytest.mark.parametrize("wall", [128, 255])
def test_the_darkest_skin_on_a_plain_wall_has_colour(wall):
    picture = cv2.circle(np.full((200, 200, 3), wall, np.uint8), (100, 100), 60, (48, 39, 34), -1)
    assert not is_greyscale(photo_of(picture))
