"""A real `cavil serve` on loopback, and a small client for it."""

import http.client
import io
import json
import os
import subprocess
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CAVIL = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "cavil"
FALSE = "conjecture same: rev xs = xs\n"
# True, and out of the reach of a proof, so the search lasts as long as it may.
ENDLESS = "conjecture endless [timeout = 600]: rev (rev xs) = xs\n"


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def files(self):
        assert self.status == 200, self.body
        return unzip(self.body)

    def refuses(self, status, *words):
        assert self.status == status, self.body
        assert self.headers["Content-Type"] == "application/json"
        for word in words:
            assert word in self.json["message"]


class Server:
    def __init__(self, flags, token=None, program=(CAVIL,)):
        self.token = token
        self.process = subprocess.Popen(
            [*program, "serve", *map(str, flags)],
            env=environment(token),
            stdout=subprocess.PIPE,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line.startswith("listening on http://"), line
        self.port = int(line.rsplit(":", 1)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def ask(self, method, path, body=None, headers=None):
        """A dict is sent as JSON. A header that is None is left out."""
        usual = {"Content-Type": "application/json"}
        if self.token:
            usual["Authorization"] = f"Bearer {self.token}"
        headers = {name: it for name, it in {**usual, **(headers or {})}.items() if it is not None}
        connection = self.connect()
        try:
            data = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, data, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path, **more):
        return self.ask("GET", path, **more)

    def post(self, path, body=None, **more):
        return self.ask("POST", path, body, **more)

    def check(self, source, **more):
        return self.post("/v1/check", {"source": source, **more})

    def submit(self, **job):
        answer = self.post("/v1/jobs", job)
        assert answer.status == 202, answer.body
        return answer.json["id"]

    def job(self, name):
        return self.get(f"/v1/jobs/{name}").json

    def until(self, name, holds):
        return wait_for(lambda: (job := self.job(name)) and holds(job) and job)

    def ended(self, name):
        return self.until(name, lambda job: job["state"] not in ("queued", "running"))

    def run(self, program, files=None, **more):
        """The job of a program, once it has ended."""
        run = {"program": "p.cvt", "files": {"p.cvt": program, **(files or {})}, **more}
        return self.ended(self.submit(run=run))

    def metric(self, name):
        lines = self.get("/metrics").body.decode().splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines if line[0] != "#")[name])

    def workers(self):
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return [int(it) for task in tasks for it in read(task / "children").split()]

    def stop(self):
        self.process.terminate()
        self.process.communicate()
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.process.communicate()


def environment(token=None):
    own = {name: value for name, value in os.environ.items() if name != "CAVIL_TOKEN"}
    return {**own, "CAVIL_TOKEN": token} if token else own


def cavil(*words, token=None, **more):
    command = [CAVIL, *map(str, words)]
    more = {"env": environment(token), "timeout": 120, **more}
    return subprocess.run(command, capture_output=True, text=True, check=False, **more)


def wait_for(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def read(path):
    """The text of a file in /proc, which is empty if its process is gone."""
    try:
        return path.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def is_alive(process):
    stat = read(Path(f"/proc/{process}/stat"))
    return bool(stat) and stat.rsplit(") ", 1)[1][0] != "Z"


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def texts(job, kind):
    return [event["text"] for event in job["events"] if event["event"] == kind]


def errors(job):
    found = [event["diagnostic"] for event in job["events"] if event["event"] == "diagnostic"]
    return "\n".join(it["rendered"] for it in found if it["severity"] == "error")
