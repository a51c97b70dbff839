#!/usr/bin/env python3
"""Packs Cavil for CoVeriTeam: an archive, the tool-info module and a ProgramValidator."""

import argparse
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

HERE = Path(__file__).resolve().parent
LICENCES = [HERE.parents[1] / name for name in ("LICENSE-APACHE", "LICENSE-MIT")]
DEFINITION = """\
# Cavil as a ProgramValidator.
format_version: "1.2"
actor_name: cavil-validator
toolinfo_module: {module}
options: ["--validate", "${{witness}}"]
archives:
  - version: "{version}"
    location: {archive}
    spdx_license_identifier: MIT OR Apache-2.0
resourcelimits:
  timelimit: 90 s
  memlimit: 4 GB
"""


def base_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[\s?#]", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not the HTTP or HTTPS address of a folder")
    return text.rstrip("/")


def version_of(binary: Path) -> str:
    command = [str(binary.absolute()), "--version"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    # CoVeriTeam allows only these characters in the name of an archive.
    found = re.match(r"cavil ([A-Za-z0-9._-]+)", printed)
    if not found:
        raise ValueError(f"{binary} does not say that it is Cavil")
    return found[1]


def pack(binary: Path, url: str, folder: Path) -> None:
    version = version_of(binary)
    archive, module = f"cavil-{version}.zip", "cavil.py"
    folder.mkdir(parents=True, exist_ok=True)
    members = [("packed/cavil", binary, 0o755), *((it.name, it, 0o644) for it in LICENCES)]
    with zipfile.ZipFile(folder / archive, "w") as zipped:
        for name, source, mode in members:
            # With no dates, the same files give the same archive.
            entry = zipfile.ZipInfo(f"cavil/{name}")
            entry.external_attr = (0o100000 | mode) << 16
            zipped.writestr(entry, source.read_bytes(), zipfile.ZIP_DEFLATED)
    shutil.copyfile(HERE / "toolinfo" / module, folder / module)
    definition = DEFINITION.format(
        version=version,
        module=json.dumps(f"{url}/{module}"),
        archive=json.dumps(f"{url}/{archive}"),
    )
    (folder / "cavil-validator.yml").write_text(definition)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the built `cavil` program")
    parser.add_argument("url", type=base_url, help="the address at which the folder will be served")
    parser.add_argument("folder", type=Path, help="where to write the three files")
    arguments = parser.parse_args()
    try:
        pack(arguments.binary, arguments.url, arguments.folder)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
