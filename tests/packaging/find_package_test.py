"""Other projects, against an installed tree that has been moved."""

import re
import shutil
import unittest
from pathlib import Path

from support import KERNEL_OUTPUT, LIBRARY_OUTPUT, SOURCE, InstalledTest

# Under -ffast-math a compiler would make 1 of (1 + 1e30) - 1e30.
REBUILT = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.22)
project(rebuilt CXX)
add_compile_options(-Wall -Wextra -Werror -ffast-math)
find_package(tiezip REQUIRED COMPONENTS kernels)
tiezip_add_kernel(my-kernel SPEC "my spec.pwl" FUNCTION "moved . (rev')" LEVEL 1 TYPE f64)
add_executable(main main.cpp)
target_link_libraries(main my-kernel)
""",
    "my spec.pwl": 'import "near.pwl"\nimport "permutations.pwl"\nrev\' p = rev p\n',
    "near.pwl": 'import "far away/far.pwl"\n',
    "far away/far.pwl": "moved p = (p + 1e30) - 1e30\n",
    "main.cpp": """#include <cstdio>
#include "my_kernel.h"
int main() {
  double list[] = {1, 2};
  my_kernel_run(my_kernel_create(1), list, list);
  std::printf("%g %g", list[0], list[1]);
}
""",
}


class FindPackage(InstalledTest):
    found: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        # As / is to /usr, where /lib is a link.
        (cls.scratch / "root").mkdir()
        for folder in cls.prefix.glob("lib*"):
            (cls.scratch / "root" / folder.name).symlink_to(folder)
        cls.found = f"-DCMAKE_PREFIX_PATH={cls.scratch / 'root'}"

    def example(self, name: str) -> Path:
        return Path(shutil.copytree(self.prefix / "share/doc/tiezip/examples" / name, self.scratch / name))

    def test_the_manual_shows_the_examples_as_they_are(self) -> None:
        shown = re.findall(r"`(examples/\S+)`[^`]*:\n\n```.*\n((?s:.*?))```", (SOURCE / "docs/install.md").read_text())
        self.assertGreater(len(shown), 2)
        for file, text in shown:
            self.assertIn(text, (SOURCE / file).read_text(), file)

    def test_kernels_in_a_c_project(self) -> None:
        project = self.example("kernel")
        self.configure(project, self.found, "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON", generator="Unix Makefiles")
        self.build(project)
        self.assertEqual(self.call(project / "build/spectrum"), KERNEL_OUTPUT)

    def test_the_libraries(self) -> None:
        project = self.example("library")
        refusal = self.configure(project, self.found, "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON", exits=None)
        self.assertIn("fmt::fmt", refusal)
        self.configure(project, self.found, "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=OFF", "-DCMAKE_CXX_STANDARD=11")
        self.build(project)
        program = project / "build/check_and_run"
        self.assertEqual(self.call(program), LIBRARY_OUTPUT)

        away = self.prefix.rename(self.scratch / "away")
        self.addCleanup(away.rename, self.prefix)
        self.assertIn("the shipped library is missing", self.call(program, exits=1))
        (project / "share").symlink_to(away / "share")
        self.assertEqual(self.call(program), LIBRARY_OUTPUT)

    def test_another_minor_version_is_refused(self) -> None:
        project = self.scratch / "version"
        project.mkdir()
        (project / "CMakeLists.txt").write_text("project(old NONE)\nfind_package(tiezip 0.0 REQUIRED)\n")
        self.assertIn("compatible", self.configure(project, self.found, exits=None))

    def test_a_kernel_follows_its_spec(self) -> None:
        project = self.scratch / "rebuilt"
        (project / "far away").mkdir(parents=True)
        for name, text in REBUILT.items():
            (project / name).write_text(text)
        self.configure(project, self.found)
        self.build(project)
        self.assertEqual(self.call(project / "build/main"), "0 0")
        self.assertIn("no work to do", self.build(project))

        (project / "far away/far.pwl").write_text("moved p = p + 10\n")
        self.build(project)
        self.assertEqual(self.call(project / "build/main"), "12 11")

        spec = project / "my spec.pwl"
        spec.write_text(spec.read_text() + "theorem factors (p : [int]) : rev' p = rr (inv p)\n")
        for _ in range(2):
            self.assertIn("refuted", self.build(project, exits=None))


if __name__ == "__main__":
    unittest.main()
