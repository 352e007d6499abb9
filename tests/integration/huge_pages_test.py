"""The huge-pages setting reaches the kernel."""

import re
from pathlib import Path

import harness


def may_have_huge_pages(pid):
    return re.search(r"^THP_enabled:\s*1$", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE) is not None


class HugePagesTest(harness.TestCase):
    def test_the_setting_decides_whether_the_process_may_have_any(self):
        if not may_have_huge_pages("self"):
            self.skipTest("this machine gives no process huge pages")
        for setting, expected in (("yes", True), ("no", False)):
            server = self.start_rankd("--huge-pages", setting)
            self.assertEqual(may_have_huge_pages(server.process.pid), expected)
