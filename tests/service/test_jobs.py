"""`/v1/jobs`: the queue, cancelling, the store, and restarts."""

import json
import os
import signal
import sqlite3
from contextlib import closing

from harness import ENDLESS, FALSE, ROOT, cavil, errors, is_alive, texts, wait_for

VALIDATING = (ROOT / "examples/pipelines/validating.cvt").read_text()
SQUARES = (ROOT / "examples/pipelines/squares.smt2").read_text()


def outcomes(job):
    return [event["result"]["outcome"] for event in job["events"] if event["event"] == "result"]


def test_a_check_with_its_events_and_artifacts(server, tmp_path):
    source = FALSE + "conjecture sure: p \\/ not p\n"
    accepted = server.post("/v1/jobs", {"check": {"source": source, "name": "a.cav"}})
    name = accepted.json["id"]
    assert (accepted.status, accepted.headers["Location"]) == (202, f"/v1/jobs/{name}")
    job = server.ended(name)
    assert (job["state"], job["status"], job["attempt"]) == ("done", 1, 1)
    assert outcomes(job) == ["counterexample", "proved"]
    assert outcomes(server.get(f"/v1/jobs/{name}?after=1&wait=30").json) == ["proved"]
    assert server.get(f"/v1/jobs/{name}?after=9").json["events"] == []

    files = server.get(f"/v1/jobs/{name}/artifacts").files
    assert [json.loads(line) for line in files["results.jsonl"].splitlines()] == [
        event["result"] for event in job["events"]
    ]
    (tmp_path / "a.cav").write_text(FALSE)
    name = server.submit(check={"source": FALSE})
    server.ended(name)
    (tmp_path / "w.json").write_text(server.get(f"/v1/jobs/{name}/artifacts").files["witness.json"])
    assert cavil("validate", "a.cav", "w.json", cwd=tmp_path).returncode == 0


def test_a_composition(server):
    job = server.run(VALIDATING, {"q.smt2": SQUARES}, inputs={"problem": "q.smt2"})
    witness = f"{job['id']}/2-cavil/witness.json"
    assert job["status"] == 0, errors(job)
    assert texts(job, "printed") == [f"{{'verdict': 'false', 'witness': 'cvt-output/{witness}'}}"]
    assert "z3" in texts(job, "trace")[0]
    files = server.get(f"/v1/jobs/{job['id']}/artifacts").files
    assert "cavil: confirmed" in files["LOG"] and witness in files
    trace = json.loads(files[f"{job['id']}/trace.json"])
    assert trace["executions"][0]["inputs"]["program"]["path"] == "/q.smt2"


def test_bad_input_ends_a_job_as_it_ends_the_command(server):
    job = server.ended(server.submit(check={"source": "conjecture c: ("}))
    assert (job["state"], job["status"]) == ("done", 2) and "input:1:" in errors(job)
    job = server.run("print(", {})
    assert (job["state"], job["status"]) == ("done", 2) and "p.cvt:1:" in errors(job)


def test_bad_requests(server):
    run = {"program": "p.cvt", "files": {}}
    server.post("/v1/jobs", {}).refuses(400, "either `check` or `run`")
    server.post("/v1/jobs", {"check": {"source": ""}, "run": run}).refuses(400, "either")
    server.post("/v1/jobs", {"check": {}}).refuses(400, "`check`", "`source`")
    server.post("/v1/jobs", {"run": {**run, "timeout": 0}}).refuses(400, "`timeout`")
    server.post("/v1/jobs", {"run": run, "with": ["pdf"]}).refuses(400, "`pdf`")
    name = server.submit(run=run)
    server.get(f"/v1/jobs/{name}?after=-1").refuses(400, "after")
    assert server.get(f"/v1/jobs/{name}?wait=NaN").status == 200
    for method, tail in [("GET", ""), ("DELETE", ""), ("POST", "/cancel"), ("GET", "/artifacts")]:
        for unknown in ["0", "%ff", "'%20OR%20''='"]:
            server.ask(method, f"/v1/jobs/{unknown}{tail}").refuses(404, "no such job")


def test_progress_and_cancelling(start_server):
    server = start_server("--workers", 1)
    running = server.submit(check={"source": FALSE + ENDLESS})
    waiting = server.submit(check={"source": FALSE})
    job = server.until(running, lambda job: job["progress"] and job["progress"]["done"] == 1)
    assert (job["progress"]["subject"], job["progress"]["total"]) == ("endless", 2)
    later = server.get(f"/v1/jobs/{running}?after=1&wait=50").json
    assert later["progress"]["seconds"] > job["progress"]["seconds"]
    assert (server.metric("cavil_jobs_running"), server.metric("cavil_jobs_waiting")) == (1, 1)
    server.get(f"/v1/jobs/{running}/artifacts").refuses(409, "not ended")

    job = server.post(f"/v1/jobs/{waiting}/cancel").json
    assert (job["state"], job["events"]) == ("cancelled", [])
    job = server.post(f"/v1/jobs/{running}/cancel").json
    assert (job["state"], outcomes(job)) == ("cancelled", ["counterexample"])
    assert server.workers() == []
    assert server.post(f"/v1/jobs/{running}/cancel").json == job == server.job(running)
    assert "counterexample" in server.get(f"/v1/jobs/{running}/artifacts").files["results.jsonl"]


def test_deleting(server):
    names = [server.submit(check={"source": source}) for source in (FALSE, ENDLESS)]
    server.ended(names[0])
    for name in names:
        assert server.ask("DELETE", f"/v1/jobs/{name}").status == 204
        server.get(f"/v1/jobs/{name}").refuses(404)
    assert server.workers() == []


def test_a_full_queue(start_server):
    server = start_server("--workers", 1, "--queue", 1)
    names = [server.submit(check={"source": ENDLESS}) for _ in range(2)]
    for answer in server.post("/v1/jobs", {"check": {"source": FALSE}}), server.check(FALSE):
        answer.refuses(429, "queue is full")
        assert answer.headers["Retry-After"] == "1"
    assert server.get("/health").status == 200
    for name in names:
        server.post(f"/v1/jobs/{name}/cancel")
    assert server.check(FALSE).status == 200


def test_a_worker_that_dies_fails_only_its_job(server):
    name = server.submit(check={"source": ENDLESS})
    server.until(name, lambda job: job["progress"])
    os.kill(*server.workers(), signal.SIGKILL)
    job = server.ended(name)
    assert job["state"] == "failed" and "died" in job["message"]
    assert server.check(FALSE).status == 200


def test_no_job_is_lost_to_sigkill(start_server, tmp_path):
    flags = ["--data", tmp_path, "--workers", 2]
    server = start_server(*flags)
    earlier = server.ended(server.submit(check={"source": FALSE}))
    artifacts = server.get(f"/v1/jobs/{earlier['id']}/artifacts").files
    cancelled = server.submit(check={"source": ENDLESS})
    server.post(f"/v1/jobs/{cancelled}/cancel")
    running = [server.submit(check={"source": FALSE + ENDLESS}) for _ in range(2)]
    for name in running:
        server.until(name, lambda job: job["progress"] and job["events"])
    waiting = [server.submit(check={"source": f"conjecture c: n != {n}"}) for n in range(20)]
    run = {"program": "p.cvt", "files": {"p.cvt": VALIDATING, "q.smt2": SQUARES}}
    composition = server.submit(run={**run, "inputs": {"problem": "q.smt2"}})
    workers = server.workers()
    server.kill()
    wait_for(lambda: not any(map(is_alive, workers)))

    # The queue is now too short for them, and they run all the same.
    server = start_server(*flags, "--queue", 1)
    assert server.job(earlier["id"]) == earlier
    assert server.get(f"/v1/jobs/{earlier['id']}/artifacts").files == artifacts
    assert server.job(cancelled)["state"] == "cancelled"
    for name in running:
        job = server.until(name, lambda job: job["progress"] and job["events"])
        assert (job["attempt"], outcomes(job)) == (2, ["counterexample"])
        server.post(f"/v1/jobs/{name}/cancel")
    for n, name in enumerate(waiting):
        assert server.ended(name)["events"][0]["result"]["model"] == {"n": str(n)}
    assert "'verdict': 'false'" in texts(server.ended(composition), "printed")[0]


def test_jobs_that_end_as_the_service_is_killed(start_server, tmp_path):
    names = []
    for _ in range(5):
        server = start_server("--data", tmp_path, "--queue", 100)
        names += [server.submit(check={"source": FALSE}) for _ in range(12)]
        server.kill()
    server = start_server("--data", tmp_path)
    for name in names:
        assert outcomes(server.ended(name)) == ["counterexample"]
        assert "witness.json" in server.get(f"/v1/jobs/{name}/artifacts").files


def test_sigterm_ends_cleanly(start_server, tmp_path):
    server = start_server("--data", tmp_path)
    name = server.submit(check={"source": ENDLESS})
    workers = wait_for(server.workers)
    assert server.stop() == 0
    wait_for(lambda: not any(map(is_alive, workers)))
    assert start_server("--data", tmp_path).job(name)["attempt"] == 2


def test_the_oldest_jobs_are_forgotten(start_server, tmp_path):
    server = start_server("--data", tmp_path, "--store-size", "100k")
    unfinished = server.submit(check={"source": ENDLESS})
    source = f"conjecture {'c' * 5000}: false"
    names = [server.ended(server.submit(check={"source": source}))["id"] for _ in range(20)]
    kept = [server.get(f"/v1/jobs/{name}").status == 200 for name in names]
    assert kept == sorted(kept) and 3 <= sum(kept) <= 10
    assert server.job(unfinished)["state"] == "running"


def test_a_store_of_version_1_opens_whole(start_server, tmp_path):
    with closing(sqlite3.connect(tmp_path / "jobs.sqlite")) as store:
        store.executescript((ROOT / "tests/service/store1.sql").read_text())
    server = start_server("--data", tmp_path)
    assert outcomes(server.job("ended-check")) == ["counterexample"]
    assert "witness.json" in server.get("/v1/jobs/ended-check/artifacts").files
    assert [it["event"] for it in server.job("ended-run")["events"]] == [
        "diagnostic",
        "note",
        "printed",
        "trace",
    ]
    assert server.ended("open-check")["events"][0]["result"]["model"] == {"n": "3"}
    assert texts(server.ended("open-run"), "printed") == ["hello"]


def test_a_store_that_cannot_be_used_is_left_alone(start_server, tmp_path):
    def refusal():
        ended = cavil("serve", "--port", 0, "--data", tmp_path)
        assert ended.returncode == 2
        return ended.stderr

    server, path = start_server("--data", tmp_path), tmp_path / "jobs.sqlite"
    assert "another service is using it" in refusal()
    assert "cannot listen" in cavil("serve", "--port", server.port).stderr
    server.stop()
    with closing(sqlite3.connect(path)) as store:
        store.execute("PRAGMA user_version = 99")
    newer = path.read_bytes()
    assert "needs a newer Cavil" in refusal() and path.read_bytes() == newer
    path.write_text("something else entirely")
    assert "not a database" in refusal() and path.read_text() == "something else entirely"
