"""What the packaging tests share: the finished build, and scratch folders outside the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Optional, Union

SOURCE = Path(os.path.abspath(__file__)).parents[2]
BUILD = Path(os.environ["TIEZIP_BUILD"])
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
CMAKE = CACHE["CMAKE_COMMAND"]
TARGETS = (BUILD / "CMakeFiles/TargetDirectories.txt").read_text()
HAS_GUI = "/tiezip-gui.dir" in TARGETS
HAS_MPI = "/tiezip_mpi.dir" in TARGETS

# The second term of the DFT of 0, 1, ..., 15 is -8 + 8i cot(pi / 16). Then the prefix sums of 4, 1, 3, 7.
KERNEL_OUTPUT = "-8.000000 +40.218716i\n4 5 8 15\n"
LIBRARY_OUTPUT = "undone: proved\n7\n3\n1\n4\n"

Word = Union[str, Path]


class ScratchTest(unittest.TestCase):
    """The tests of one class share a folder, which has a space in its name."""

    scratch: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = Path(tempfile.mkdtemp(prefix="tiezip test ")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.scratch)

    @classmethod
    def call(cls, *command: Word, exits: Optional[int] = 0, **environment: Word) -> str:
        """Gives all that it prints. With `exits` None, it must fail in any way."""
        variables = {**os.environ, "TIEZIP_CACHE": BUILD / "test-cache", **environment}
        done = subprocess.run(command, cwd=cls.scratch, env=variables, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False)
        if done.returncode == 0 if exits is None else done.returncode != exits:
            raise AssertionError(f"{command} exits with {done.returncode}:\n{done.stdout}")
        return done.stdout

    @classmethod
    def configure(cls, project: Path, *options: str, generator: str = "Ninja", exits: Optional[int] = 0) -> str:
        return cls.call(CMAKE, "-S", project, "-B", project / "build", "-G", generator,
                        f"-DCMAKE_CXX_COMPILER={CACHE['CMAKE_CXX_COMPILER']}", *options, exits=exits)

    @classmethod
    def build(cls, project: Path, exits: Optional[int] = 0) -> str:
        return cls.call(CMAKE, "--build", project / "build", "-j", "2", exits=exits)

    def check_program(self, program: Word, prefix: Path, **environment: Word) -> None:
        """The program runs, and takes its imports and its MPI module from `prefix`."""
        spec = self.scratch / "mine.pwl"
        spec.write_text('import "scans.pwl"\n')
        run = (program, "run", spec, "psum", "--values", "4 1 3 7", "--engine")
        self.assertEqual(self.call(*run, "cube", **environment).split(), ["4", "5", "8", "15"])
        depfile = self.scratch / "mine.d"
        self.call(program, "export", "schedule", spec, "psum", "-n", "1", "--format", "json", "-o", "mine.json",
                  "--depfile", depfile, **environment)
        self.assertIn(str(prefix / "share/tiezip/library/scans.pwl"), depfile.read_text().replace("\\ ", " "))
        self.assertEqual((prefix / "lib/tiezip/mpi.so").exists(), HAS_MPI)
        self.assertEqual((prefix / "bin/tiezip-gui").exists(), HAS_GUI)


class InstalledTest(ScratchTest):
    """With tiezip installed in one place, and then moved to `prefix`."""

    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.call(CMAKE, "--install", BUILD, "--prefix", cls.scratch / "first")
        cls.prefix = (cls.scratch / "first").rename(cls.scratch / "moved (here)")
