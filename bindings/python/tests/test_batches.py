import json
import multiprocessing
import os
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import cavil
import dask
import pandas
import pytest
from distributed import Client, LocalCluster

NUMBERS = [f"n != {it}" for it in range(12)]


def found(results):
    return [it.model["n"] for it in results]


def test_rows_follow_the_problems_and_a_bad_one_stops_nothing(trees, tmp_path):
    (tmp_path / "two.cav").write_text("conjecture a: p\nconjecture b: true")
    problems = ["n != 3", "rev 1 = 1", trees, tmp_path / "absent.cav", tmp_path / "two.cav", 42]
    frame = pandas.DataFrame(cavil.check_many(problems).rows())
    assert list(frame.outcome) == [
        *["counterexample", "unknown", "counterexample", "proved"],
        *["unknown", "counterexample", "proved", "unknown"],
    ]
    assert (frame.conjecture[0], frame.model[0]) == ("n != 3", "n = 3") and "rev 1" in frame.reason[
        1
    ]
    with pytest.raises(cavil.InputError, match="timeuot"):
        cavil.check_many(NUMBERS, timeuot=1)


def test_results_stream_from_an_endless_source_until_it_is_closed():
    def endless():
        yield "n != 1"
        while True:
            yield "rev (rev xs) = xs"

    batch = cavil.check_many(endless(), timeout=3000)
    assert next(batch).model == {"n": 1}
    batch.close()
    assert len(batch.results()) == 1


@pytest.mark.parametrize("reuse", [True, False])
def test_earlier_counterexamples_are_tried_first(magmas, reuse):
    laws = [
        "op x y = op y x",
        "op a (op a b) = op (op b a) a \\/ op a b = op b a",
        "op u v = op v u",
        "x = (x : M)",
    ]
    lists = ["length xs != 9", "length (rev ys) != 9", "xs = [] \\/ length xs > 12"]
    with ThreadPoolExecutor(1) as one:
        results = cavil.check_many(laws + lists, theory=magmas, executor=one, reuse=reuse).results()
    assert [it.outcome == "counterexample" for it in results[2:]] == [True, False, True, True, True]
    assert [results[at].strategy == "earlier" for at in (0, 2, 5, 6)] == [
        False,
        reuse,
        reuse,
        reuse,
    ]
    assert len(results[6].model["xs"]) == 1


def test_a_batch_resumes_from_its_output(tmp_path):
    output = tmp_path / "results.jsonl"
    first = cavil.check_many(NUMBERS[:5], output=output).results()
    kept = output.read_text()
    output.write_text(kept + kept[:40])
    results = cavil.check_many(NUMBERS, output=output).results()
    assert found(results) == list(range(12)) and results[4].eval("n + 1") == 5
    assert [it.seconds for it in results[:5]] == [it.seconds for it in first]
    lines = output.read_text().splitlines()
    assert output.read_text().startswith(kept) and len(lines) == 12 + 1
    assert json.loads(lines[-1])["outcome"] == "counterexample"
    cavil.check_many(NUMBERS, output=output).results()
    cavil.check_many(NUMBERS[:1], output=output, seed=1).results()
    assert len(output.read_text().splitlines()) == 12 + 1 + 1


def test_an_output_of_format_1_is_still_read(root, tmp_path):
    output = tmp_path / "results.jsonl"
    output.write_bytes(stored := (root / "bindings/python/tests/format1.jsonl").read_bytes())
    [result] = cavil.check_many(["n != 3"], output=output)
    assert (result.model, result.eval("2 * n"), output.read_bytes()) == ({"n": 3}, 6, stored)


def test_another_file_is_not_written_to(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("my notes\n")
    with pytest.raises(cavil.InputError, match="line 1"):
        cavil.check_many(NUMBERS, output=notes)
    assert notes.read_text() == "my notes\n"


def test_progress_is_shown_if_asked(capsys):
    cavil.check_many(["p", "rev (rev xs) = xs"], timeout=1.2, progress=True).results()
    assert "of 2 checked" in capsys.readouterr().err


def test_a_pool_of_processes(trees):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        *results, tree = cavil.check_many(
            [*NUMBERS, "symmetric"], theory=trees, executor=pool
        ).results()
    assert found(results) == list(range(12)) and tree.eval("mirror t") != tree.model["t"]


def test_a_dask_cluster_loses_a_worker_and_every_result_comes_once(tmp_path):
    class Slow(cavil.Strategy):
        def search(self, problem):
            (tmp_path / str(os.getpid())).touch()
            time.sleep(0.1)
            yield {"n": int(problem.formula.split()[-1])}

    problems, arrived = [f"n != {it}" for it in range(40)], []
    # The others would wait this long for the lost worker.
    dask.config.set({"distributed.comm.timeouts.connect": "5s"})
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=str(tmp_path / "dask"),
    )
    with cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        killed_at = None
        for result in cavil.check_many(problems, executor=client, strategy=Slow()):
            arrived.append(result)
            if killed_at is None and len(arrived) >= 5 and (tmp_path / str(victim)).exists():
                os.kill(victim, signal.SIGKILL)
                killed_at = len(arrived)
    assert killed_at < len(problems) and sorted(found(arrived)) == list(range(40))


def test_resuming_tells_apart_files_that_import_different_ones(tmp_path, monkeypatch):
    for value, outcome in [(1, "proved"), (2, "counterexample")]:
        (folder := tmp_path / str(value)).mkdir()
        (folder / "lib.cav").write_text(f"def k = {value}")
        (folder / "m.cav").write_text('import "lib.cav" conjecture k = 1')
        monkeypatch.chdir(folder)
        [result] = cavil.check_many(cavil.load("m.cav"), output=tmp_path / "out.jsonl")
        assert result.outcome == outcome


def test_reuse_loses_no_counterexamples_that_were_asked_for():
    theory = cavil.Theory("conjecture a: n != 3  conjecture b [counterexamples = 3]: n < 2")
    with ThreadPoolExecutor(1) as one:
        assert [len(it.models) for it in cavil.check_many(theory, executor=one).results()] == [1, 3]


def test_an_interrupted_batch_does_not_pass_for_a_whole_one():
    def interrupted():
        yield "p"
        raise KeyboardInterrupt

    batch = cavil.check_many(interrupted())
    with pytest.raises(KeyboardInterrupt):
        batch.results()
    with pytest.raises(cavil.Error, match="interrupted"):
        batch.results()


def test_resuming_notices_a_changed_import(tmp_path):
    (tmp_path / "main.cav").write_text('import "outer.cav" conjecture k = 1')
    (tmp_path / "outer.cav").write_text('import "inner.cav"')
    output, outcomes = tmp_path / "out.jsonl", []
    for value in [1, 2, 1]:
        (tmp_path / "inner.cav").write_text(f"def k = {value}")
        outcomes += [it.outcome for it in cavil.check_many(tmp_path / "main.cav", output=output)]
    assert outcomes == ["proved", "counterexample", "proved"]
    assert len(output.read_text().splitlines()) == 2


def test_the_keys_of_a_mapping_name_the_results(trees):
    problems = {"three": "n != 3", 7: "true", "bad": "rev 1 = 1", "trees": trees}
    rows = cavil.check_many(problems).rows()
    assert [(it["conjecture"], it["outcome"]) for it in rows] == [
        *[("three", "counterexample"), ("7", "proved"), ("bad", "unknown")],
        *[("trees: symmetric", "counterexample"), ("trees: decided", "proved")],
    ]


@pytest.mark.parametrize(
    "options",
    [{"strategy": ["auto", "nonsense"]}, {"strategy": "nonsense"}, {"solver": "nonsense"}],
)
def test_a_plug_in_that_does_not_exist_is_refused_at_once(options):
    with pytest.raises(cavil.InputError, match="called `nonsense`"):
        cavil.check("p", **options)
    with pytest.raises(cavil.InputError, match="called `nonsense`"):
        cavil.check_many(["p"], **options)
