import doctest

import cavil
import pytest
from cavil import actors, c, lts, relational


@pytest.mark.parametrize("module", [cavil, actors, c, lts, relational], ids=lambda it: it.__name__)
def test_the_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/python-pipelines.md",
        "docs/coverage.md",
        "docs/lts.md",
        "docs/c.md",
    ],
)
def test_the_manual_runs(page, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (root / page).read_text().replace("\n```", "\n\n```")
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted and not failed
