"""Where the bundled models are."""

from pathlib import Path

from .errors import HeadwrightError

WEIGHTS = Path(__file__).parent.parent / "weights"


def weights_file(name: str) -> Path:
    path = WEIGHTS / name
    if not path.is_file():
        raise HeadwrightError(f"the model file {name} is missing from {WEIGHTS}; install Headwright again")
    return path
