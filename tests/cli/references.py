"""Holds tiezip's .npy files to NumPy, and its transforms to NumPy and SymPy.

usage: references.py files|transforms TIEZIP SPEC FOLDER
"""
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

TASK, TIEZIP, SPEC, FOLDER = sys.argv[1:]
RANDOM = np.random.default_rng(1)


def run(function: str, array: np.ndarray, *options: str, version: int = 1) -> np.ndarray:
    given, result = Path(FOLDER, "in.npy"), Path(FOLDER, "out.npy")
    with given.open("wb") as file:
        np.lib.format.write_array(file, array, (version, 0))
    subprocess.run([TIEZIP, "run", SPEC, function, "--input", given, "-o", result, *options], check=True)
    return np.load(result)


def files() -> None:
    atoms = [np.dtype(code) for code in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()]
    records = [np.dtype("u1,f8", align=True), np.dtype([(("a title", "a"), "i4"), ("b", "f4")])]
    versions = itertools.cycle((1, 2, 3))
    for dtype, (byte_order, layout) in itertools.product(atoms + records, ("<C", ">F")):
        numbers = RANDOM.integers(0, 2 if dtype == bool else 100, (3, 4))
        values = numbers + 1j * numbers[::-1] if dtype.kind == "c" else numbers
        array = values.astype(dtype.newbyteorder(byte_order), order=layout)
        result = run("rev", array, "--engine", "evaluator", version=next(versions))
        assert result.tolist() == array[:, ::-1].tolist(), array.dtype
        assert dtype.names or result.dtype == dtype, array.dtype
    rows = np.arange(8).reshape(2, 4)
    parts = run("with_first", rows, "--type", "int")
    assert_array_equal(parts["f0"], rows)
    assert_array_equal(parts["f1"], rows[:, :1])


def transforms() -> None:
    from sympy.discrete.transforms import fwht, intt, ntt

    signal = RANDOM.normal(size=32) + 1j * RANDOM.normal(size=32)
    integers = RANDOM.integers(0, 641, 32)
    for engine in (("--engine", "evaluator"), ("--engine", "cube")):
        assert_allclose(run("fft", signal, *engine), np.fft.fft(signal), atol=1e-12)
        assert_allclose(run("ifft", signal, *engine), np.fft.ifft(signal), atol=1e-12)
        assert run("wht", integers, *engine).tolist() == fwht(integers.tolist())
        for prime, (name, reference) in itertools.product((641, 998244353), (("fft", ntt), ("ifft", intt))):
            result = run(name, integers, "--type", f"mod{prime}", *engine)
            assert result.tolist() == reference(integers.tolist(), prime), (name, prime)


{"files": files, "transforms": transforms}[TASK]()
