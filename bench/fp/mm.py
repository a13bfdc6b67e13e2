"""Times `tiezip fp` on the product of two matrices, beside the same triple loop in CPython.

usage: mm.py TIEZIP [SIZE...]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

Matrix = list[list[int]]

LIBRARY = Path(__file__).parents[2] / "library" / "coral.fp"
ROUNDS = 9  # the least of them counts, for other work on the machine only adds to a time
LARGEST_FOR_CPYTHON = 200


class Timing(NamedTuple):
    command: float
    run: float
    kilobytes: float


def triple_loop(a: Matrix, b: Matrix) -> Matrix:
    columns = list(zip(*b))
    product = []
    for row in a:
        entries = []
        for column in columns:
            total = 0
            for x, y in zip(row, column):
                total += x * y
            entries.append(total)
        product.append(entries)
    return product


def fp_text(value: object) -> str:
    return str(value).replace("[", "<").replace("]", ">")


def time_tiezip(program: str, matrices: str, threads: int) -> tuple[Timing, str]:
    # GNU time gives the peak of the command alone; a child of this process would inherit our own.
    command = ["time", "-f", "%M", program, "fp", os.fspath(LIBRARY), "mm", "@" + matrices]
    start = time.perf_counter()
    done = subprocess.run([*command, "--threads", str(threads), "--time"], capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    *_, run, _, kilobytes = done.stderr.split()
    return Timing(seconds, float(run), float(kilobytes)), done.stdout.strip()


def report(program: str, size: int) -> None:
    numbers = random.Random(size)
    a, b = ([[numbers.randint(-99, 99) for _ in range(size)] for _ in range(size)] for _ in range(2))
    timings: dict[int, list[Timing]] = {1: [], 2: []}
    peer: list[float] = []
    answers: set[str] = set()
    with tempfile.NamedTemporaryFile("w") as matrices:
        print(fp_text([a, b]), file=matrices, flush=True)
        for _ in range(ROUNDS):
            for threads, rounds in timings.items():
                timing, answer = time_tiezip(program, matrices.name, threads)
                rounds.append(timing)
                answers.add(answer)
            if size <= LARGEST_FOR_CPYTHON:
                start = time.perf_counter()
                product = triple_loop(a, b)
                peer.append(time.perf_counter() - start)
                answers.add(fp_text(product))
    if len(answers) > 1:
        sys.exit("the answers differ")
    one, two = (Timing(*map(min, zip(*rounds))) for rounds in timings.values())
    cpython = f"{1e3 * min(peer):.0f}" if peer else ""
    print(
        f"| {size} | {cpython} | {1e3 * one.command:.0f} | {1e3 * one.run:.0f} | {one.command / two.command:.2f} "
        f"| {one.run / two.run:.2f} | {two.kilobytes / 1024:.1f} |"
    )


def main() -> None:
    print("| m | CPython, ms | command, ms | run, ms | gain of the command | gain of the run | peak, MiB |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for size in sys.argv[2:] or ["20", "100", "200", "400"]:
        report(sys.argv[1], int(size))


if __name__ == "__main__":
    main()
