"""What goes into the zip and the wheel. tools/check_install.py installs them for real."""

import tomllib
import zipfile

import pytest

from headwright.cli.version import version
from headwright.tools import build_zip
from headwright.tools.build_zip import ROOT


@pytest.fixture
def wheels(monkeypatch):
    def download(platform, pythons, cuda, folder):
        (folder / "onnxruntime-1.0-cp311-cp311-win_amd64.whl").write_bytes(b"wheel")
        return list(folder.glob("*.whl"))

    monkeypatch.setattr(build_zip, "download_wheels", download)


def test_the_manifest_and_the_project_have_one_version():
    assert version() == build_zip.project()["project"]["version"]


def test_every_module_of_the_product_is_shipped():
    product = {
        path for name in ("cli", "inference", "operators", "panels", "scene") for path in (ROOT / name).rglob("*.py")
    }
    assert product <= set(build_zip.source_files())


def test_the_weights_leave_room_for_the_wheels():
    assert 0 < sum(path.stat().st_size for path in (ROOT / "weights").iterdir()) <= 30e6


def test_the_zip_holds_the_product_and_lists_its_wheels(tmp_path, wheels):
    path = build_zip.build("windows-x64", list(build_zip.PYTHONS), False, tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / f"headwright-{version()}-windows-x64.zip"]
    with zipfile.ZipFile(path) as archive:
        names, manifest = archive.namelist(), tomllib.loads(archive.read("blender_manifest.toml").decode())
    assert {"__init__.py", "LICENSE", "weights/template.npz"} <= set(names) and len(names) == len(set(names))
    assert not [name for name in names if name.startswith(("training", "tests", "tools", "benchmarks"))]
    assert manifest["platforms"] == ["windows-x64"]
    assert manifest["wheels"] == [f"./{name}" for name in names if name.endswith(".whl")] != []


def test_only_the_cuda_zip_may_be_over_the_limit(tmp_path, wheels, monkeypatch):
    monkeypatch.setattr(build_zip, "MAX_BYTES", 10)
    monkeypatch.setattr(build_zip, "source_files", list)
    with pytest.raises(SystemExit, match="over the limit"):
        build_zip.build("linux-x64", list(build_zip.PYTHONS), False, tmp_path)
    assert not list(tmp_path.iterdir())
    assert build_zip.build("linux-x64", list(build_zip.PYTHONS), True, tmp_path).name.endswith("linux-x64-cuda.zip")


@pytest.mark.parametrize(("cuda", "runtime"), [(False, "onnxruntime"), (True, "onnxruntime-gpu")])
def test_a_zip_asks_for_one_runtime_and_never_numpy(cuda, runtime):
    asked = {build_zip.distribution(line) for line in build_zip.requirements(cuda)}
    assert asked == {runtime, "onnxruntime-ep-webgpu", "opencv-python-headless", "pillow"}
