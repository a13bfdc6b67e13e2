"""Writes the fuzzers' first inputs, from the library and the tests' specs: seeds.py TIEZIP FOLDER"""

import io
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TIEZIP = sys.argv[1]


def files(suffix: str) -> list[Path]:
    return sorted(path for folder in ("library", "tests") for path in (ROOT / folder).rglob(f"*{suffix}"))


def paragraphs(path: Path) -> list[str]:
    return re.sub(r"(?m)^ *--.*\n", "", path.read_text()).split("\n\n")


def exported(*arguments: str | Path) -> bytes:
    command = [TIEZIP, "export", *arguments, "--format", "json", "-o", "/dev/stdout"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout


def pwl() -> Iterator[bytes]:
    # A short input is quick. It imports its own file for the names that it uses.
    for path in files(".pwl"):
        for paragraph in paragraphs(path):
            yield f'import "{path.relative_to(ROOT)}"\n{paragraph}\n'.encode()
    for case in re.split(r"(?m)^==.*\n", (ROOT / "tests/rewriter/specs/faults.txt").read_text()):
        yield case.encode()


def fp() -> Iterator[bytes]:
    objects = ["5", "<1, -3/4, 2.5e3>", "<<1, 2>, <3, 4>>", '<a, "b c", *t*, <>>', "<<<1, 2>>, <<3>, <4>>>"]
    for path in files(".fp"):
        for paragraph in paragraphs(path):
            yield from (f"{paragraph}\n%\n{each}".encode() for each in objects)


def loop() -> Iterator[bytes]:
    for path in files(".loop"):
        symbols, *nests = paragraphs(path)
        yield from (f"{symbols}\n{nest}\n".encode() for nest in nests)


def data() -> Iterator[bytes]:
    texts = ["4 1 3 7", "[1, 2.5e3, -1/2, 0xff]", "x,y\r\n1,2\r\n3,4\r\n", "# title\n(1+2j)\n3 - 4i\n",
             "true\tfalse\n", '"1";"2"\n\n"3";"4"\n', "[(1, nan), (2, -inf)]",
             "# tiezip: 2 lists of length 2\n1\n2\n\n3\n4\n"]
    yield from (text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-8-sig", "utf-16"))
    types = ["?", "i1", ">u2", "<i8", "f4", ">f8", "c16", np.dtype("u1,f8", align=True), [("a", "i2,c8")]]
    for number, dtype in enumerate(types):
        for shape in ((4,), (2, 2)):
            file = io.BytesIO()
            array = np.arange(4).astype(dtype).reshape(shape, order="F")
            np.lib.format.write_array(file, array, version=(number % 3 + 1, 0))
            yield file.getvalue()


def certificate() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted((ROOT / "tests/cli/certificates").glob("*.json")))
    for claim in ("Qed", "wraps", "floats", "turns", "ends", "both_parts", "small", "one_to_one", "chooses"):
        yield exported("proof", "tests/specs/export.pwl", claim)


def schedule() -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted((ROOT / "tests/cli/schedules").glob("*.json")))
    for function in ("fft", "rev", "survey", "scan (+)", "rooted"):
        element = [] if function == "survey" else ["--type", "mod17"]
        yield exported("schedule", "tests/cli/schedules/functions.pwl", function, "-n", "2", *element)


for target in (pwl, fp, loop, data, certificate, schedule):
    folder = Path(sys.argv[2]) / target.__name__
    folder.mkdir(parents=True, exist_ok=True)
    for place, seed in enumerate(target()):
        (folder / str(place)).write_bytes(seed)
