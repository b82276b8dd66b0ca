"""Any file gives the clean photo's pixels, or one line that names the cause."""

import io
import os
import struct
import warnings
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms
from PIL.ExifTags import IFD, Base

from headwright.inference.errors import HeadwrightError
from headwright.inference.photo import reading
from headwright.inference.photo.reading import MAX_PIXELS, read_photo

CLEAN = cv2.resize(np.random.default_rng(0).integers(60, 200, (3, 4, 3), np.uint8), (96, 64))
# What a camera stores for each orientation, given the upright picture.
STORED = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}
# Red, green and blue as XYZ under D50, by column.
SRGB = [[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]]
DISPLAY_P3 = [[0.5151, 0.2920, 0.1571], [0.2412, 0.6922, 0.0666], [-0.0011, 0.0419, 0.7841]]
ADOBE_RGB = [[0.6097, 0.2053, 0.1492], [0.3111, 0.6257, 0.0632], [0.0195, 0.0609, 0.7446]]


def encoded(image, format, **options):
    stream = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(stream, format, **options)
    return stream.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mes photos 头")

    def read(content, name="photo.jpg"):
        (folder / name).write_bytes(content)
        return read_photo(folder / name)

    return read


def error(pixels, expected=CLEAN):
    assert pixels.shape == expected.shape and pixels.dtype == np.uint8
    return np.abs(pixels.astype(float) - expected).mean()


def exif_of(orientation=1, **tags):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    exif[IFD.Exif] = {Base[name]: value for name, value in tags.items()}
    return exif.tobytes()


def profile_of(primaries):
    """An ICC profile with these primaries and a gamma of 2.2."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))

    tags = {b"wtpt": xyz([0.9642, 1, 0.8249])}
    for letter, column in zip((b"r", b"g", b"b"), np.transpose(primaries)):
        tags |= {letter + b"XYZ": xyz(column), letter + b"TRC": b"curv" + struct.pack(">IIH6x", 0, 1, 563)}
    start = 132 + 12 * len(tags)
    table = b"".join(name + struct.pack(">II", start + 20 * n, 20) for n, name in enumerate(tags))
    header = struct.pack(">I4xI12s12x4s28x", start + 20 * len(tags), 0x2100000, b"mntrRGB XYZ ", b"acsp")
    return (
        (header + tags[b"wtpt"][8:]).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + b"".join(tags.values())
    )


def png_header(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_upright(read, format, orientation):
    content = encoded(
        STORED[orientation](CLEAN), format, exif=exif_of(orientation), **{"quality": 95} if format != "TIFF" else {}
    )
    assert error(read(content).pixels) < 2.5


@pytest.mark.parametrize("name", ["a.png", "IMG 1.HEIC", "a.nef", "no extension", "tête 头.txt"])
def test_the_content_counts_and_not_the_name(read, name):
    photo = read(encoded(CLEAN, "JPEG", quality=95), name)
    assert error(photo.pixels) < 2 and photo.name == name and photo.focal is None


@pytest.mark.parametrize(
    ("mode", "format"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("P", "GIF"), ("RGBA", "TGA"), ("RGB", "BMP")],
)
def test_other_modes_give_the_same_colours(read, mode, format):
    image = Image.fromarray(CLEAN)
    assert error(read(encoded(image.quantize() if mode == "P" else image.convert(mode), format)).pixels) < 3


def test_lab_gives_the_same_colours(read):
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(Image.fromarray(CLEAN), *profiles, outputMode="LAB")
    assert error(read(encoded(lab, "TIFF")).pixels) < 2


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("depth", [np.uint8(1), np.uint16(257)])
def test_grey_and_16_bits(read, suffix, depth):
    assert error(read(cv2.imencode(suffix, CLEAN[..., ::-1] * depth)[1].tobytes()).pixels) == 0
    assert error(read(cv2.imencode(suffix, CLEAN[..., 0] * depth)[1].tobytes()).pixels, CLEAN[..., [0, 0, 0]]) == 0


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_what_is_transparent_is_plain_background(read, mode):
    alpha = np.full(CLEAN.shape[:2], 255, np.uint8)
    alpha[:, :30] = 0
    image = Image.fromarray(np.dstack([CLEAN, alpha]))
    pixels = read(encoded(image.quantize() if mode == "P" else image.convert(mode), "PNG")).pixels
    assert np.ptp(pixels[:, :30]) == 0
    expected = np.asarray(image.convert("L").convert("RGB")) if mode == "LA" else CLEAN
    assert error(pixels[:, 30:], expected[:, 30:]) < 5


@pytest.mark.parametrize("primaries", [DISPLAY_P3, ADOBE_RGB])
@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_colour_profile_is_applied(read, primaries, mode):
    linear = ((CLEAN / 255 + 0.055) / 1.055) ** 2.4
    wide = np.uint8((linear @ np.linalg.solve(primaries, SRGB).T) ** (1 / 2.2) * 255 + 0.5)
    content = encoded(Image.fromarray(wide).convert(mode), "PNG", icc_profile=profile_of(primaries))
    assert error(read(content).pixels) < 0.6 and error(wide) > 2


def test_a_broken_profile_is_ignored(read):
    assert error(read(encoded(CLEAN, "PNG", icc_profile=b"not a profile")).pixels) == 0


def test_fifty_megapixels_are_reduced_with_their_focal_length(read):
    large = cv2.resize(STORED[6](CLEAN).copy(), (5792, 8688))
    photo = read(encoded(large, "JPEG", exif=exif_of(6, FocalLengthIn35mmFilm=50)))
    assert photo.pixels.shape == (2896, 4344, 3) and photo.focal == pytest.approx(4344 * 50 / 36)
    assert error(cv2.resize(photo.pixels, (96, 64), interpolation=cv2.INTER_AREA)) < 2


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "1"])
def test_other_formats_are_reduced_too(read, monkeypatch, mode):
    monkeypatch.setattr(reading, "_KEPT_SIDE", 40)
    assert read(encoded(Image.fromarray(CLEAN).convert(mode), "PNG")).pixels.shape == (32, 48, 3)


FULL_FRAME = {"FocalLength": 85.0, "FocalPlaneXResolution": 6000 / 36 * 25.4, "FocalPlaneResolutionUnit": 2}
SENSOR = {"ExifImageWidth": 6000, "ExifImageHeight": 4000}


@pytest.mark.parametrize(
    ("tags", "millimetres"),
    [
        ({"FocalLengthIn35mmFilm": 26}, 26),
        ({"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 4000, "ExifImageHeight": 6000}, 26),
        (FULL_FRAME | SENSOR, 85),
        (FULL_FRAME | SENSOR | {"FocalPlaneXResolution": 6000 / 3.6, "FocalPlaneResolutionUnit": 3}, 85),
        ({"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 4032, "ExifImageHeight": 3024}, None),  # cropped
        (FULL_FRAME | {"ExifImageWidth": 96, "ExifImageHeight": 64}, None),  # resized, with the size rewritten
        (FULL_FRAME | {"ExifImageWidth": 1500, "ExifImageHeight": 1000}, None),
        (FULL_FRAME, None),
        ({"FocalLength": 50.0}, None),
        ({"FocalLengthIn35mmFilm": 0}, None),
        ({"FocalLengthIn35mmFilm": 65535}, None),
        ({"FocalLengthIn35mmFilm": "wide"}, None),
    ],
)
def test_the_focal_length(read, tags, millimetres):
    focal = read(encoded(CLEAN, "JPEG", exif=exif_of(**tags))).focal
    assert focal == (millimetres and pytest.approx(96 * millimetres / 36, rel=1e-3))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jpg", b"", "empty"),
        ("a.jpg", b"Dear Sir, here is no photo at all.", "not an image"),
        ("a.jpg", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        ("a.heic", b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "HEIC"),
        ("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        ("a.CR3", b"\0\0\0\x18ftypcrx \0\0\0\1crx isom", "RAW"),
        ("a.nef", encoded(CLEAN, "TIFF"), "RAW"),
        ("a.tif", encoded(CLEAN, "TIFF", tiffinfo={Base.DNGVersion: b"\1\4\0\0"}), "RAW"),
        ("a.tif", encoded(np.float32(CLEAN[..., 0]), "TIFF"), "32-bit"),
        ("a.jpg", encoded(CLEAN, "JPEG")[:-200], "truncated"),
        ("a.png", encoded(CLEAN, "PNG")[:-200], "truncated"),
        ("a.png", png_header(12_000, 9_000), "truncated"),  # within the limit, so it is decoded
        ("a.png", png_header(16_000, MAX_PIXELS // 16_000 + 1), "limit of 160 megapixels"),
        ("a.png", png_header(90_000, 90_000), "limit of 160 megapixels"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_the_cause_is_named(read, name, content, cause):
    with warnings.catch_warnings(action="error"), pytest.raises(HeadwrightError, match=cause) as caught:
        read(content, name)
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_what_is_no_file(tmp_path):
    causes = {tmp_path: "folder", tmp_path / "gone.jpg": "No such file", "a\0b.jpg": "not a valid path", 7: "path"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        causes[tmp_path / "pipe"] = "not a regular file"
    for path, cause in causes.items():
        with pytest.raises(HeadwrightError, match=cause):
            read_photo(path)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.dictionaries(st.integers(0, 400), st.integers(0, 255), max_size=4))
def test_a_damaged_file_gives_a_photo_or_a_message(read, format, damage):
    content = bytearray(encoded(CLEAN, format, exif=exif_of(6, **FULL_FRAME, **SENSOR)))
    for place, value in damage.items():
        content[place] = value
    try:
        photo = read(content)
    except HeadwrightError as caught:
        assert "photo.jpg" in str(caught) and "\n" not in str(caught)
    else:
        assert photo.pixels.shape[2] == 3 and (photo.focal is None or 0 < photo.focal < np.inf)
