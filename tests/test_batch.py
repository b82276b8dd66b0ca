"""Whole runs, in real worker processes."""

import csv
import errno
import functools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import headwright
from headwright.cli.main import main
from headwright.cli.runs.jobs import Job, is_done, perform
from headwright.cli.runs.running import run
from headwright.cli.runs.scale import Scale
from headwright.inference.errors import HeadwrightError

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
COMMAND = ["batch", "--count", "5", "--age", "20..60", "--format", "none", "-o"]


def content(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def manifest(folder):
    with (folder / "manifest.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    assert main([*COMMAND, str(folder), "--jobs", "1"]) == 0
    return content(folder)


@posix
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM] if sys.platform != "win32" else [])
def test_a_killed_run_goes_on_to_the_same_files(unbroken, tmp_path, stop):
    process = subprocess.Popen([sys.executable, "-P", "-m", "headwright", *COMMAND, str(tmp_path), "--jobs", "2"])
    wait_for(lambda: list(tmp_path.glob("head_*")) and list(tmp_path.glob(".draft-*")))
    process.send_signal(stop)
    assert process.wait(30)
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("head_*/*")}
    assert len(finished) in (8, 16, 24, 32), "each folder is whole"
    assert main([*COMMAND, str(tmp_path), "--jobs", "2"]) == 0
    assert content(tmp_path) == unbroken and all(path.stat().st_mtime_ns == was for path, was in finished.items())


def test_shards_add_up_to_the_whole(unbroken, tmp_path):
    report = headwright.batch(5, tmp_path, {"age": "20..60"}, formats="none", shard="2/2", jobs=1)
    assert (report.made, sorted(path.name for path in tmp_path.glob("head_*"))) == (2, ["head_000001", "head_000003"])
    assert main([*COMMAND, str(tmp_path), "--shard", "1/2"]) == 0
    assert headwright.batch(5, tmp_path, {"age": "20..60"}, formats="none").kept == 5
    assert {name: file for name, file in content(tmp_path).items() if "-of-" not in name} == unbroken


def test_a_cluster_that_loses_a_worker_gives_the_same_files(unbroken, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victim = cluster.workers[0].pid

        def kill():
            wait_for(lambda: len(list(tmp_path.glob(".draft-*"))) == 2)
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

        killer = threading.Thread(target=kill)
        killer.start()
        assert main([*COMMAND, str(tmp_path), "--scheduler", cluster.scheduler_address]) == 0
        killer.join()
        assert cluster.workers[0].pid != victim
    assert content(tmp_path) == unbroken


def test_bad_rows_are_reported_and_names_stay_text(tmp_path, portrait, capsys):
    (tmp_path / "blank.png").write_text("no picture")
    rows = [
        ["name", "age", "photo"],
        ["../../<b>=up", 30, ""],
        ["=1+1", 300, ""],
        ["x", "", "blank.png"],
        ["y", 70, portrait],
    ]
    with (tmp_path / "cast.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert main(["batch", str(tmp_path / "cast.csv"), "--format", "none", "-o", str(tmp_path / "a/b/out")]) == 1
    errors, out = capsys.readouterr().err, tmp_path / "a/b/out"
    assert "line 3: age must be from 15 to 80" in errors and "line 4: cannot read" in errors and "2 of 4" in errors
    assert sorted(os.listdir(out)) == ["b_up", "index.html", "manifest.csv", "y"] and os.listdir(tmp_path / "a") == [
        "b"
    ]
    assert [row["name"] for row in manifest(out)] == ["../../<b>=up", "'=1+1", "x", "y"]
    assert "&lt;b&gt;=up" in (out / "index.html").read_text(encoding="utf-8")
    photographed = headwright.load_recipe(out / "y/recipe.json")
    assert photographed.likeness and photographed.age == 70


def test_the_panel_runs_a_batch_and_another_one_replaces_nothing_unasked(bpy, tmp_path):
    settings = bpy.context.scene.headwright_batch
    settings.count, settings.controls, settings.format, settings.folder = 1, "age = 33 hair=buzz", "glb", str(tmp_path)
    assert bpy.ops.headwright.batch() == {"FINISHED"}
    before = content(tmp_path / "head_000000")
    assert before["head.glb"].startswith(b"glTF") and manifest(tmp_path)[0]["age"] == "33"
    settings.controls = "age=34"
    with pytest.raises(RuntimeError, match="holds something else"):
        bpy.ops.headwright.batch()
    assert content(tmp_path / "head_000000") == before


def test_a_manifest_that_is_the_users_own_is_kept(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(HeadwrightError, match="not as a batch wrote it"):
        headwright.batch(1, tmp_path)


@posix
def test_a_dead_worker_costs_only_its_own_job(tmp_path):
    """The job's folder arrives as the shell's working directory, and the shell kills the worker."""
    crash = functools.partial(
        subprocess.call, ["sh", "-c", "kill -9 $PPID"], 0, "sh", None, None, None, None, True, False
    )
    fills = {"a": os.listdir, "b": crash, "c": os.listdir}
    report = run(
        lambda: [Job(name, tmp_path / name, "1", fill) for name, fill in fills.items()], Scale.of(1, None, None), None
    )
    assert report.made == 2 and "died (signal 9)" in report.failures["b"] and sorted(os.listdir(tmp_path)) == ["a", "c"]


def writing(**files):
    def fill(folder):
        for name, text in files.items():
            if text is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            (folder / name).write_text(text)
        return {}

    return fill


def test_a_full_disk_leaves_no_half_head(tmp_path):
    with pytest.raises(HeadwrightError, match="No space left"):
        perform(Job("a", tmp_path / "a", "1", writing(x="1", y=None)))
    assert not os.listdir(tmp_path)


def test_a_lost_file_comes_back_and_force_keeps_the_users_own(tmp_path):
    job = Job("a", tmp_path / "a", "1", writing(x="1", y="1"))
    perform(job)
    Path(job.folder, "x").unlink()
    for name in "y", "mine":
        Path(job.folder, name).write_text("edited")
    assert not is_done(job)
    perform(job)
    assert [Path(job.folder, name).read_text() for name in ("x", "y")] == ["1", "edited"]
    perform(Job("a", job.folder, "2", writing(x="2"), force=True))
    assert sorted(os.listdir(job.folder)) == ["job.json", "mine", "x"] and Path(job.folder, "x").read_text() == "2"
