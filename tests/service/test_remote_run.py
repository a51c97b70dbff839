"""`cavil run --remote` beside the same run without it."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from harness import CAVIL, ENDLESS, FALSE, ROOT, cavil, environment, wait_for

PIPELINES = ROOT / "examples/pipelines"
VERIFY = """
verifier = ActorFactory.create(ProgramVerifier, actor);
theory = ArtifactFactory.create(Program, problem);
print(theory);
result = execute(verifier, {'program': theory, 'spec': ArtifactFactory.create(Specification)});
print(result);
"""


@pytest.fixture
def project(tmp_path):
    """Writes files, by their paths from the working directory."""
    here = tmp_path / "my prøject" / "here"

    def write(files):
        for name, text in {"verify.cvt": VERIFY, **files}.items():
            (here / name).parent.mkdir(parents=True, exist_ok=True)
            (here / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return here

    return write


def both(server, here, *words, token=None):
    """Runs here and on the server, and gives what the two have in common."""
    seen = []
    for remote in [], ["--remote", server.url]:
        shutil.rmtree(here / "cvt-output", ignore_errors=True)
        ended = cavil("run", *words, *remote, cwd=here, token=token)
        made = sorted(str(it) for it in here.glob("cvt-output/run-*/**/*") if it.is_file())
        # The actors' remarks are the same but for the values that a race finds.
        remarks = [it for it in ended.stderr.splitlines() if not it.startswith("  ")]
        seen.append((ended.returncode, ended.stdout, remarks, made))
    assert seen[0] == seen[1]
    return seen[0]


def verify(server, here, problem, actor="cavil", **more):
    inputs = ["--input", f"problem={problem}", "--input", f"actor={actor}"]
    return both(server, here, "verify.cvt", *inputs, **more)


@pytest.mark.parametrize(
    ("program", "problem"),
    [("validating", "squares.smt2"), ("selection", "squares.smt2"), ("conditional", "group.cav")],
)
def test_the_examples(server, project, program, problem):
    here, words = project({}), ["--input", f"problem={PIPELINES / problem}"]
    status, printed, _, _ = both(server, here, PIPELINES / f"{program}.cvt", *words)
    assert status == 0 and "'verdict': 'false'" in printed
    witness = re.search(r"'witness': '(.*?)'", printed)[1]
    assert cavil("validate", PIPELINES / problem, witness, cwd=here).returncode == 0
    trace = json.loads((here / "cvt-output/lastexecution/trace.json").read_text())
    assert trace["executions"][0]["inputs"]["program"]["path"] == str(PIPELINES / problem)


def test_imports_go_along(server, project, monkeypatch):
    here = project(
        {
            "src/a.cav": 'import "../../lib/b.cav"\nconjecture c: n != six'.encode("utf-16"),
            "../lib/b.cav": 'import "c.cav"\ndef six = three + three',
            "../lib/c.cav": "def three : Nat = 3",
            "a.p": "include('Axioms/one.ax').\nfof(c, conjecture, p & q).",
            "../tptp/Axioms/one.ax": "include('Axioms/two.ax').\nfof(p, axiom, p).",
            "../tptp/Axioms/two.ax": "fof(q, axiom, q).",
        }
    )
    monkeypatch.setenv("TPTP", str(here.parent / "tptp"))
    assert "'verdict': 'false'" in verify(server, here, "src/a.cav")[1]
    assert "'verdict': 'true'" in verify(server, here, "a.p")[1]


def test_a_definition_selects_the_service_s_tool(start_server, project):
    here = project(
        {
            "a.cav": FALSE,
            "../tools/base.yml": 'format_version: "1.2"\nactor_name: echo',
            "../tools/echo.yml": "imports: [!include base.yml]\ncommand: [echo, hi]\n"
            "verdicts: [{verdict: 'true', pattern: hi}]",
        }
    )
    server = start_server("--actor", f"ProgramVerifier={here}/../tools/echo.yml", token="sesame")
    assert "'true'" in verify(server, here, "a.cav", "../tools/echo.yml", token="sesame")[1]

    def remotely(server, actor, token="sesame"):
        words = ["verify.cvt", "--input", "problem=a.cav", "--input", f"actor={actor}"]
        return cavil("run", *words, "--remote", server.url, cwd=here, token=token)

    assert "'true'" in remotely(server, "echo").stdout
    for ended, fault in [
        (remotely(start_server(), "../tools/echo.yml"), "no ProgramVerifier called `echo`"),
        (remotely(server, "echo", token="guess"), "refused the token"),
    ]:
        assert (ended.returncode, ended.stdout) == (2, "") and fault in ended.stderr


def test_faults_are_told_alike(server, project):
    here = project({"bad.cvt": "print(1 +;", "a.cav": "conjecture c: (", "hi.cvt": 'print("hi");'})
    assert both(server, here, "bad.cvt")[0] == 2
    assert verify(server, here, "absent.cav")[0] == 2
    status, printed, remarks, made = both(server, here, "hi.cvt", "--input", "unused=1")
    assert (status, printed, made) == (0, "hi\n", []) and "`unused`" in remarks[0]
    status, printed, remarks, _ = verify(server, here, "a.cav")
    assert status == 0 and "'ERROR'" in printed and "a.cav:1:" in remarks[0]
    ended = cavil("run", "hi.cvt", "--remote", server.url, "--no-isolation", cwd=here)
    assert ended.returncode == 2 and "cannot be used with" in ended.stderr


def start(server, here, *more):
    words = ["verify.cvt", "--input", "problem=a.cav", "--input", "actor=cavil", *more]
    command = [CAVIL, "run", *words, "--remote", server.url]
    client = subprocess.Popen(
        command, cwd=here, env=environment(), stdout=subprocess.PIPE, text=True
    )
    assert client.stdout.readline() == "a.cav\n"
    return client


def test_ctrl_c_cancels_the_job(server, project):
    client = start(server, project({"a.cav": ENDLESS}))
    client.send_signal(signal.SIGINT)
    assert (client.communicate()[0], client.returncode) == ("", 130)
    wait_for(lambda: server.metric('cavil_jobs_total{state="cancelled"}') == 1)


def test_a_restart_is_waited_for(start_server, project, tmp_path):
    server = start_server("--data", tmp_path / "data")
    client = start(server, project({"a.cav": ENDLESS}), "--timeout", "3")
    server.kill()
    start_server("--data", tmp_path / "data", "--port", server.port)
    printed = client.communicate()[0]
    assert (
        client.returncode == 0 and printed.startswith("{'verdict': ") and printed.count("\n") == 1
    )
