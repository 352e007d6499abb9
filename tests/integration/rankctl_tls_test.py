"""rankctl against a rankd that speaks only TLS and has users."""

import os
import subprocess

import harness
import tls_test
from certificates import NEW_KEY, Authority, Certificate


class Connecting(tls_test.TestCase):
    def rankctl(self, *words, password="", stdin=""):
        command = [str(word) for word in (harness.BUILD_DIR / "rankctl", *words)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=harness.PATIENCE,
                              env=os.environ | {"RANKD_PASSWORD": password})

    def refusal(self, *words, **options):
        result = self.rankctl(*words, "top", "b", **options)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        return result.stderr

    def visitor_flags(self):
        return "--cacert", self.authority.file, "--cert", self.visitor.file, "--key", self.visitor.key

    def test_a_board_goes_in_and_out_by_flags_or_by_url(self):
        port = self.start_tls().port
        text = "name,n\n" + "".join(f"p{number},{number}\n" for number in range(5000))
        self.rankctl("--port", port, "--tls", *self.visitor_flags(), "import", "b", "-", stdin=text)
        result = self.rankctl("--url", f"rediss://localhost:{port}", *self.visitor_flags(), "export", "b")
        self.assertEqual(result.stdout.count("\n"), 5001, result.stderr)

    def test_each_refusal_names_its_cure(self):
        port = self.start_tls().port
        self.assertIn("--tls", self.refusal("--port", port))
        self.assertIn("--cert", self.refusal("--port", port, "--tls", "--cacert", self.authority.file))
        for trust in [], ["--cacert", Authority(self.files, "stranger").file]:
            self.assertIn("--cacert", self.refusal("--port", port, "--tls", *trust))

    def test_the_certificate_must_name_the_host(self):
        self.identity = Certificate(self.files, "elsewhere")
        harness.run("openssl", "req", "-x509", *NEW_KEY, "-subj", "/CN=elsewhere.invalid",
                    "-keyout", self.identity.key, "-out", self.identity.file)
        port = self.start_tls("--tls-auth-clients", "no").port
        for host in harness.HOST, "localhost":
            message = self.refusal("--url", f"rediss://{host}:{port}", "--cacert", self.identity.file)
            self.assertIn("mismatch", message)

    def test_a_user_who_may_only_read(self):
        server = self.start_tls(config="user page on >sesame ~b +@read\n")
        self.connect(server).execute_command("LB.CREATE", "b", "PERIODS", "day")
        login = "--port", server.port, "--tls", *self.visitor_flags(), "--user", "page"
        self.assertNotIn("barley", self.refusal(*login, password="barley"))
        for words, status in ("top b", 0), ("import b - --dry-run", 0), ("import b -", 1):
            result = self.rankctl(*login, *words.split(), password="sesame", stdin="name,n\na,1\n")
            self.assertEqual(result.returncode, status, result.stderr)
        self.assertIn("NOPERM", result.stderr)
