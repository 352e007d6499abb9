"""Each way of getting rankd serves the README's example, away from this checkout."""

import os
import re
import subprocess

import harness
import manual


class PackageTest(harness.TestCase):
    def expect_working(self, rankd, rankctl, config=None):
        server = self.start_rankd(program=rankd, config=config and config.read_text())
        manual.expect_readme_example(self, server.port)
        self.assertRegex(harness.run(rankctl, "--version"), r"\d+\.\d+\.\d+")

    def test_installed_tree(self):
        prefix = self.make_directory()
        harness.run("cmake", "--install", harness.BUILD_DIR, "--prefix", prefix)
        self.expect_working(prefix / "bin/rankd", prefix / "bin/rankctl",
                            prefix / "share/doc/rankd/conf/rankd.conf")

    def test_debian_package(self):
        work = self.make_directory()
        harness.run("cpack", "--config", harness.BUILD_DIR / "CPackConfig.cmake", "-B", work)
        [package] = work.glob("rankd_*.deb")
        dependencies = harness.run("dpkg-deb", "--field", package, "Depends")
        for name in ("ca-certificates", "tzdata", "libcctz", "libssl", "lua-cjson"):
            self.assertIn(name, dependencies)
        root = work / "root"
        harness.run("dpkg-deb", "--extract", package, root)

        unit = (root / "lib/systemd/system/rankd.service").read_text()
        program, config = re.search(r"^ExecStart=/(\S+) /(\S+)$", unit, re.MULTILINE).groups()
        self.expect_working(root / program, root / "usr/bin/rankctl", root / config)

        # systemd looks for the program, which is not in its place here.
        moved_unit = work / "rankd.service"
        moved_unit.write_text(unit.replace("ExecStart=/", f"ExecStart={root}/"))
        verdict = subprocess.run(["systemd-analyze", "verify", moved_unit], capture_output=True, text=True)
        self.assertEqual(verdict.returncode, 0, verdict.stderr)
        self.assertNotIn("rankd.service", verdict.stderr)

    def test_clone(self):
        clone = self.make_directory() / "rankd"
        harness.run("git", "clone", harness.SOURCE_DIR.as_uri(), clone)
        # With the options that CI built this checkout with, ccache has the objects already.
        harness.run(clone / "scripts/build", "-DRANKD_WERROR=ON", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                    env={**os.environ, "CCACHE_BASEDIR": str(clone)}, timeout=1200)
        self.expect_working(clone / "scripts/run", clone / "build/rankctl")

    def test_the_images_health_check(self):
        check = harness.SOURCE_DIR / "packaging/rankd-healthcheck"
        self.assertIn("PONG", harness.run(check, self.start_rankd().port))
        password = "sésame, $1 %s"
        locked = self.start_rankd("--requirepass", password)
        self.assertIn("NOAUTH", harness.run(check, locked.port))
        self.assertIn("PONG", harness.run(check, locked.port, env={**os.environ, "RANKD_PASSWORD": password}))
        locked.stop()
        self.assertRaises(AssertionError, harness.run, check, locked.port)
