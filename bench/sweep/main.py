"""Times each command of tiezip on a small, a usual and a large input, and shows how time and memory grow against the job."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import companions
import runs
import specs
from case import Case, Job

CASES = [*specs.CASES, *runs.CASES, *companions.CASES]
MOST_BYTES = 8 << 30
TOO_FAST = 2.5  # caches and logarithms explain a growth of up to this much over the job's


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


# Costs that are closer than this to that of starting the program cannot be told apart.
NOISE = Cost(0.004, 2)


class Failed(Exception):
    """A run that gave no figure, in a few words."""


class Bench(NamedTuple):
    program: str
    rounds: int
    most_seconds: int

    def once(self, job: Job) -> Cost:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name, text in job.files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
            environment = {**os.environ, "TIEZIP_CACHE": str(folder / "cache")}

            def run(arguments: list[str], launcher: list[str]) -> Cost:
                # GNU time gives the peak of the command alone; a child of this process would inherit our own.
                limits = ["prlimit", "--core=0", f"--cpu={self.most_seconds}", f"--data={MOST_BYTES}"]
                command = ["time", "-o", "peak", "-f", "%M", *limits, *launcher, self.program, *arguments]
                start = children_seconds()
                done = subprocess.run(
                    command,
                    cwd=folder,
                    env=environment,
                    input=job.stdin.encode(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    check=False,
                )
                seconds = children_seconds() - start
                if done.returncode > 128 and seconds > 0.9 * self.most_seconds:
                    raise Failed(f"over {self.most_seconds} s")
                if done.returncode != job.exit_code:
                    print(done.stderr[:300].decode(errors="replace"), file=sys.stderr)
                    raise Failed(f"exit {done.returncode}")
                return Cost(seconds, int((folder / "peak").read_text().split()[-1]) / 1024)

            for arguments in job.first:
                run(arguments, [])
            return run(job.arguments, job.launcher)

    def least(self, job: Job) -> Cost | Failed:
        try:
            costs = [self.once(job)]
            # Other work on the machine only adds to a time, and adds least to a long one.
            if costs[0].seconds < 0.2 and not job.first:
                costs += [self.once(job) for _ in range(self.rounds - 1)]
        except Failed as failure:
            return failure
        return least_of(costs)


def least_of(costs: list[Cost]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), min(cost.mebibytes for cost in costs))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def growths(case: Case, start: Cost, usual: Cost, large: Cost) -> list[str]:
    job = case.work(case.sizes[2]) / case.work(case.sizes[1])
    ratios = [max(c - a, noise) / max(b - a, noise) / job for a, b, c, noise in zip(start, usual, large, NOISE)]
    return [f"**{ratio:.1f}**" if ratio > TOO_FAST else f"{ratio:.1f}" for ratio in ratios]


def row(bench: Bench, case: Case, start: Cost) -> list[str]:
    costs = [bench.least(case.job(size)) for size in case.sizes]
    times = [f"{1e3 * cost.seconds:,.0f}" if isinstance(cost, Cost) else f"**{cost}**" for cost in costs]
    _, usual, large = costs
    peak = f"{large.mebibytes:,.0f}" if isinstance(large, Cost) else ""
    growth = growths(case, start, usual, large) if isinstance(usual, Cost) and isinstance(large, Cost) else ["", ""]
    return [f"`{case.command}`", case.grows, " / ".join(f"{size:,}" for size in case.sizes), *times, peak, *growth]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of tiezip")
    parser.add_argument(
        "pattern", nargs="?", default="", help="only the rows whose `command: what grows` has this regex"
    )
    parser.add_argument("--rounds", type=int, default=3, help="a short run counts by the least of so many")
    parser.add_argument("--limit", type=int, default=20, help="the seconds of processor time that a run may take")
    options = parser.parse_intermixed_args()
    bench = Bench(os.path.abspath(options.program), options.rounds, options.limit)
    start = least_of([bench.once(Job(["--version"])) for _ in range(5)])
    print("| command | what grows | sizes | small, ms | usual, ms | large, ms | large, MiB | time | memory |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for case in CASES:
        if re.search(options.pattern, f"{case.command}: {case.grows}"):
            print("|", " | ".join(row(bench, case, start)), "|", flush=True)


if __name__ == "__main__":
    main()
