"""CPack's packages, unpacked and run."""

import shutil
import unittest
from pathlib import Path

from support import BUILD, CACHE, HAS_GUI, SOURCE, ScratchTest


class Archives(ScratchTest):
    def pack(self, generator: str, pattern: str) -> Path:
        self.call(CACHE["CMAKE_CPACK_COMMAND"], "--config", BUILD / "CPackConfig.cmake", "-G", generator,
                  "-B", self.scratch)
        [archive] = self.scratch.glob(pattern)
        return archive

    def check_contents(self, prefix: Path) -> None:
        self.check_program(prefix / "bin/tiezip", prefix)
        for file in ("share/man/man1/tiezip.1*", "share/doc/tiezip/docs/install.md", "include/tiezip/workspace/run.hpp",
                     "share/bash-completion/completions/tiezip", "lib*/**/cmake/tiezip/tiezipConfig.cmake"):
            self.assertTrue(list(prefix.glob(file)), file)
        self.call("diff", "-r", SOURCE / "library", prefix / "share/tiezip/library")

    def test_tar(self) -> None:
        archive = self.pack("TGZ", "*.tar.gz")
        self.call("tar", "xf", archive)
        self.check_contents(self.scratch / archive.name.removesuffix(".tar.gz"))

    @unittest.skipUnless(shutil.which("dpkg"), "this is not Debian or Ubuntu")
    def test_deb(self) -> None:
        archive = self.pack("DEB", "*.deb")
        depends = self.call("dpkg-deb", "--field", archive, "Depends")
        for package in ["g++", "libz3", "libgmp"] + ["libqt6widgets"] * HAS_GUI:
            self.assertIn(package, depends)
        self.call("dpkg-deb", "--extract", archive, "root")
        self.check_contents(self.scratch / "root/usr")


if __name__ == "__main__":
    unittest.main()
