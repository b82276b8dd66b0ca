import io

import numpy as np
import pytest
from PIL import Image

from headwright.inference.png import encode_png


@pytest.mark.parametrize(
    ("shape", "dtype"), [((5, 7), np.uint8), ((5, 7), np.uint16), ((5, 7, 3), np.uint8), ((5, 7, 4), np.uint8)]
)
def test_another_decoder_reads_the_same_pixels(shape, dtype):
    image = np.random.default_rng(0).integers(0, np.iinfo(dtype).max, shape, dtype)[::-1]
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(encode_png(image)))), image)


def test_floats_are_refused():
    with pytest.raises(TypeError, match="float32"):
        encode_png(np.zeros((2, 2), np.float32))
