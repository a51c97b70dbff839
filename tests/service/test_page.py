"""The web page, in a real headless Chromium. With $CAVIL_SCREENSHOTS set, pictures go there."""

import os
import shutil
import zipfile
from pathlib import Path

import pytest
from harness import ENDLESS, FALSE, ROOT, wait_for
from playwright.sync_api import expect, sync_playwright

EXAMPLES = {
    "lists.cav": ["counterexample"] * 3 + ["none"],
    "trees.cav": ["counterexample"],
    "groups.cav": ["counterexample"],
    "relations.cav": ["counterexample"],
    "depth.cav": ["none"],
    "squares.smt2": ["counterexample"],
    "barber.p": ["counterexample"],
    "average.c": ["counterexample"],
}
MARKUP = "<img src=x onerror=document.title=1>"
STORED = ROOT / "tests/surface/stored"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens the page for a new user. It must raise no error and ask no other site."""
    contexts, faults = [], []

    def open_page(server, fragment="", storage=None, **settings):
        contexts.append(browser.new_context(**{"viewport": size(1280, 760), **settings}))
        page = contexts[-1].new_page()
        own = (server.url, f"blob:{server.url}")
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
        page.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        if storage:
            page.goto(f"{server.url}/health")
            page.evaluate("text => localStorage.setItem('cavil.workspace', text)", storage)
        page.goto(f"{server.url}/{fragment}")
        expect(page.locator(".tab.active")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, server):
    return visit(server)


def size(width, height):
    return {"width": width, "height": height}


def picture(page, name):
    if folder := os.environ.get("CAVIL_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def check(page, text=None):
    """Presses the button, waits for the end, and gives the marks of the cards."""
    if text is not None:
        page.fill("#text", text)
    page.click("#check")
    expect(page.locator("#check")).to_be_visible()
    return page.locator(".card").evaluate_all("cards => cards.map(it => it.dataset.mark)")


def open_example(page, name):
    page.select_option("#examples", name)
    expect(page.locator(".tab.active")).to_contain_text(name)


def upload(page, files):
    listed = [{"name": name, "mimeType": "", "buffer": it} for name, it in files.items()]
    page.set_input_files("#upload", listed)


def tabs(page):
    return page.locator(".tab > :first-child").all_inner_texts()


def test_every_example_gives_its_outcomes(page):
    listed = page.locator("#examples option").evaluate_all("all => all.map(it => it.value)")
    assert listed[1:] == list(EXAMPLES)
    for name, outcomes in EXAMPLES.items():
        open_example(page, name)
        assert check(page) == outcomes, name
        expect(page.locator(".fault")).to_have_count(0)
        picture(page, name)


@pytest.mark.parametrize(
    ("name", "drawing"), [("trees.cav", "svg"), ("relations.cav", "svg"), ("groups.cav", "table")]
)
def test_counterexamples_are_drawn(page, name, drawing):
    open_example(page, name)
    check(page)
    expect(page.locator(f".card {drawing}").first).to_be_visible()


def test_text_is_coloured_and_lies_under_what_is_typed(page):
    text = "-- a note\ndef f (n : Nat) = 42\n" + "conjecture long: " + "f n + " * 60 + "1 = 0\n\n"
    page.fill("#text", text * 9)
    for kind, word in dict(comment="-- a note", keyword="def", type="Nat", literal="42").items():
        expect(page.locator(f"#painted .{kind}").first).to_have_text(word)
    assert "\n".join(page.locator(".line").all_text_contents()) == text * 9
    typed, painted = (
        page.locator(it).evaluate("it => it.scrollHeight") for it in ("#text", "#painted")
    )
    assert typed == painted


def test_an_error_is_shown_at_its_place_while_typing(page):
    wide = "\N{MATHEMATICAL FRAKTUR SMALL A}"
    page.fill("#text", f"def {wide} = 1\nconjecture c: {wide} + {wide} = (x : Nut)\n")
    expect(page.locator(".faulty")).to_have_text("Nut")
    expect(page.locator(".fault")).to_contain_text("2:28")
    picture(page, "error")
    page.click(".fault")
    page.keyboard.type("Nat")
    expect(page.locator(".fault")).to_have_count(0)
    assert check(page) == ["counterexample"]
    assert check(page, "conjecture c: (") == ["error"]


def test_a_result_leads_to_its_line(page):
    page.fill("#text", "\n" * 200 + FALSE)
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="line 201").click()
    expect(page.locator(".line[data-mark=counterexample]")).to_be_in_viewport()


def test_progress_shows_and_cancel_keeps_what_was_found(page, server):
    page.fill("#text", FALSE + ENDLESS)
    page.click("#check")
    expect(page.locator("#status")).to_contain_text("endless (2 of 2)")
    picture(page, "progress")
    page.click("#cancel")
    expect(page.locator("#status")).to_have_text("Cancelled after 1 counterexample")
    wait_for(lambda: not server.workers())


def test_leaving_the_page_ends_its_job(page, server):
    page.fill("#text", ENDLESS)
    page.click("#check")
    expect(page.locator("#status")).to_contain_text("endless")
    page.goto("about:blank")
    wait_for(lambda: not server.workers())


def test_a_job_goes_on_after_a_restart(visit, start_server, tmp_path):
    server = start_server("--data", tmp_path)
    page = visit(server)
    page.fill("#text", FALSE + ENDLESS)
    page.click("#check")
    expect(page.locator(".card")).to_have_count(1)
    server.kill()
    expect(page.locator("#status")).to_contain_text("come back")
    start_server("--data", tmp_path, "--port", server.port)
    expect(page.locator("#status")).to_contain_text("endless (2 of 2)")
    expect(page.locator(".card")).to_have_count(1)


def test_uploads_import_each_other_in_any_encoding(page):
    main = 'import "parts.cav"\r\nconjecture é: twice n != 6\r\n'
    parts = "-- déjà\ndef twice n = 2 * n"
    upload(page, {"mäin.CAV": main.encode("utf-16"), "parts.cav": parts.encode("latin-1")})
    expect(page.locator(".tab.active")).to_contain_text("mäin.CAV")
    assert check(page) == ["counterexample"]
    with page.expect_download() as download:
        page.click("#download")
    assert "witness.json" in zipfile.ZipFile(download.value.path()).namelist()
    upload(page, {"photo.cav": b"\x89PNG\0\0"})
    expect(page.get_by_role("alert")).to_have_text("photo.cav is not a text file.")


def test_no_text_is_lost(page):
    page.fill("#text", "-- mine")
    page.select_option("#examples", "lists.cav")
    expect(page.get_by_role("alert")).to_contain_text("Your lists.cav is now called lists-2.cav")
    page.reload()
    page.get_by_role("button", name="lists-2.cav", exact=True).click()
    expect(page.locator("#text")).to_have_value("-- mine")
    page.get_by_label("Close lists-2.cav").click()
    page.keyboard.press("Escape")
    assert tabs(page) == ["lists-2.cav", "lists.cav"]
    page.get_by_label("Close lists-2.cav").click()
    page.get_by_role("button", name="Discard").click()
    expect(page.locator(".tab")).to_have_count(1)


def test_each_file_has_its_own_undo(page):
    first = page.input_value("#text")
    page.fill("#text", "")
    page.get_by_label("New file").click()
    page.keyboard.type("  a\nb")
    expect(page.locator("#text")).to_have_value("  a\n  b")
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value("  a\n  ")
    page.get_by_role("button", name="lists.cav", exact=True).click()
    for key, text in [("Control+z", first), ("Control+z", first), ("Control+Shift+z", "")]:
        page.press("#text", key)
        expect(page.locator("#text")).to_have_value(text)


def test_two_tabs_of_a_browser_share_their_files(page):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".tab")).to_have_count(1)
    page.get_by_label("New file").click()
    expect(other.locator(".tab")).to_have_count(2)
    other.fill("#text", FALSE)
    page.get_by_role("button", name="lists.cav", exact=True).click()
    expect(page.locator("#text")).to_have_value(FALSE)
    page.reload()
    expect(page.locator(".tab")).to_have_count(2)


@pytest.mark.parametrize(
    ("example", "method", "verdict"),
    [
        ("depth.cav", "z3", "true"),
        ("squares.smt2", "z3, validated by Cavil", "false"),
        ("depth.cav", "Cavil for a second, then cvc5 (default)", "true"),
    ],
)
def test_actors_and_compositions_can_be_chosen(page, example, method, verdict):
    open_example(page, example)
    page.select_option("#method", label=method)
    assert "error" not in check(page)
    expect(page.locator("pre.card").last).to_contain_text(f"'verdict': '{verdict}'")
    picture(page, f"{method.split()[0]}-{verdict}")


def test_an_uploaded_program_runs_on_the_problem(page):
    upload(page, {"v.cvt": (ROOT / "examples/pipelines/validating.cvt").read_bytes()})
    expect(page.locator(".tab")).to_have_count(2)
    open_example(page, "squares.smt2")
    page.select_option("#method", label="v.cvt")
    check(page)
    expect(page.locator("#results")).to_contain_text("cavil: confirmed")


def test_a_link_carries_the_problem_and_only_that(page, visit, server):
    upload(page, {"a.cav": 'import "b.cav"\nconjecture c: f ≠ 1'.encode(), "b.cav": b"def f = 1"})
    expect(page.locator(".tab")).to_have_count(3)
    page.select_option("#method", "symbolic")
    page.click("#share")
    expect(page.locator("dialog")).to_be_visible()
    picture(page, "share")
    other = visit(server, page.input_value("dialog input").removeprefix(f"{server.url}/"))
    assert tabs(other) == ["a.cav", "b.cav"]
    assert check(other) == ["counterexample"]
    expect(other.locator(".card")).to_contain_text("symbolic")


def test_what_version_1_stored_opens(visit, server):
    fragment = (STORED / "link1.txt").read_text().strip()
    page = visit(server, fragment, storage=(STORED / "workspace1.json").read_text())
    assert tabs(page) == ["kept.cav", "shared.cav"]
    assert page.input_value("#timeout") == "2"
    assert check(page) == ["counterexample"]
    cut = visit(server, fragment[:-9])
    expect(cut.get_by_role("alert")).to_contain_text("damaged")


def test_markup_in_names_stays_text(page):
    name = f"«{MARKUP}»"
    text = f"datatype T = {name} T T | L\nconjecture {name}: «x{MARKUP}» = L"
    upload(page, {f"{MARKUP}.cav": text.encode()})
    expect(page.locator(".tab.active")).to_contain_text(MARKUP)
    assert check(page) == ["counterexample"]
    expect(page.locator(".card svg")).to_contain_text("<img")
    assert check(page, f'import "missing {MARKUP}"') == ["error"]
    expect(page.locator(".fault")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert page.title() == "Cavil"


def test_the_token_is_asked_for(visit, start_server):
    page = visit(start_server(token="sesame"))
    page.get_by_role("button", name="Close", exact=True).click()
    page.fill("#text", FALSE)
    page.click("#check")
    for title, token in [("needs a token", "ünknown"), ("is wrong", "sesame")]:
        expect(page.locator("dialog[open] h2")).to_contain_text(title)
        page.fill("dialog input", token)
        page.keyboard.press("Enter")
    expect(page.locator(".card")).to_have_attribute("data-mark", "counterexample")
    expect(page.locator("#method")).to_contain_text("z3, validated by Cavil")


def test_a_refusal_is_explained(visit, start_server):
    page = visit(start_server("--max-request", "1K"))
    check(page, "-- padding\n" * 200 + FALSE)
    expect(page.get_by_role("alert")).to_contain_text("--max-request")


def test_the_page_fits_a_phone_at_night(visit, server):
    page = visit(server, viewport=size(390, 800), color_scheme="dark")
    check(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    picture(page, "phone")
