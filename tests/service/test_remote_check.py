"""`cavil check --remote` beside the same command without it."""

import http.server
import json
import re
import signal
import socket
import subprocess
import threading

import pytest
from harness import CAVIL, ENDLESS, FALSE, cavil, environment, wait_for

MIXED = """
type G
const mul : G -> G -> G
conjecture commutes [eval = mul x x]: mul x y = mul y x
conjecture decided: p \\/ not p
conjecture bad_term [eval = nothing 1 +]: p
conjecture vacuous: p /\\ not p ==> q
conjecture small [card = 1..2, strategy = relational]: rev (rev xs) = xs
conjecture several [counterexamples = 2, expect = none]: n < 3
conjecture unspecified [suggest]: hd xs = hd (rev xs)
conjecture typo: lenght xs = 0
"""
PROBLEMS = {
    "mixed.cav": MIXED,
    "two.smt2": "(declare-const x Int) (assert (= (div x 0) 5)) (check-sat)"
    "(assert false) (check-sat)",
    "potential.smt2": "(define-fun-rec g ((n Int)) Int (g n)) (check-sat)",
    "reals.smt2": "(declare-const s String) (assert (= s s)) (check-sat)",
    "magma.p": "fof(a, axiom, ?[X, Y]: X != Y). fof(c, conjecture, ![X]: f(X) = X).",
    "broken.cav": "conjecture c: 1 +",
    "empty.cav": "",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def seen(done):
    output = re.sub(r'"cached":\w+,"seconds":[\d.e-]+', "", done.stdout)
    return done.returncode, output, done.stderr


def assert_same(url, *words, **more):
    local = cavil("check", "--jobs", 1, *words, **more)
    assert seen(cavil("check", "--jobs", 1, "--remote", url, *words, **more)) == seen(local)
    return local


def assert_refused(done, *words):
    assert (done.returncode, done.stdout) == (2, ""), done
    assert all(word in done.stderr for word in words), done.stderr


def start(url, path):
    command = [CAVIL, "check", "--remote", url, path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=environment(), text=True, **pipes)


@pytest.fixture
def stand_in():
    """Starts a server whose answers are `reply(method, path, body)`, and gives its URL."""
    started = []

    def start(reply):
        class Handler(http.server.BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, text = reply(self.command, self.path, body)
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(text)}.items():
                    self.send_header(name, value)
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(text)

            do_GET = do_POST = do_DELETE = answer

            def log_message(self, *_):
                pass

        started.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=started[-1].serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{started[-1].server_port}"

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def relay(server, stand_in):
    """Starts a relay to a real server. Gives its URL, and the list of the jobs submitted."""

    def start(change=lambda text: text):
        jobs = []

        def reply(method, path, body):
            if path == "/v1/jobs":
                jobs.append(json.loads(body))
            answer = server.ask(method, path, body)
            return answer.status, {}, change(answer.body)

        return stand_in(reply), jobs

    return start


def test_every_output_is_that_of_a_local_run(server, tmp_path):
    write(tmp_path, PROBLEMS)
    for form in ["text", "json", "smtlib", "szs"]:
        local = assert_same(server.url, *PROBLEMS, "--output", form, cwd=tmp_path)
        assert local.returncode == 2
        assert len(local.stdout.splitlines()) >= 12


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["-e", "rev xs = xs", "-e", "p ==> p"], 1),
        (["-e", "rev xs = xs", "--card", "a=1", "--card", "3", "--strategy", "relational"], 0),
        (["-e", "n * n = 144", "--satisfy", "--eval", "n + 1", "--eval", "n = 1"], 1),
        (["-e", "p", "--expect", "counterexample", "--timeout", 60], 0),
        (["mixed.cav", "-e", "mul x x = x"], 1),
        (["potential.smt2"], 3),
        (["-", "--input-format", "cav"], 1),
    ],
)
def test_options_and_statuses(server, tmp_path, words, status):
    write(tmp_path, PROBLEMS)
    assert assert_same(server.url, *words, cwd=tmp_path, input=FALSE).returncode == status


def test_the_witness_is_that_of_a_local_run(server, tmp_path):
    write(tmp_path, {"a.cav": 'import "b.cav"' + MIXED, "b.cav": "def k = 1"})
    for name, words in {"here": [], "there": ["--remote", server.url]}.items():
        cavil("check", "a.cav", "--jobs", 1, "--witness", name, *words, cwd=tmp_path)
    assert (tmp_path / "here").read_text() == (tmp_path / "there").read_text()


def test_the_servers_cache_shows(server):
    words = ["check", "-e", "n != 7", "-v", "--remote", server.url]
    assert ["from the cache" in cavil(*words).stderr for _ in range(2)] == [False, True]


def test_only_the_imports_are_sent_and_no_folder_that_they_do_not_name(relay, tmp_path):
    far = tmp_path / "far.cav"
    files = {
        "secret/project/main.cav": 'import "../lib/a.cav" import "b.cav" import "link.cav"\n'
        "conjecture c: n != a + b",
        "secret/project/b.cav": "def b = 20",
        "secret/project/unused.cav": "def unused = 0",
        "secret/lib/a.cav": 'import "../project/b.cav" def a = b + 1',
        "secret/other.cav": f'import "{far}" import "../far.cav" conjecture c: n != far',
        "far.cav": "def far = 5",
    }
    write(tmp_path, files)
    (tmp_path / "secret/project/link.cav").symlink_to("../lib/a.cav")
    url, jobs = relay()
    assert "n = 41" in assert_same(url, tmp_path / "secret/project/main.cav").stdout
    assert not re.search(f"secret|unused|{tmp_path.name}", json.dumps(jobs))
    assert jobs[0]["check"]["options"] == {"jobs": ["1"]}
    assert "n = 5" in assert_same(url, "other.cav", cwd=tmp_path / "secret").stdout


def test_includes_from_the_tptp_library_are_sent(relay, tmp_path):
    files = {
        "library/Axioms/a.ax": "include('Axioms/b.ax'). fof(a, axiom, p => q).",
        "library/Axioms/b.ax": "fof(b, axiom, p).",
        "c.p": "include('Axioms/a.ax'). fof(c, conjecture, q).",
    }
    write(tmp_path, files)
    (url, jobs), own = relay(), {**environment(), "TPTP": str(tmp_path / "library")}
    assert assert_same(url, tmp_path / "c.p", env=own).stdout == "c: proved\n"
    assert "library" not in json.dumps(jobs)


def test_many_conjectures_are_one_job(relay):
    text = "\n".join(f"conjecture c{it}: n != {it}" for it in range(200))
    url, jobs = relay()
    assert assert_same(url, "-", input=text).stdout.count("counterexample") == 200
    assert len(jobs) == 1


def test_a_false_counterexample_is_never_shown(relay):
    url, _ = relay(lambda text: text.replace(b'"value":77', b'"value":78'))
    done = cavil("check", "-e", "n != 77", "--remote", url)
    assert done.returncode == 70
    assert "the conjecture holds in it" in done.stdout and "78" not in done.stdout


def test_a_record_of_a_later_format_is_refused(relay):
    url, _ = relay(lambda text: text.replace(b'"record":{"format":1', b'"record":{"format":2'))
    assert_refused(cavil("check", "-e", "p", "--remote", url), "its format is 2")


def test_the_token(start_server):
    words = ["check", "-e", "p", "--remote", start_server(token="right").url]
    assert cavil(*words, token="right").returncode == 1
    assert_refused(cavil(*words, token="wrong"), "refused the token", "CAVIL_TOKEN")
    assert_refused(cavil(*words), "needs a token", "CAVIL_TOKEN")


def test_the_servers_limits_are_named(start_server):
    url = start_server("--max-request", "2K", "--job-timeout", 0.3).url
    large = FALSE + "-- " + "x" * 9999
    assert_refused(cavil("check", "-", "--remote", url, input=large), "--max-request")
    assert_refused(cavil("check", "-", "--remote", url, input=ENDLESS), "--job-timeout")


def test_what_is_not_a_cavil_server(stand_in):
    def check(url):
        return cavil("check", "-e", "p", "--remote", url, token="private")

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert_refused(check(f"http://127.0.0.1:{closed.getsockname()[1]}"), "cannot be reached")
    for status, text in [(200, b"<html>"), (404, b"<html>"), (202, b'{"id": 1}')]:
        url = stand_in(lambda *_, answer=(status, {}, text): answer)
        assert_refused(check(url), "does not answer as Cavil does")
    followed = []
    elsewhere = stand_in(lambda *request: followed.append(request) or (200, {}, b""))
    assert_refused(check(stand_in(lambda *_: (307, {"Location": elsewhere}, b""))), "redirects")
    assert not followed
    assert_refused(check("no url"), "http://HOST")


def test_a_full_queue_is_waited_for(start_server, tmp_path):
    server = start_server("--workers", 1, "--queue", 0)
    endless = server.submit(check={"source": ENDLESS})
    write(tmp_path, {"a.cav": FALSE})
    client = start(server.url, tmp_path / "a.cav")
    wait_for(lambda: b'"429"' in server.get("/metrics").body)
    server.post(f"/v1/jobs/{endless}/cancel")
    assert client.communicate()[0].startswith("same: counterexample")
    assert client.returncode == 1


def test_ctrl_c_cancels_the_job(server, tmp_path):
    write(tmp_path, {"a.cav": FALSE + ENDLESS + "conjecture later: p"})
    client = start(server.url, tmp_path / "a.cav")
    assert client.stdout.readline().startswith("same: counterexample")
    client.send_signal(signal.SIGINT)
    assert "later" not in client.communicate()[0]
    assert client.returncode == 130
    wait_for(lambda: not server.workers())


def test_a_restart_is_waited_for_and_nothing_is_printed_twice(start_server, tmp_path):
    server = start_server("--data", tmp_path / "data")
    slow = ENDLESS.replace("600", "3")
    write(tmp_path, {"a.cav": f"conjecture first: p ==> p\n{slow}conjecture last: p ==> p"})
    client = start(server.url, tmp_path / "a.cav")
    assert client.stdout.readline() == "first: proved\n"
    server.kill()
    start_server("--data", tmp_path / "data", "--port", server.port)
    output, errors = client.communicate()
    assert re.findall(r"^\w+", output, re.MULTILINE) == ["endless", "last"]
    assert (client.returncode, errors) == (0, "")


def test_a_c_program_goes_with_its_headers_and_the_files_of_its_options(server, tmp_path):
    files = {
        "src/a.c": '#include "../a.h"\nint f(int x) { return x + STEP; }\n'
        "int main() { f(__VERIFIER_nondet_int()); }",
        "a.h": "#include <limits.h>\n#define STEP (INT_MAX - 4)",
        "b.c": "int f(int x) { return x == -7 ? 0 : x + 2147483643; }",
        "p.prp": "CHECK( init(main()), LTL(G ! overflow) )",
        "a.yml": "input_files: src/a.c\nproperties: [{property_file: p.prp}]",
    }
    write(tmp_path, files)
    for words, shown in [
        (["src/a.c", "--property", "p.prp"], "= 5"),
        (["a.yml"], "= 5"),
        (["src/a.c", "--function", "f", "--pre", "x < 0", "--against", "b.c"], "x = -7"),
    ]:
        assert shown in assert_same(server.url, *words, cwd=tmp_path).stdout


@pytest.mark.parametrize("form", ['#include "{}"', "#include <{}>", "#define H <{}>\n#include H"])
def test_a_c_program_includes_no_file_of_the_operator(server, tmp_path, form):
    (tmp_path / "private.h").write_text("int main() { swordfish; }")
    request = {"source": form.format(tmp_path / "private.h") + "\n", "input_format": "c"}
    answer = server.ask("POST", "/v1/check", json.dumps(request).encode())
    assert 400 <= answer.status < 500 and b"swordfish" not in answer.body, answer.body
