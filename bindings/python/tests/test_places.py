"""The options `cache` and `remote`."""

import os
import pickle
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from urllib.request import ProxyHandler, build_opener

import cavil
import pytest

SOURCE = "def k = 3\n" + "\n".join(f"conjecture c{it}: n != k + {it}" for it in range(30))


@pytest.fixture(scope="module")
def url():
    own = {name: value for name, value in os.environ.items() if name != "CAVIL_TOKEN"}
    own["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    command = [sys.executable, "-m", "cavil", "serve", "--port", "0"]
    with subprocess.Popen(command, env=own, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


def metric(url, *words):
    lines = build_opener(ProxyHandler({})).open(f"{url}/metrics").read().decode().splitlines()
    chosen = [it for it in lines if it[0] != "#" and all(word in it for word in words)]
    return sum(float(it.split()[-1]) for it in chosen)


def test_an_answer_is_kept_until_its_definition_changes(tmp_path):
    def check(source):
        result = cavil.Theory(source, cache=tmp_path).check("n != k")
        return result.cached, result.model["n"], result.eval("n + k")

    assert check("def k = 3") == (False, 3, 6)
    assert check("def other = 1  def k = 3") == (True, 3, 6)
    assert check("def k = 4") == (False, 4, 8)
    assert [cavil.check("p", cache=str(tmp_path)).cached for _ in range(2)] == [False, True]


def test_processes_share_a_cache(tmp_path):
    theory = cavil.Theory(SOURCE)
    options = {"cache": tmp_path, "cache_size": "1M", "reuse": False}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        first = cavil.check_many(theory, executor=pool, **options).results()
    second = cavil.check_many(theory, **options).results()
    assert [str(it) for it in first] == [str(it) for it in second]
    assert not any(it.cached for it in first) and all(it.cached for it in second)


def test_trouble_with_a_cache(tmp_path):
    (tmp_path / "answers.sqlite").write_text("no database " * 999)
    with pytest.warns(cavil.CavilWarning, match="damaged"):
        assert cavil.check("n != 7", cache=tmp_path).model["n"] == 7
    for options, words in [
        ({"cache": tmp_path / "answers.sqlite"}, "not a folder"),
        ({"cache": True}, "path of a folder"),
        ({"cache": tmp_path, "cache_size": "much"}, "cache_size"),
        ({"cache": tmp_path, "remote": "http://127.0.0.1"}, "not both"),
    ]:
        for check in (cavil.check, cavil.check_many):
            with pytest.raises(cavil.InputError, match=words):
                check("p", **options)


def test_a_remote_result_is_as_a_local_one(url, tmp_path):
    (tmp_path / "k.cav").write_text("def k = 3")
    (tmp_path / "a.cav").write_text('import "k.cav"  conjecture c: length xs != k')
    theory = pickle.loads(pickle.dumps(cavil.load(tmp_path / "a.cav", remote=url, jobs=1)))
    before = metric(url, '"202"')
    for formula in ["c", "k = 3"]:
        assert str(theory.check(formula)) == str(theory.check(formula, remote=None))
    assert theory.check().eval("length xs") == 3
    assert metric(url, '"202"') == before + 3
    with pytest.raises(cavil.InputError) as raised:
        cavil.check("1 +", remote=url)
    assert raised.value.line == 1


def test_a_batch_sends_a_theory_once(url, tmp_path):
    theory = cavil.Theory(SOURCE + "  conjecture bad [eval = 1 + true]: p  conjecture last: p")
    for problems, jobs in [(theory.conjectures[:5], 1), (theory, 1), (theory.conjectures[:30], 0)]:
        before = metric(url, '"202"')
        results = cavil.check_many(problems, remote=url, output=tmp_path / "out").results()
        assert [it.model["n"] for it in results[:30]] == [3 + it for it in range(len(results))][:30]
        assert metric(url, '"202"') == before + jobs
    bad, last = cavil.check_many(theory.conjectures[30:], remote=url).results()
    assert (bad.reason.kind, last.outcome) == ("input", "counterexample")


def test_closing_a_batch_cancels_its_job(url):
    theory = cavil.Theory("conjecture a: p  conjecture b [timeout = 600]: rev (rev xs) = xs")
    before = metric(url, "cancelled")
    batch = cavil.check_many(theory, remote=url)
    assert next(batch).name == "a"
    batch.close()
    deadline = time.monotonic() + 60
    while metric(url, "cancelled") == before:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_dead_server():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(cavil.RemoteError, match="cannot be reached"):
            cavil.check("p", remote=dead)
        results = cavil.check_many(cavil.Theory(SOURCE), remote=dead).results()
    assert [it.reason.kind for it in results] == ["failure"] * 30
