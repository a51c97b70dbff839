"""The `cavil` crate's items, the command's flags and the words of `.cav`. See README.md."""

import html
import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", HERE.parents[1] / "target")) / "debug"
# These follow from the fields, and nobody means to promise them.
ACCIDENTS = {"Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"}


def plain(markup):
    markup = re.sub(r"<summary.*?</summary>", "", markup, flags=re.S)
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div"))).split())
    text = re.sub(r"/\* (private fields|some variants omitted) \*/", "..", text).replace(" ⓘ", "")
    return re.sub(r",? \)", ")", text.replace("( ", "("))


def declaration(page):
    """The head of an item, and then each of its fields, variants or required methods."""
    markup = re.search(r'<pre class="rust item-decl">(.*?)</pre>', page, re.S)[1]
    markup = re.sub(r"<details.*?</summary>", "\n" * ("\n<details" not in markup), markup)
    markup = re.sub(r"\n *// (Required|Provided) \w+|\}</code>$", "", markup)
    head, *members = re.split(
        r"(?<=[{,;}])\n+(?:<span class=\"item-spacer\"></span>)? {4,5}(?=[^ })])", markup
    )
    yield plain(head).removesuffix(" {")
    yield from filter(None, (plain(it).rstrip(",") for it in members))


def implementations(name, page):
    """The item's own methods and constants, and the traits that it has."""
    own = page.split('id="blanket-implementations"')[0].split('id="implementors"')[0]
    inherent = re.search(r'id="implementations-list">(.*?)(<h2|\Z)', own, re.S)
    yield from sorted(
        map(plain, re.findall(r"<h4 .*?</h4>", inherent[1] if inherent else "", re.S))
    )
    heads = map(plain, re.findall(r'<h3 class="code-header">impl.*?</h3>', own, re.S))
    traits = {it for it in heads if " for " in it and "!" not in it}
    own_traits = (it for it in traits if re.search(rf" for &?{name}\b", it))
    yield from sorted(it for it in own_traits if not ACCIDENTS & set(it.split()))


def rust():
    """What rustdoc shows of a crate that has all of `cavil`, wherever that is defined."""
    library = max(BUILT.glob("deps/libcavil-*.rlib"), key=lambda it: it.stat().st_mtime)
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--edition=2024", "--crate-name=all", f"--extern=cavil={library}"]
        command = ["rustdoc", "-", *flags, "-L", BUILT / "deps", "--cap-lints=allow", "-o", folder]
        subprocess.run(command, input=b"#[doc(inline)] pub use cavil::*;", check=True)
        root = Path(folder, "all")
        for path in sorted(root.rglob("*.*.html")):
            page = path.read_text()
            name = "::".join([*path.parent.relative_to(root).parts, path.stem.split(".")[1]])
            if "item-decl" in page:
                yield from (
                    f"{name}: {it}"
                    for it in [*declaration(page), *implementations(name.split("::")[-1], page)]
                )


def flags():
    def described(*words):
        return subprocess.check_output([BUILT / "cavil", *words, "-h"], text=True)

    listed = described().split("Commands:\n")[1].split("\n\n")[0]
    for verb in sorted(set(re.findall(r"^  (\S+)", listed, re.M)) - {"help"}):
        found = re.findall(r"^ {2,6}([-<\[]\S*(?: \S+)*?)(?:  |$)", described(verb), re.M)
        yield from (f"{verb} {flag}" for flag in sorted(found))


def language1():
    """The prelude's names, the keywords and spellings, and the precedences."""
    folder = HERE.parents[1] / "encodings/formats/src/cav"
    prelude = (folder / "prelude.cav").read_text()
    heads = re.findall(r"^(?:(?:co)?datatype .*|[a-z]+ (?:\(\S+\)|\S+))", prelude, re.M)
    yield from sorted(it.split(" ", 1)[1] for it in heads)
    for name in "syntax/spellings.rs", "syntax/operators.rs", "infer/builtins.rs":
        rows = re.findall(r'^ *(?:\| |\()?".*', (folder / name).read_text(), re.M)
        words = {word for row in rows for word in re.findall(r'"(.+?)"', row)}
        yield f"{name}: {' '.join(sorted(words))}"
    yield from re.findall(r'".*=> \(.*\)', (folder / "syntax/operators.rs").read_text())


SURFACES = [rust, flags, language1]


def text(surface):
    return "".join(f"{line}\n" for line in surface())


@pytest.mark.parametrize("surface", SURFACES)
def test_the_surface_is_the_one_that_was_promised(surface):
    assert text(surface) == (HERE / f"{surface.__name__}.txt").read_text()


if __name__ == "__main__":
    for surface in SURFACES:
        (HERE / f"{surface.__name__}.txt").write_text(text(surface))
