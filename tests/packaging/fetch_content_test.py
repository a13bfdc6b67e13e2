"""tiezip as a subproject, fetched from a git repository that is made from the tree as it stands.

Compiling it all again would take many minutes. So the test shows that each source has the bytes and the command
that it has in the main build, and then takes that build's object. CMake does all the rest.
"""

import json
import shlex
import shutil
import unittest
from pathlib import Path

from support import BUILD, CACHE, KERNEL_OUTPUT, LIBRARY_OUTPUT, SOURCE, ScratchTest

LAYERS = ("rewriter", "prover", "exec", "workspace", "cli")
# It includes a file that CMake writes.
COMPILED_AFRESH = "rewriter/modules/prelude.cpp"

# Names that a parent may well use itself.
PARENT = """
foreach(name rewriter prover exec workspace cli gui mpi bench cli_tests threads_tests)
  add_custom_target(${name})
endforeach()
"""


def commands_of(build: Path) -> dict[Path, tuple[list[str], Path]]:
    """For each source, its command up to -o, and its object."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        end = words.index("-o")
        commands.setdefault(Path(entry["file"]), (words[:end], Path(entry["directory"], words[end + 1])))
    return commands


@unittest.skipIf(CACHE.keys() & {"CMAKE_UNITY_BUILD", "CMAKE_POSITION_INDEPENDENT_CODE"},
                 "the main build's objects are not those of a subproject")
class FetchContent(ScratchTest):
    def repository(self) -> Path:
        folder = self.scratch / "origin.git"
        variables = {"GIT_DIR": folder, "GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}
        self.call("git", "init", "--quiet", "--bare", "--initial-branch=main", **variables)
        (folder / "info").mkdir(exist_ok=True)
        if SOURCE in BUILD.parents:
            (folder / "info/exclude").write_text(f"/{BUILD.relative_to(SOURCE)}/\n")
        git = ("git", "-C", SOURCE, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=")
        self.call(*git, "add", "--all", **variables)
        self.call(*git, "commit", "--quiet", "--message=The tree", **variables)
        return folder

    def offer_objects(self, build: Path, reused: Path) -> None:
        source, binary = build / "_deps/tiezip-src", build / "_deps/tiezip-build"
        for layer in LAYERS:
            self.call("diff", "-r", SOURCE / layer, source / layer)
        self.call("diff", "-r", *(folder / "embedded/rewriter" for folder in (BUILD, binary)))
        main = commands_of(BUILD)
        for file, (words, target) in commands_of(build).items():
            if source not in file.parents or file == source / COMPILED_AFRESH:
                continue
            main_words, main_object = main[SOURCE / file.relative_to(source)]
            as_in_main = [word.replace(str(source), str(SOURCE)).replace(str(binary), str(BUILD)) for word in words]
            self.assertEqual(as_in_main, main_words, file)
            link = reused / target.relative_to(build)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(main_object)

    def test_a_parent_gets_the_libraries_and_kernels_and_keeps_its_settings(self) -> None:
        project = Path(shutil.copytree(SOURCE / "examples", self.scratch / "examples",
                                       ignore=shutil.ignore_patterns("build"))) / "fetch"
        with (project / "CMakeLists.txt").open("a") as lists:
            lists.write(PARENT)
        build, reused = project / "build", self.scratch / "objects"
        # With no build type, a subproject is compiled as for Release.
        build_type = "" if CACHE["CMAKE_BUILD_TYPE"] == "Release" else CACHE["CMAKE_BUILD_TYPE"]
        self.configure(project, f"-DTIEZIP_URL={self.repository().as_uri()}", f"-DCMAKE_BUILD_TYPE={build_type}",
                       f"-DCMAKE_CXX_FLAGS={CACHE['CMAKE_CXX_FLAGS']} -ffast-math",
                       f"-DTIEZIP_WERROR={CACHE['TIEZIP_WERROR']}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                       f"-DCMAKE_CXX_COMPILER_LAUNCHER={Path(__file__).parent / 'reuse-object'};{reused}")

        self.assertIn(f"\nCMAKE_BUILD_TYPE:STRING={build_type}\n", (build / "CMakeCache.txt").read_text())
        parent_flags = commands_of(build)[project.parent / "library/main.cpp"][0]
        self.assertIn("-ffast-math", parent_flags)
        self.assertEqual({"-O2", "-Wall", "-Werror", "-ffp-contract=off"}.intersection(parent_flags), set())
        self.assertNotIn("\nCCACHE:", (build / "CMakeCache.txt").read_text())
        self.assertEqual(list(build.glob("CPack*")) + list(build.glob("_deps/tiezip-build/tests")), [])

        self.offer_objects(build, reused)
        self.build(project)
        self.assertEqual(self.call(build / "check_and_run"), LIBRARY_OUTPUT)
        self.assertEqual(self.call(build / "spectrum"), KERNEL_OUTPUT)
        self.call(CACHE["CMAKE_COMMAND"], "--install", build, "--prefix", "installed")
        self.assertFalse((self.scratch / "installed").exists())


if __name__ == "__main__":
    unittest.main()
