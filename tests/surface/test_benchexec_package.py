"""What `bindings/benchexec/pack.py` writes works as an actor that is fetched over HTTP."""

import functools
import http.server
import json
import os
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CAVIL = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/cavil"
PACK = [sys.executable, ROOT / "bindings/benchexec/pack.py"]
PROGRAM = """\
extern int __VERIFIER_nondet_int(void);
extern void reach_error(void);
int main(void) {
  int n = __VERIFIER_nondet_int();
  if (n == sizeof(long)) reach_error();
  return n + 1;
}
"""
WITNESS = """\
<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="directed">
  <data key="witness-type">violation_witness</data>
  <node id="start"><data key="entry">true</data></node>
  <node id="end"><data key="violation">true</data></node>
  <edge source="start" target="end">
    <data key="startline">4</data><data key="assumption">n == {n};</data>
  </edge>
</graph></graphml>
"""
PIPELINE = """\
validator = ActorFactory.create(ProgramValidator, "{definition}");
program = ArtifactFactory.create(CProgram, "tiny.c", {model});
spec = ArtifactFactory.create(BehaviorSpecification, "tiny.prp");
witness = ArtifactFactory.create(Witness, "tiny.graphml");
claim = ArtifactFactory.create(Verdict, "false");
given = {{'program': program, 'spec': spec, 'witness': witness, 'verdict': claim}};
outcome = execute(validator, given);
print(outcome.verdict);
"""
REACH = "G ! call(reach_error())"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        subprocess.run([*PACK, CAVIL, url, folder], check=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder
        server.shutdown()


def test_the_archive_has_one_folder_with_the_program_and_its_licences(served):
    [archive] = served.glob("cavil-*.zip")
    with zipfile.ZipFile(archive) as zipped:
        modes = {it.filename: it.external_attr >> 16 & 0o777 for it in zipped.infolist()}
    assert modes == {
        "cavil/packed/cavil": 0o755,
        "cavil/LICENSE-APACHE": 0o644,
        "cavil/LICENSE-MIT": 0o644,
    }


@pytest.mark.parametrize(
    ("formula", "model", "n", "validity", "verdict"),
    [
        (REACH, "ILP32", 4, "confirmed", "false(unreach-call)"),
        (REACH, "LP64", 4, "refuted", "unknown"),
        ("G ! overflow", "LP64", 2**31 - 1, "confirmed", "false(no-overflow)"),
    ],
)
def test_the_definition_validates_a_witness(served, tmp_path, formula, model, n, validity, verdict):
    definition = served / "cavil-validator.yml"
    (tmp_path / "main.cvt").write_text(PIPELINE.format(definition=definition, model=model))
    (tmp_path / "tiny.c").write_text(PROGRAM)
    (tmp_path / "tiny.prp").write_text(f"CHECK( init(main()), LTL({formula}) )\n")
    (tmp_path / "tiny.graphml").write_text(WITNESS.format(n=n))
    ended = subprocess.run(
        [CAVIL, "run", "main.cvt", "--cache-dir", served.with_name("actor-cache")],
        cwd=tmp_path,
        env={**os.environ, "CAVIL_PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stdout.strip()) == (0, verdict), ended.stderr
    [run] = tmp_path.glob("cvt-output/lastexecution/1-*")
    assert f'"validity":"{validity}"' in (run / "output.txt").read_text()
    assert json.loads((run / "command.json").read_text())[0].endswith("packed/cavil")


@pytest.mark.parametrize(
    ("binary", "url", "complaint"),
    [
        (CAVIL, "tools/cavil", "is not the HTTP or HTTPS address"),
        (sys.executable, "http://127.0.0.1/", "does not say that it is Cavil"),
        ("missing", "http://127.0.0.1/", "No such file"),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, binary, url, complaint):
    ended = subprocess.run(
        [*PACK, binary, url, "out"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ended.returncode == 2 and complaint in ended.stderr
    assert not (tmp_path / "out").exists()
