"""The commands that plan a function: run on each engine, and export schedule."""

import specs
from case import PAPER, ROOT, SCANS, Case, Command, Job, Sizes, butterflies, each, elements, lines, scattered

LEVELS: Sizes = (4, 16, 20)
LOW_LEVELS: Sizes = (4, 10, 14)
RECURSION = str(ROOT / "library" / "recursion.pwl")
SORTING = str(ROOT / "library" / "sorting.pwl")
TWO_RANKS = [str(ROOT / "tests" / "support" / "local-mpirun"), "-np", "2"]


def run(spec: str, function: str, engine: str, *rest: str) -> Command:
    # A thread that waits for another spins, which would count as work.
    return ["run", spec, function, "--engine", engine, "--threads", "1", *rest]


def on_random(spec: str, function: str, engine: str, element: str, level: int, *rest: str) -> Job:
    return Job(run(spec, function, engine, "--type", element, "--random", str(level), "-o", "out.npy", *rest))


def compiled(spec: str, function: str, element: str, level: int) -> Job:
    return specs.cached(on_random(spec, function, "native", element, level))


def on_ranks(level: int) -> Job:
    return Job(on_random(PAPER, "fft", "mpi", "c128", level).arguments, launcher=TWO_RANKS)


def on_text(text: str, *rest: str) -> Job:
    return Job(run(PAPER, "rev", "cube", "--input", "in.txt", *rest), {"in.txt": text})


def on_npy(level: int) -> Job:
    make = on_random(PAPER, "rev", "cube", "f64", level).arguments
    return Job(run(PAPER, "rev", "cube", "--input", "out.npy", "-o", "back.npy"), first=[make])


def on_rows(engine: str, rows: int) -> Job:
    text = lines(f"# tiezip: {rows} lists of length 8", *scattered(8 * rows))
    make = run(PAPER, "id", "cube", "--type", "i64", "--input", "in.txt", "-o", "in.npy")
    return Job(run(PAPER, "sms", engine, "--input", "in.npy", "-o", "out.npy"), {"in.txt": text}, [make])


def on_source(engine: str, text: str) -> Job:
    return Job(on_random("a.pwl", "f", engine, "i64", 8).arguments, {"a.pwl": text})


def export_schedule(form: str, level: int, spec: str = PAPER, function: str = "sms") -> Command:
    return ["export", "schedule", spec, function, "-n", str(level), "--type", "i64", "--format", form, "-o", "out.txt"]


def replay(level: int) -> Job:
    command = [
        "run",
        "--schedule",
        "out.txt",
        "--engine",
        "cube",
        "--threads",
        "1",
        "--random",
        str(level),
        "-o",
        "out.npy",
    ]
    return Job(command, first=[export_schedule("json", level)])


def programs(engine: str, sizes: Sizes) -> list[Case]:
    command = f"run {engine}"
    return [
        Case(command, "a composition", sizes, lambda n: on_source(engine, specs.composition(n))),
        Case(command, "a `where`", sizes, lambda n: on_source(engine, specs.bindings(n, "v{h} * v{h} + {i}"))),
        Case(command, "a `where` of lists", sizes, lambda n: on_source(engine, specs.bindings(n, "rev v{h} + v{h}"))),
        Case(command, "a `where` in an HDF", specs.FEW, lambda n: on_source(engine, specs.mixing(n, "q"))),
        Case(
            command,
            "a `where` in another recursion",
            specs.FEW,
            lambda n: on_source(engine, specs.mixing(n, "q + first q")),
        ),
        Case(command, "clauses", sizes, lambda n: on_source(engine, specs.clauses(n))),
        Case(command, "a tuple", sizes, lambda n: on_source(engine, f"f x = ({each('x + {i}', n, ', ')})")),
    ]


def schedules(form: str, sizes: Sizes) -> Case:
    return Case(
        f"export schedule {form}", "level of `sms`", sizes, lambda n: Job(export_schedule(form, n)), butterflies
    )


CASES = [
    Case(
        "run evaluator",
        "level of `sms`",
        LOW_LEVELS,
        lambda n: on_random(PAPER, "sms", "evaluator", "i64", n),
        lambda n: n * butterflies(n),
    ),
    Case(
        "run evaluator",
        "level of `fft`",
        LOW_LEVELS,
        lambda n: on_random(PAPER, "fft", "evaluator", "c128", n),
        butterflies,
    ),
    Case(
        "run evaluator",
        "argument of `fib`",
        (2, 22, 27),
        lambda n: Job(run(RECURSION, "fib", "evaluator", "--values", str(n))),
        lambda n: 1.618**n,
    ),
    Case("run cube", "level of `sms`", LEVELS, lambda n: on_random(PAPER, "sms", "cube", "i64", n), butterflies),
    Case(
        "run cube", "level of `sms` on `int`", LEVELS, lambda n: on_random(PAPER, "sms", "cube", "int", n), butterflies
    ),
    Case("run cube", "level of `fft`", LEVELS, lambda n: on_random(PAPER, "fft", "cube", "c128", n), butterflies),
    Case("run cube", "level of `lf`", LEVELS, lambda n: on_random(SCANS, "lf (+) 0", "cube", "i64", n), elements),
    Case(
        "run cube",
        "level of `batcher`",
        (4, 14, 18),
        lambda n: on_random(SORTING, "batcher", "cube", "i32", n),
        lambda n: n * butterflies(n),
    ),
    Case(
        "run cube --trace",
        "level of `sms`",
        (4, 12, 16),
        lambda n: on_random(PAPER, "sms", "cube", "i64", n, "--trace", "out.csv"),
        butterflies,
    ),
    Case("run auto", "level of `fft`", LEVELS, lambda n: on_random(PAPER, "fft", "auto", "c128", n), butterflies),
    Case("run native", "level of `fft`", LEVELS, lambda n: on_random(PAPER, "fft", "native", "c128", n), butterflies),
    Case("run native cached", "level of `fft`", LEVELS, lambda n: compiled(PAPER, "fft", "c128", n), butterflies),
    Case("run native cached", "level of `scan`", LEVELS, lambda n: compiled(SCANS, "scan (+)", "i64", n), elements),
    Case("run native cached", "level of `rev`", LEVELS, lambda n: compiled(PAPER, "rev", "i64", n), elements),
    Case("run mpi", "level of `fft`", LEVELS, on_ranks, butterflies),
    Case("run --schedule", "level of `sms`", LEVELS, replay, butterflies),
    Case("run", "level of a column of text", LEVELS, lambda n: on_text(lines(*scattered(2**n))), elements),
    Case("run", "level of a row of floats", LEVELS, lambda n: on_text(".5, ".join(scattered(2**n))), elements),
    Case("run", "level of a column of fractions", LEVELS, lambda n: on_text("/7\n".join(scattered(2**n))), elements),
    Case(
        "run --json",
        "level of a column of text",
        LEVELS,
        lambda n: on_text(lines(*scattered(2**n)), "--json"),
        elements,
    ),
    Case("run", "digits", (2, 10**5, 10**6), lambda n: on_text(lines("7" * n, "1"))),
    Case("run", "level of a `.npy`", (4, 18, 22), on_npy, elements),
    Case("run cube", "rows", (2, 10_000, 100_000), lambda n: on_rows("cube", n)),
    Case("run native", "rows", (2, 10_000, 100_000), lambda n: on_rows("native", n)),
    *programs("evaluator", specs.SOME),
    *programs("cube", specs.SOME),
    *programs("native", specs.FEW),
    *(schedules(form, LEVELS) for form in ("json", "cpp", "mpi")),
    schedules("goal", (4, 12, 16)),
    schedules("perfetto", (4, 9, 13)),
    schedules("svg", (2, 6, 10)),
    Case(
        "export schedule json",
        "level of `batcher`",
        LEVELS,
        lambda n: Job(export_schedule("json", n, SORTING, "batcher")),
        butterflies,
    ),
]
