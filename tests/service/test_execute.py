"""`/execute`, with curl, as CoVeriTeam's users call it."""

import json
import subprocess

import pytest
from harness import FALSE, unzip

PROGRAM = """
verifier = ActorFactory.create(ProgramVerifier, verifier_path, verifier_version);
program = ArtifactFactory.create(Program, program_path);
spec = ArtifactFactory.create(BehaviorSpecification, specification_path);
given = {'program': program, 'spec': spec};
result = execute(verifier, given);
print(result);
"""
INPUTS = {
    "verifier_path": "../actors/z3.yml",
    "verifier_version": "default",
    "program_path": "data/a b.smt2",
    "specification_path": "data/reach.prp",
}
FILES = {
    "verifier.cvt": PROGRAM,
    "../actors/z3.yml": "imports: [!include base.yml]\nactor_name: z3\ntoolinfo_module: z3.py",
    "../actors/base.yml": 'format_version: "1.2"',
    "data/a b.smt2": "(declare-const x Int) (assert (< x x)) (check-sat)",
    "data/reach.prp": "CHECK( init(main()), LTL(G ! call(reach_error())) )",
}


@pytest.fixture
def execute(server, tmp_path):
    def post(files=FILES, **args):
        usual = {"cvt_program": "verifier.cvt", "working_directory": "coveriteam/examples"}
        fields = ["--form", "args=" + json.dumps({**usual, "coveriteam_inputs": INPUTS, **args})]
        for number, (name, text) in enumerate(files.items()):
            (tmp_path / str(number)).write_text(text)
            fields += ["--form", f"{name}=@{number}"]
        command = ["curl", "-s", "--noproxy", "*", "-o", "answer", "-w", "%{http_code}", *fields]
        status = subprocess.check_output([*command, f"{server.url}/execute"], cwd=tmp_path)
        body = (tmp_path / "answer").read_bytes()
        return unzip(body) if status == b"200" else (int(status), json.loads(body)["message"])

    return post


@pytest.mark.parametrize("here", ["coveriteam/examples", "examples", "../examples"])
def test_the_answer_is_a_log_and_one_folder(execute, here):
    files = execute(working_directory=here, filenames=list(FILES))
    (folder,) = {name.split("/")[0] for name in files} - {"LOG"}
    assert files["LOG"].startswith("{'verdict': 'true'")
    assert "unsat" in files[f"{folder}/1-z3/output.txt"]


def test_a_printed_path_is_where_the_client_unpacks_it(execute):
    files = {**FILES, "../actors/z3.yml": "actor_name: cavil", "a.cav": FALSE}
    answer = execute(files, coveriteam_inputs={**INPUTS, "program_path": ["a.cav"]})
    witness = answer["LOG"].split("'witness': 'cvt-output/")[1].split("'")[0]
    assert json.loads(answer[witness])["claims"][0]["outcome"] == "counterexample"


def test_a_program_that_runs_nothing_has_only_a_log(execute):
    assert execute({"verifier.cvt": 'print("hello");'}, coveriteam_inputs={}) == {"LOG": "hello\n"}


def test_refusals_are_400_with_a_message(execute, server):
    def assert_refused(words, *files, **args):
        status, message = execute(*files, **args)
        assert status == 400 and words in message

    assert_refused("outside the job's folder", working_directory=".")
    assert_refused("outside the job's folder", {**FILES, "../../../up": ""})
    assert_refused("outside the job's folder", {**FILES, "/absolute": ""})
    assert_refused("`cvt_program`", cvt_program=1)
    assert_refused("cannot read `other.cvt`", cvt_program="other.cvt")
    assert_refused("verifier.cvt:1:", {"verifier.cvt": "print(;"})
    assert_refused("`cpachecker`", {**FILES, "../actors/z3.yml": "actor_name: cpachecker"})

    form = {"Content-Type": "multipart/form-data; boundary=x"}
    part = '--x\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n--x--\r\n'
    server.post("/execute", {}).refuses(400, "multipart/form-data")
    server.post("/execute", "--x\r\nnonsense", headers=form).refuses(400, "malformed")
    server.post("/execute", part.format("a", ""), headers=form).refuses(400, "no field `args`")
    server.post("/execute", part.format("args", "{"), headers=form).refuses(400, "`args`", "JSON")
