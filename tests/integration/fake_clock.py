"""Runs rankd under libfaketime, with a clock that a test can move."""

import glob

import harness

MINUTE = 60
DAY = 86400


class FakeClock:
    """One machine's clock. With `monotonic`, its monotonic clock leaps too."""

    def __init__(self, case, monotonic):
        self.case = case
        self.file = case.make_directory() / "offset"
        self.monotonic = monotonic
        self.offset = 0
        self.set(0)

    def set(self, seconds):
        """Puts the clock so many seconds ahead of the real one."""
        self.offset = seconds
        draft = self.file.with_suffix(".new")
        draft.write_text(f"{seconds:+}\n")
        draft.rename(self.file)

    def start_rankd(self, *settings):
        [library] = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
        port = harness.free_port()
        # AddressSanitizer must not insist on being the first library. Nor may its allocator read the clock,
        # since libfaketime allocates while it starts.
        sanitizer = "verify_asan_link_order=0:allocator_release_to_os_interval_ms=-1"
        return self.case.start(["env", f"LD_PRELOAD={library}", f"FAKETIME_TIMESTAMP_FILE={self.file}",
                                "FAKETIME_NO_CACHE=1",
                                f"FAKETIME_DONT_FAKE_MONOTONIC={int(not self.monotonic)}",
                                f"ASAN_OPTIONS={sanitizer}",
                                harness.BUILD_DIR / "rankd", "--port", port, *settings], port)
