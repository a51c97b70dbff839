"""The token, other sites, the job's folder, and who may run."""

import pytest
from harness import FALSE, cavil, errors, texts

ROUTES = [
    ("POST", "/v1/check"),
    ("POST", "/v1/jobs"),
    ("GET", "/v1/jobs/0"),
    ("DELETE", "/v1/jobs/0"),
    ("POST", "/v1/jobs/0/cancel"),
    ("GET", "/v1/jobs/0/artifacts"),
    ("POST", "/execute"),
    ("GET", "/v1/actors"),
    ("GET", "/metrics"),
    ("GET", "/openapi.json"),
]
SPEC = "ArtifactFactory.create(Specification)"


def verify(actor, theory='"t.cav"', more=""):
    return f"""
        theory = ArtifactFactory.create(Program, {theory});
        verifier = ActorFactory.create(ProgramVerifier, "{actor}"{more});
        result = execute(verifier, {{'program': theory, 'spec': {SPEC}}});
        print(result.verdict);"""


def definition(name, script, versions=""):
    return f"""
format_version: "1.2"
actor_name: {name}
command: [sh, -c, '{script}', sh, '${{options}}']
verdicts: [{{verdict: "true", pattern: "^yes"}}, {{verdict: "false", pattern: "^no"}}]
{versions}"""


@pytest.fixture
def private(tmp_path):
    """A file of the operator's, which would be a good import or program if it were reached."""
    path = tmp_path / "private.cav"
    path.write_text("def private_number : Nat = 77\nconjecture c: n != private_number\n")
    return path


def test_every_route_but_health_needs_the_token(start_server):
    server = start_server(token="sesame")
    for method, path in ROUTES:
        for given in None, "Bearer sesam", "Bearer ", "Basic sesame", "sesame":
            answer = server.ask(method, path, "{}", {"Authorization": given})
            answer.refuses(401, "token")
            assert answer.headers["WWW-Authenticate"] == "Bearer"
        assert server.ask(method, path, "{}").status in (200, 400, 404)
    assert server.get("/health", headers={"Authorization": None}).status == 200
    assert server.check(FALSE).status == 200


def test_the_list_of_routes_is_complete(server):
    paths = server.get("/openapi.json").json["paths"]
    served = {(it.upper(), path.replace("{id}", "0")) for path in paths for it in paths[path]}
    assert served - set(ROUTES) == {("GET", "/health")}


def test_listening_elsewhere_needs_a_token():
    for host in "0.0.0.0", "::":
        ended = cavil("serve", "--port", 0, "--host", host)
        assert ended.returncode == 2 and "needs a token" in ended.stderr
    assert "needs a token" in cavil("serve", "--port", 0, "--host", "0.0.0.0", token=" ").stderr


def test_other_sites_are_refused(server):
    foreign = [
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for method, path in ROUTES:
        for headers in foreign:
            answer = server.ask(method, path, "{}", headers)
            answer.refuses(403, "other sites")
            assert "Access-Control-Allow-Origin" not in answer.headers
    for headers in {"Origin": server.url}, {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}:
        assert server.post("/v1/check", {"source": FALSE}, headers=headers).status == 200


def test_another_name_for_loopback_needs_a_token(start_server):
    rebound = {"Host": "other.invalid:80", "Origin": "http://other.invalid:80"}
    server = start_server()
    server.get("/v1/actors", headers=rebound).refuses(403, "other.invalid")
    for host in "localhost:1", "LOCALHOST", "[::1]:1":
        assert server.get("/v1/actors", headers={"Host": host}).status == 200
    assert start_server(token="sesame").get("/v1/actors", headers=rebound).status == 200


def test_an_upload_stays_in_the_job_s_folder(start_server, tmp_path):
    server = start_server("--data", tmp_path / "data")
    for name in "../a", "a/../../a", "../../../../a", str(tmp_path / "a"):
        server.check(FALSE, files={name: "x"}).refuses(400, "outside the job's folder")
        server.check(FALSE, name=name).refuses(400, "outside the job's folder")
        for run in {"files": {name: "x"}}, {"files": {}, "working_directory": name}:
            server.post("/v1/jobs", {"run": {"program": "p", **run}}).refuses(400, "outside")
    assert list(tmp_path.rglob("a")) == []


def test_an_import_stays_in_the_job_s_folder(start_server, tmp_path, private, monkeypatch):
    (tmp_path / "private.ax").write_text("fof(a, axiom, p).")
    monkeypatch.setenv("TPTP", str(tmp_path))
    server = start_server("--data", tmp_path / "data")
    for folder, fault in ("../../../..", "outside the job's folder"), (tmp_path, "no such file"):
        sources = {
            "cav": f'import "{folder}/private.cav"\nconjecture d: n != private_number',
            "tptp": f"include('{folder}/private.ax').\nfof(c, conjecture, p).",
            "nun": f'include "{folder}/private.cav".\ngoal true.',
        }
        for form, source in sources.items():
            server.check(source, input_format=form).refuses(422, fault)
        job = server.run(verify("cavil"), {"t.cav": sources["cav"]})
        assert texts(job, "printed") == ["ERROR"] and fault in texts(job, "note")[0]
    server.check("include('private.ax').", input_format="tptp").refuses(422, "no such file")


def test_a_program_stays_in_the_job_s_folder(start_server, tmp_path, private):
    server = start_server("--data", tmp_path / "data")
    (tmp_path / "private.yml").write_text("actor_name: cavil")
    several = "print(ArtifactFactory.create(JavaProgram, given));"
    for folder, fault in ("../../../..", "outside the job's folder"), (tmp_path, "no such file"):
        files = {"t.cav": FALSE, "a.yml": f"imports: [!include {folder}/private.yml]"}
        jobs = [
            server.run(verify("cavil", f'"{folder}/private.cav"')),
            server.run(several, inputs={"given": [f"{folder}/private.cav"] * 2}),
            server.run(verify(f"{folder}/private.yml"), files),
            server.run(verify("a.yml"), files),
            server.ended(server.submit(run={"program": f"{folder}/private.cav", "files": {}})),
        ]
        for job in jobs:
            assert job["status"] == 2 and fault in errors(job).lower()
            assert "private_number" not in errors(job) and "running-jobs" not in errors(job)


def test_a_definition_only_selects_a_registered_actor(start_server, tmp_path):
    versions = "archives: [{version: old, options: ['yes']}, {version: new, options: ['no']}]"
    (tmp_path / "own.yml").write_text(definition("own", "echo $1", versions))
    server = start_server("--actor", f"ProgramVerifier={tmp_path}/own.yml")
    listed = [
        it["version"] for it in server.get("/v1/actors").json["actors"] if it["name"] == "own"
    ]
    assert listed == ["new", "old"]

    def verdict(uploaded, actor="a.yml", more=""):
        job = server.run(verify(actor, more=more), {"t.cav": FALSE, "a.yml": uploaded})
        return errors(job) or texts(job, "printed")[0]

    # Were it fetched, this address would show in the metrics.
    archive = f"archives: [{{version: old, location: '{server.url}/tool.zip'}}]"
    assert verdict("", "own") == "true"
    assert verdict(definition("own", "echo no", archive)) == "true"
    assert verdict("actor_name: own\narchives: [{version: new}]") == "false"
    assert (
        verdict(f"actor_name: own\ntoolinfo_module: {server.url}/m.py", more=', "new"') == "false"
    )
    assert verdict("actor_name: cavil\narchives: [{version: any}]") == "false"
    assert "no version `newer`" in verdict("actor_name: own\narchives: [{version: newer}]")
    refusal = verdict(definition("stranger", "echo yes", archive))
    assert "no ProgramVerifier called `stranger`" in refusal and "`own`" in refusal
    assert 'route="other"' not in server.get("/metrics").body.decode()


def test_nor_can_a_definition_that_is_chosen_later_supply_a_command(server):
    program = f"""
        chosen = ArtifactFactory.create(AtomicActorDefinition, "a.yml");
        theory = ArtifactFactory.create(Program, "t.cav");
        given = {{'program': theory, 'spec': {SPEC}, 'actordef': chosen}};
        result = execute(DynamicActor(ProgramVerifier), given);
        print(result.verdict);"""
    job = server.run(program, {"t.cav": FALSE, "a.yml": definition("stranger", "echo yes")})
    assert texts(job, "printed") == ["ERROR"] and "stranger" in texts(job, "note")[0]


def test_a_tool_sees_only_its_job_and_the_system_s_programs(start_server, tmp_path):
    data = tmp_path / "data"
    look = f"ls -d /etc/hostname /etc/group /var/* {data}/*.sqlite 2>&-; echo yes $CAVIL_TOKEN"
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/looker.yml").write_text(definition("looker", look))
    flags = ["--data", data, "--actor", f"ProgramVerifier={tmp_path}/tools/looker.yml"]
    server = start_server(*flags, token="sesame")
    job = server.run(verify("looker"), {"t.cav": FALSE})
    files = server.get(f"/v1/jobs/{job['id']}/artifacts").files
    assert files[f"{job['id']}/1-looker/output.txt"].splitlines()[-1:] == ["yes"]
    assert "\n/" not in files[f"{job['id']}/1-looker/output.txt"]


def test_a_registration_with_a_fault_stops_the_start(tmp_path):
    (tmp_path / "a.yml").write_text(definition("a", "").replace("[sh,", "[no-such-program,"))
    for registration, fault in [
        (f"ProgramVerifier={tmp_path}/a.yml", "not on the PATH"),
        (f"Oracle={tmp_path}/a.yml", "no type of actor called `Oracle`"),
        ("a.yml", "expected a type and a file"),
    ]:
        ended = cavil("serve", "--port", 0, "--actor", registration)
        assert ended.returncode == 2 and fault in ended.stderr
