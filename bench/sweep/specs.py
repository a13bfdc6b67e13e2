"""The commands that read a spec and reason about it: verify, eval, explain, derive, export proof and check."""

from case import PAPER, Case, Job, Sizes, butterflies, each, elements, linear, lines, scattered, square

REV = "rev [x] = [x]\nrev (p | q) = rev q | rev p"
VARIANT = lines(
    "r{i} [x] = [x]",
    "r{i} (p | q) = r{i} q | r{i} p",
    "theorem twice{i} p : r{i} (r{i} p) = p",
)
FEW: Sizes = (2, 20, 200)
SOME: Sizes = (2, 100, 1000)
MANY: Sizes = (2, 1000, 10_000)


def on_spec(command: str, text: str, *rest: str, exit_code: int = 0) -> Job:
    return Job([command, "a.pwl", *rest], {"a.pwl": text}, exit_code=exit_code)


def verify(*parts: str, exit_code: int = 0) -> Job:
    return on_spec("verify", lines(*parts), exit_code=exit_code)


def cached(job: Job) -> Job:
    return Job(job.arguments, job.files, [job.arguments])


def literal(count: int) -> str:
    return f"[{', '.join(scattered(count))}]"


def definitions(count: int) -> str:
    return lines(each("f{i} x = x + {i}", count))


def call_chain(count: int) -> str:
    return lines(REV, "f0 p = rev p", each("f{i} p = rev (f{h} p)", count), f"f p = f{count} p")


def composition(count: int) -> str:
    return lines(REV, f"f = {each('rev', count, ' . ')}")


def bindings(count: int, value: str) -> str:
    return lines(REV, f"f v0 = v{count}", "  where", each(f"    v{{i}} = {value}", count))


def sharing(count: int) -> str:
    """A theorem `t` about a function whose body, written out, has 2^count parts."""
    return lines(bindings(count, "v{h} + v{h}"), "theorem t x : f (x + x) = f x + f x")


def mixing(count: int, other: str) -> str:
    """A recursion `f` that works on its halves with so many bindings. It is an HDF if `other` is `q`."""
    rounds = each("    v{i} = v{h} * v{h} + {i}", count)
    return lines(REV, "f [x] = [x]", f"f (v0 | q) = f v{count} | f ({other})", "  where", rounds)


def clauses(count: int) -> str:
    return lines(each("f {i} = {h}", count), "f _ = 0")


def wide_tuple(count: int) -> str:
    return lines(
        f"f ({each('x{i}', count, ', ')}) = ({each('x{i} + 1', count, ', ')})", f"t = ({each('{i}', count, ', ')})"
    )


def folder(count: int) -> Job:
    return Job(["verify", "specs"], {f"specs/{i}.pwl": VARIANT.format(i=i) for i in range(count)})


def importers(count: int) -> Job:
    text = lines(f'import "{PAPER}"', "theorem t{i} p : rev (rev (p + {i})) = p + {i}")
    return Job(["verify", "specs"], {f"specs/{i}.pwl": text.replace("{i}", str(i)) for i in range(count)})


def import_chain(count: int) -> dict[str, str]:
    return {"specs/0.pwl": VARIANT.format(i=0)} | {
        f"specs/{i}.pwl": lines(f'import "{i - 1}.pwl"', VARIANT.format(i=i)) for i in range(1, count + 1)
    }


def import_diamonds(count: int) -> Job:
    files = {f"{side}0.pwl": "" for side in "ab"}
    for i in range(1, count + 1):
        for side in "ab":
            files[f"{side}{i}.pwl"] = lines(
                f'import "a{i - 1}.pwl"', f'import "b{i - 1}.pwl"', VARIANT.format(i=f"{side}{i}")
            )
    return Job(["verify", f"a{count}.pwl"], files)


def import_fan(count: int) -> Job:
    files = {f"{i}.pwl": f"f{i} x = x + {i}\n" for i in range(1, count + 1)}
    files["a.pwl"] = lines(each('import "{i}.pwl"', count), each("example f{i} 0 = {i}", count))
    return Job(["verify", "a.pwl"], files)


def long_proof(count: int) -> str:
    """A theorem `t` whose calculation has so many steps."""
    steps = each("  = g p + {i} - {i}  by algebra, g\n  = rev p + 1 + {i} - {i}  by g", count // 2)
    return lines(
        REV, "g p = rev p + 1", "theorem t p : g p = 1 + rev p", "proof", "    g p", steps, "  = 1 + rev p  by algebra"
    )


def lemmas(count: int) -> str:
    claims = each("  have h{i} r : rev (rev (r + {i})) = r + {i}", count)
    return lines(
        REV, "theorem twice p : rev (rev p) = p", "theorem t p : rev (rev (p + 1)) = p + 1", "proof", claims, "  auto"
    )


def cancelling(count: int) -> str:
    return lines(composition(count), "theorem twice p : rev (rev p) = p", "theorem t : f = id")


def export_proof(form: str, text: str) -> Job:
    return Job(["export", "proof", "a.pwl", "t", "--format", form, "-o", "out"], {"a.pwl": text})


def check(text: str) -> Job:
    export = export_proof("json", text)
    return Job(["check", "out"], export.files, [export.arguments])


def evaluate(text: str, expression: str) -> Job:
    return on_spec("eval", text, expression)


def exports(form: str) -> list[Case]:
    return [
        Case(f"export proof {form}", "steps of a proof", SOME, lambda n: export_proof(form, long_proof(n))),
        Case(f"export proof {form}", "a composition", FEW, lambda n: export_proof(form, cancelling(n)), square),
        Case(f"export proof {form}", "a `where` that shares", FEW, lambda n: export_proof(form, sharing(n))),
    ]


def analyses(command: str) -> list[Case]:
    """A calculation prints its whole term at each step, so its job is the square of the term's size."""
    work = square if command == "derive" else linear
    return [
        Case(command, "definitions", MANY, lambda n: on_spec(command, definitions(n) + composition(2), "f")),
        Case(command, "a composition", SOME, lambda n: on_spec(command, composition(n), "f"), work),
        Case(command, "a chain of calls", SOME, lambda n: on_spec(command, call_chain(n), "f"), work),
        Case(command, "a `where`", SOME, lambda n: on_spec(command, bindings(n, "rev v{h} + {i}"), "f"), work),
        Case(
            command,
            "a `where` that shares",
            SOME,
            lambda n: on_spec(command, bindings(n, "rev v{h} + v{h}"), "f"),
            work,
        ),
        Case(
            command,
            "a `where` in another recursion",
            FEW,
            lambda n: on_spec(command, mixing(n, "q + first q"), "f"),
            work,
        ),
    ]


def to_level(level: int) -> Job:
    return Job(["verify", PAPER, "--max-n", str(level)])


CASES = [
    Case("verify", "theorems", SOME, lambda n: verify(each(VARIANT, n))),
    Case("verify cached", "theorems", SOME, lambda n: cached(verify(each(VARIANT, n)))),
    Case(
        "verify",
        "theorems on one function",
        SOME,
        lambda n: verify(REV, each("theorem t{i} p : rev (p + {i}) = rev p + {i}", n)),
    ),
    Case(
        "verify",
        "false theorems",
        FEW,
        lambda n: verify(REV, each("theorem t{i} p : rev p + {i} = p + {i}", n), exit_code=1),
    ),
    Case("verify", "examples", MANY, lambda n: verify(REV, each("example rev [{i}, 0] = [0, {i}]", n))),
    Case("verify cached", "examples", MANY, lambda n: cached(verify(REV, each("example rev [{i}, 0] = [0, {i}]", n)))),
    Case(
        "verify --json",
        "examples",
        MANY,
        lambda n: on_spec("verify", each("example {i} + 1 = 1 + {i}", n), "--json", "--junit", "out"),
    ),
    Case("verify", "wrong examples", MANY, lambda n: verify(each("example {i} = {h}", n), exit_code=1)),
    Case("verify", "definitions", MANY, lambda n: verify(definitions(n))),
    Case(
        "verify",
        "mutual recursions",
        (2, 4, 40),
        lambda n: verify(each("f{h} [x] = [x]\nf{h} (p | q) = f{i} q | f{i} p", n), f"f{n} p = f0 p"),
        square,
    ),
    Case("verify", "a chain of calls", SOME, lambda n: verify(call_chain(n), "example f [1, 2] = [2, 1]")),
    Case(
        "verify",
        "a chain of other names for one family",
        FEW,
        lambda n: verify(REV, "f0 = rev", each("f{i} = f{h}", n)),
    ),
    Case("verify", "level of `--max-n`", (1, 4, 8), to_level, butterflies),
    Case("verify", "files", SOME, folder),
    Case("verify cached", "files", SOME, lambda n: cached(folder(n))),
    Case("verify", "files that import one", FEW, importers),
    Case("verify", "a chain of imports", (2, 19, 190), lambda n: Job(["verify", f"specs/{n}.pwl"], import_chain(n))),
    Case("verify", "a folder that is such a chain", (2, 19, 190), lambda n: Job(["verify", "specs"], import_chain(n))),
    Case("verify", "diamonds of imports", (2, 19, 190), import_diamonds),
    Case("verify", "imports of one file", SOME, import_fan),
    Case("verify", "a composition", SOME, lambda n: verify(cancelling(n))),
    Case("verify", "steps of a proof", SOME, lambda n: verify(long_proof(n))),
    Case("verify", "claims within a proof", FEW, lambda n: verify(lemmas(n))),
    Case("verify", "a `where`", SOME, lambda n: verify(bindings(n, "v{h} + 1"), f"theorem t x : f x = x + {n}")),
    Case("verify", "a `where` that shares", FEW, lambda n: verify(sharing(n))),
    Case("verify", "a `where` in an HDF", FEW, lambda n: on_spec("verify", mixing(n, "q"), "--accept", "checked")),
    Case(
        "verify",
        "hypotheses",
        FEW,
        lambda n: verify(f"theorem t x0 {each('x{i}', n, ' ')} : {each('x{h} <= x{i}', n, ', ')} => x0 <= x{n}"),
    ),
    Case(
        "verify",
        "level of a list literal",
        (2, 12, 16),
        lambda n: verify(REV, f"example rev (rev {literal(2**n)}) = {literal(2**n)}"),
        elements,
    ),
    Case("verify", "clauses", SOME, lambda n: verify(clauses(n), "theorem t x : f x >= 0")),
    Case("verify", "a tuple", FEW, lambda n: verify(wide_tuple(n), "theorem u x y : f x = f y => x = y")),
    Case("verify", "syntax errors", MANY, lambda n: verify(each("f{i} x = x + * {i}", n), exit_code=2)),
    Case("verify", "unknown names", MANY, lambda n: verify(each("f{i} x = g{i} x", n), exit_code=2)),
    Case("verify", "type errors", MANY, lambda n: verify(each("f{i} x = (x, x) + {i}", n), exit_code=2)),
    Case("eval", "definitions", (2, 10_000, 100_000), lambda n: evaluate(definitions(n), "f1 1")),
    Case("eval", "a composition", SOME, lambda n: evaluate(composition(n), "f [1, 2]")),
    Case("eval", "a `where`", MANY, lambda n: evaluate(bindings(n, "v{h} + {i}"), "f 1")),
    Case("eval", "a `where` that shares", SOME, lambda n: evaluate(bindings(n, "rev v{h} + v{h}"), "f [1, 2]")),
    Case("eval", "clauses", MANY, lambda n: evaluate(clauses(n), f"f {n}")),
    Case(
        "eval",
        "parameters",
        (2, 50, 500),
        lambda n: evaluate(f"f {each('x{i}', n, ' ')} = x1", f"f {each('{i}', n, ' ')}"),
    ),
    Case("eval", "a tuple", (2, 50, 500), lambda n: evaluate(wide_tuple(n), "f t")),
    Case("eval", "a sum", SOME, lambda n: evaluate(f"f x = {each('{i} * x', n, ' + ')}", "f 1")),
    Case(
        "eval",
        "level of a list literal",
        (2, 12, 16),
        lambda n: evaluate(lines(REV, f"p = {literal(2**n)}"), "rev p"),
        elements,
    ),
    Case("eval", "a line's length", (2, 10**6, 10**7), lambda n: evaluate(f"f x = x -- {'é' * n}", "f 1")),
    Case("eval", "digits", (2, 10**5, 10**6), lambda n: evaluate(f"k = {'7' * n}", "k * k + 1")),
    Case(
        "eval",
        "digits of a fraction",
        (2, 10**4, 10**5),
        lambda n: evaluate("", f"(2 / 3) ^ {2 * n} + (5 / 7) ^ {n}"),
    ),
    *analyses("explain"),
    Case("explain", "a `where` in an HDF", FEW, lambda n: on_spec("explain", mixing(n, "q"), "f")),
    *analyses("derive"),
    Case(
        "derive",
        "level of a list",
        (2, 6, 10),
        lambda n: on_spec("derive", REV, f"rev {literal(2**n)}"),
        lambda n: 4.0**n,
    ),
    Case("derive", "steps of a proof", SOME, lambda n: on_spec("derive", long_proof(n), "t")),
    *(case for form in ("json", "smt2", "coq", "latex", "markdown") for case in exports(form)),
    Case("check", "steps of a proof", SOME, lambda n: check(long_proof(n))),
    Case("check", "a `where` that shares", FEW, lambda n: check(sharing(n))),
    Case("repl", "expressions", SOME, lambda n: Job(["repl", PAPER], stdin=lines(each("sms [{i}, 1]", n)))),
    Case("repl", "definitions", SOME, lambda n: Job(["repl"], stdin=lines(each("f{i} x = x + {i}\nf{i} 1", n)))),
    Case(
        "repl",
        "proofs",
        FEW,
        lambda n: Job(["repl", PAPER], stdin=lines(each(":prove rev (p + {i}) = rev p + {i}", n))),
    ),
    Case("check", "a composition", FEW, lambda n: check(cancelling(n)), square),
]
