"""`/v1/check`, and what every route does with a bad request."""

import base64
import json

import pytest
from harness import ENDLESS, FALSE, ROOT, Server, cavil, wait_for

SNAPSHOT = ROOT / "tests/service/openapi.json"
PROBLEMS = {
    "cav": FALSE + "conjecture sure: p \\/ not p\n",
    "smtlib": "(declare-const x Int) (assert (= (* 3 x) 3003)) (check-sat)",
    "tptp": "fof(all, conjecture, ! [X, Y] : X = Y).",
    "nun": "val p : prop. goal p.",
}


def timeless(result):
    return {key: value for key, value in result.items() if key != "seconds"}


@pytest.mark.parametrize("form", PROBLEMS)
def test_results_are_those_of_the_command(server, tmp_path, form):
    (tmp_path / "input").write_text(PROBLEMS[form])
    flags = ["--input-format", form, "--timeout", 20, "--jobs", 1, "--output", "json"]
    local = cavil("check", "input", *flags, cwd=tmp_path).stdout.splitlines()
    answer = server.check(PROBLEMS[form], input_format=form, timeout=20, options={"jobs": 1})
    assert answer.json["results"][0]["outcome"] == "counterexample"
    assert [timeless(it) for it in answer.json["results"]] == [
        timeless(json.loads(line)) for line in local
    ]


def test_options_a_formula_and_a_choice(server):
    options = {"card": ["a=3"], "strategy": "relational", "shrink": False, "seed": 2**63 + 1}
    (result,) = server.check("", conjecture="(x : a) = y", options=options).json["results"]
    assert result["domains"] == {"a": ["a1", "a2", "a3"]}
    (result,) = server.check(PROBLEMS["cav"], only=[1]).json["results"]
    assert (result["conjecture"], result["outcome"]) == ("sure", "proved")
    server.check(PROBLEMS["cav"], only=[2]).refuses(422, "`only` has 2")


def test_imports_come_from_the_uploads(server):
    library = base64.b64encode("def three : Nat = 3 -- ¬".encode("utf-16")).decode()
    files = {"lib/three.cav": {"base64": library}}
    source = 'import "../lib/three.cav"\nconjecture c: n != three'
    (result,) = server.check(source, name="src/a.cav", files=files).json["results"]
    assert (result["file"], result["model"]) == ("src/a.cav", {"n": "3"})


def test_an_error_has_its_place_and_a_warning_comes_along(server):
    answer = server.check("-- ∀\nconjecture c: 1 + [] = 2", name="a.cav")
    answer.refuses(422, "a.cav:2:")
    place = answer.json["diagnostic"]["location"]
    assert (place["file"], place["line"], place["end_line"]) == ("a.cav", 2, 2)
    assert 15 <= place["column"] < place["end_column"]
    (warning,) = server.check("conjecture c: lenght xs = 0").json["warnings"]
    assert warning["severity"] == "warning" and "length" in warning["rendered"]
    server.check("", input_format="cav").refuses(422, "is empty")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", ["not a JSON object"]),
        ("[1]", ["not a JSON object"]),
        ('{"source": "x"', ["not JSON", "line 1"]),
        ('{"source": "x"} x', ["not JSON", "trailing"]),
        (b'{"source": "\xff"}', ["not JSON"]),
        ('{"source": "x", "options": {"a": ' + "[" * 100_000 + "}}", ["recursion limit"]),
        ({}, ["missing field `source`"]),
        ({"source": 5}, ["`source`", "expected a string"]),
        ({"source": "x", "time_out": 5}, ["unknown field `time_out`", "`timeout`"]),
        ({"source": "x", "timeout": "soon"}, ["`timeout`"]),
        ({"source": "x", "timeout": -1}, ["`timeout`", "above 0"]),
        ({"source": "x", "options": {"cache": "here"}}, ["no option called `cache`"]),
        ({"source": "x", "options": {"card": "many"}}, ["`card`", "a number or a range"]),
        ({"source": "x", "options": {"card": None}}, ["`options.card`"]),
        ({"source": "x", "files": {"a": 1}}, ["`files.a`", "base64"]),
        ({"source": "x", "files": {"a": {"base64": "?"}}}, ["`a` is not in base64"]),
        ({"source": "x", "files": {"a": "1", "./a": "2"}}, ["twice"]),
        ({"source": "x", "files": {".": "1"}}, ["not the name of a file"]),
        ({"source": "x", "files": {"a\0": "1"}}, ["NUL"]),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_malformed_body_is_refused_with_its_cause(server, body, words):
    server.post("/v1/check", body).refuses(400, *words)
    assert server.metric('cavil_jobs_total{state="done"}') == 0


def test_what_only_the_worker_sees_is_refused_too(server):
    server.check(FALSE, input_format="coq").refuses(422, "no input format called `coq`")
    server.check(FALSE, files={"a": "", "a/b": ""}).refuses(422, "cannot put `a/b`")


@pytest.mark.parametrize("route", ["/v1/check", "/v1/jobs", "/execute"])
def test_an_oversize_body_is_refused_with_the_limit(start_server, route):
    server = start_server("--max-request", "10k")
    server.post(route, {"source": "-" * 5_000_000}).refuses(413, "10240 bytes", "--max-request")
    in_chunks = iter([b" " * 8000] * 100)
    server.post(route, in_chunks).refuses(413, "10240 bytes")
    assert server.check(FALSE + "--" + "-" * 10_000).status == 200


def test_unknown_routes_and_methods(server):
    server.get("/v2/check").refuses(404, "/v2/check")
    server.get("/v1/check").refuses(405, "GET")


def test_markup_in_names_stays_text(server):
    name = "<img src=x onerror=alert(1)>"
    answer = server.check(f"(declare-const |{name}| Bool) (check-sat)", name=f"{name}.smt2")
    assert answer.headers["Content-Type"] == "application/json"
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    (result,) = answer.json["results"]
    assert result["file"] == f"{name}.smt2"
    assert [name in it for it in result["model"]] == [True]


def test_a_client_that_leaves_takes_its_job_along(server):
    connection = server.connect()
    connection.request("POST", "/v1/check", json.dumps({"source": ENDLESS}))
    wait_for(server.workers)
    connection.close()
    wait_for(lambda: server.metric('cavil_jobs_total{state="cancelled"}') == 1)
    assert server.workers() == []


def test_the_time_limit_keeps_what_was_found(start_server):
    answer = start_server("--job-timeout", 3).check(FALSE + ENDLESS)
    answer.refuses(504, "--job-timeout")
    assert [it["conjecture"] for it in answer.json["results"]] == ["same"]


def test_a_client_cannot_raise_the_memory_limit(start_server):
    source = "type T\nconst f : T -> T -> T -> T -> T -> T -> T\nconjecture c: f x x x x x y = x"
    options = {"card": 14, "strategy": "relational", "memory": "100G"}
    answer = start_server("--job-memory", "100M").check(source, timeout=100, options=options)
    said = answer.json.get("message") or answer.json["results"][0]["reason"]["message"]
    assert "memory" in said


def test_health_metrics_and_actors(server):
    version = cavil("--version").stdout.split()[1]
    assert server.get("/health").json == {"status": "ok", "version": version}
    server.check(FALSE)
    server.get("/v1/jobs/0")
    assert server.metric('cavil_requests_total{route="/v1/check",status="200"}') == 1
    assert server.metric('cavil_requests_total{route="/v1/jobs/{id}",status="404"}') == 1
    assert server.metric('cavil_jobs_total{state="done"}') == 1
    assert server.metric("process_resident_memory_bytes") > 1e6
    actors = server.get("/v1/actors").json["actors"]
    assert {"name": "cvc5", "type": "ProgramVerifier", "version": "finite-models"} in actors


def test_the_openapi_document_is_the_one_that_is_kept(server):
    served, kept = server.get("/openapi.json").json, json.loads(SNAPSHOT.read_text())
    assert {**served, "info": None} == {**kept, "info": None}


if __name__ == "__main__":
    own = Server(["--port", 0])
    SNAPSHOT.write_text(json.dumps(own.get("/openapi.json").json, indent=1) + "\n")
    own.stop()
