"""What version 1 of each format holds is still read, or still written."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().with_name("stored")
CAVIL = Path(os.environ.get("CARGO_TARGET_DIR", STORED.parents[2] / "target")) / "debug/cavil"
RUN = ["run", "pipeline.cvt", "--input", "features=features1.json", "--input", "size=1", "--input"]


@pytest.fixture
def cavil(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)

    def run(*words):
        ended = subprocess.run([CAVIL, *words], cwd=tmp_path, capture_output=True, text=True)
        assert ended.returncode in (0, 1), ended.stderr
        return ended.stdout

    return run


def shape(value, path=""):
    """The path and the kind of everything in a JSON value."""
    yield path, "number" if type(value) in (int, float) else type(value).__name__
    if isinstance(value, dict):
        for key, part in value.items():
            yield from shape(part, f"{path}.{key}")
    if isinstance(value, list):
        for part in value:
            yield from shape(part, f"{path}[]")


def assert_has_all_of(sample, text):
    now, then = (set(shape(json.loads(it))) for it in (text, (STORED / sample).read_text()))
    assert then - now == set()


def test_results_keep_their_fields(cavil):
    options = ["--output", "json", "--jobs", "1"]
    assert_has_all_of("check1.json", cavil("check", "false.cav", "--witness", "w", *options))
    assert_has_all_of("validate1.json", cavil("validate", "false.cav", "w", *options))
    assert_has_all_of("solve1.json", cavil("solve", "pair.kki", "--output", "json"))


def test_a_condition_and_features_are_read_and_a_trace_keeps_its_fields(cavil, tmp_path):
    assert cavil(*RUN, "condition=condition1.json") == "z3 1\n"
    run = tmp_path / "cvt-output/run-1"
    assert_has_all_of("trace1.json", (run / "trace.json").read_text())
    (condition,) = run.glob("*/condition.json")
    scopes = json.loads(condition.read_text())["conjectures"][0]["scopes"]
    assert scopes == [{"a": 7}, {"a": 1}]


def test_a_cache_of_tools_in_layout_1_spares_the_download(cavil, tmp_path):
    url, packed = "http://127.0.0.1/tool.zip", io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("tool/answer.sh", "echo yes")
    digest = hashlib.sha256(packed.getvalue()).hexdigest()
    origin = json.dumps({"format": 1, "origin": url, "sha256": digest, "etag": ""}).encode()
    name = hashlib.sha256(url.encode()).hexdigest()
    for path, content in (f"files/{digest}", packed.getvalue()), (f"origins/{name}.json", origin):
        (tmp_path / "cache" / path).parent.mkdir(parents=True)
        (tmp_path / "cache" / path).write_bytes(content)
    assert cavil("run", "tool.cvt", "--cache-dir", "cache", "--no-cache-update") == "true\n"


def test_what_is_stored_about_a_c_program(cavil, tmp_path):
    assert_has_all_of("c_check1.json", cavil("check", "answer.c", "--output", "json"))
    assert_has_all_of("testgen1.json", cavil("testgen", "answer.c", "--output", "json"))
    assert cavil("validate", "answer.c", "c_witness1.json").startswith("confirmed")
    assert "__cavil_passes > 0U" in (tmp_path / cavil("run", "reduce.cvt").strip()).read_text()
