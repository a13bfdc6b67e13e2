"""The commands of the other two languages: fp and derive on FP, and depend."""

from case import ROOT, Case, Job, Sizes, each, lines, scattered, square
from specs import FEW, MANY, SOME

CORAL = (ROOT / "library" / "coral.fp").read_text(encoding="utf-8")
LONG: Sizes = (2, 50_000, 500_000)
SEQUENTIAL = ("--tree", "1")


def fp(function: str, argument: str, *options: str, definitions: str = CORAL) -> Job:
    files = {"a.fp": lines(definitions, f"def main = {function} endef"), "in.txt": argument}
    return Job(["fp", "a.fp", "main", "@in.txt", "--threads", "1", *options], files)


def derive(function: str) -> Job:
    return Job(["derive", "a.fp", function], {"a.fp": CORAL})


def vector(count: int) -> str:
    return f"<{', '.join(scattered(count))}>"


def product(rows: int, *options: str) -> Job:
    matrix = f"<{', '.join([vector(rows)] * rows)}>"
    return fp("mm", f"<{matrix}, {matrix}>", *options)


def products(name: str, *options: str) -> Case:
    return Case(name, "rows of a matrix", (2, 60, 130), lambda n: product(n, *options), lambda n: n**3)


def doubled(count: int) -> str:
    return each("[id, id]", count, ":")


def depend(*parts: str) -> Job:
    return Job(["depend", "a.loop"], {"a.loop": lines("symbol s >= 1", *parts)})


def nest(depth: int, body: str) -> Job:
    return depend(*(f"{' ' * i}for i{i} = 0 to s" for i in range(depth)), " " * depth + body)


CASES = [
    products("fp sequential", *SEQUENTIAL),
    products("fp"),
    products("fp leaves", "--policy", "leaves"),
    products("fp all", "--policy", "all"),
    Case("fp", "processors", (3, 255, 4095), lambda n: product(40, "--tree", str(n))),
    Case("fp", "items of a sum", LONG, lambda n: fp("(in +):(aa sub1)", vector(n))),
    Case("fp sequential", "items of a sum", LONG, lambda n: fp("(in +):(aa sub1)", vector(n), *SEQUENTIAL)),
    Case("fp", "turns of a `while`", LONG, lambda n: fp("final:iota", str(n))),
    Case(
        "fp",
        "depth of a recursion",
        (2, 5000, 50_000),
        lambda n: fp("r", vector(n), definitions="def r = (null -> id; apndr:[r:tl, 1]) endef"),
    ),
    Case("fp", "nesting of an object", LONG, lambda n: fp("[id, eq:[id, id]]", "<" * n + "1" + ">" * n)),
    Case("fp", "doublings under `eq`", FEW, lambda n: fp(f"eq:[{doubled(n)}, {doubled(n)}]", "1")),
    Case("fp", "digits", (2, 10**5, 10**6), lambda n: fp("*:[id, id]", "7" * n)),
    Case("fp", "definitions", MANY, lambda n: fp("f1", "1", definitions=each("def f{i} = +:[id, '{i}'] endef", n))),
    Case(
        "fp",
        "a chain of calls",
        MANY,
        lambda n: fp(
            "f0", "1", definitions=lines(each("def f{h} = f{i}:+:[id, '1'] endef", n), f"def f{n} = id endef")
        ),
    ),
    Case("fp", "a composition", (2, 500, 5000), lambda n: fp(each("(aa [id])", n, ":"), "<1, 2>")),
    Case("fp", "a construction", (2, 500, 5000), lambda n: fp(f"[{each('sub1', n, ', ')}]", "1")),
    Case("fp", "a chain of conditions", (2, 90, 900), lambda n: fp(f"({each('null -> {i}', n, '; ')}; id)", "1")),
    Case("derive fp", "a composition that stays", (2, 500, 5000), lambda n: derive(each("f{i}", n, ":"))),
    Case("derive fp", "a composition that fuses", SOME, lambda n: derive(each("(aa f{i})", n, ":")), square),
    Case("derive fp", "a construction", FEW, lambda n: derive(f"(aa f):[{each('id:g{i}', n, ', ')}]"), square),
    Case("depend", "loops", SOME, lambda n: depend(each("for i = 0 to s\n  a[2*i] = a[2*i + 1] + {i}", n))),
    Case(
        "depend", "loops that are not parallel", FEW, lambda n: depend(each("for i = 0 to s\n  a[i] = a[i + {i}]", n))
    ),
    Case(
        "depend",
        "statements on their own arrays",
        MANY,
        lambda n: depend("for i = 0 to s", each("  a{i}[i] = a{i}[i] + 1", n)),
    ),
    Case(
        "depend",
        "statements on one array",
        FEW,
        lambda n: depend("for i = 0 to s", each("  a[1000*i + {i}] = a[1000*i + {h}]", n)),
        square,
    ),
    Case("depend", "depth of a nest", (2, 6, 60), lambda n: nest(n, f"a[{each('i{h}', n, ', ')}] += 1"), square),
    Case(
        "depend",
        "depth of a nest that is not parallel",
        (2, 6, 60),
        lambda n: nest(n, f"a[{each('i{h}', n, ' + ')}] += 1"),
        square,
    ),
]
