"""What scripts/check-fresh-debian has built serves the README's example.

It runs in a network namespace of its own, where the default port is free and OUTSIDE_ADDRESS is an
address that is not loopback.
"""

import json
import os
import signal

import harness
import manual

PORT = 6379
OUTSIDE_ADDRESS = os.environ["OUTSIDE_ADDRESS"]


class CheckoutTest(harness.TestCase):
    def test_scripts_run(self):
        server = self.start([os.environ["IN_FRESH_DEBIAN"], "scripts/run"], PORT)
        manual.expect_readme_example(self, PORT)
        os.kill(self.connect(server).info()["process_id"], signal.SIGINT)
        self.assertEqual(server.process.wait(harness.PATIENCE), 0, server.log())


class ImageTest(harness.TestCase):
    def setUp(self):
        image = json.loads(harness.run("buildah", "inspect", "--type", "image", "rankd"))
        self.config = image["Docker"]["config"]
        self.container = harness.run("buildah", "from", "--pull-never", "rankd").strip()
        self.addCleanup(harness.run, "buildah", "rm", self.container)
        self.volume = self.make_directory()
        os.chown(self.volume, *map(int, self.config["User"].split(":")))

    def inside(self, *command, options=()):
        return ["buildah", "run", f"--volume={self.volume}:/data", *options, self.container, "--", *command]

    def start_container(self, *options):
        return self.start(self.inside(*self.config["Entrypoint"], options=options), PORT)

    def stop_container(self, server, **credentials):
        os.kill(self.connect(server, **credentials).info()["process_id"], signal.SIGTERM)
        self.assertEqual(server.process.wait(harness.PATIENCE), 0, server.log())

    def test_contents(self):
        self.assertEqual(harness.run(*self.inside("id", "--user", "--name")), "rankd\n")
        self.assertEqual(harness.run(*self.inside("bash", "-c", "type -p rankctl cc g++ cmake || true")),
                         "/usr/bin/rankctl\n")
        self.assertEqual(list(self.config["Volumes"]), ["/data"])

    def test_it_serves_and_keeps_its_data(self):
        health_check = self.inside(*self.config["Healthcheck"]["Test"][1:])
        self.assertRaises(AssertionError, harness.run, *health_check)
        server = self.start_container()
        self.assertIn("PONG", harness.run(*health_check))
        manual.expect_readme_example(self, PORT)
        self.connect(server).execute_command("LB.CREATE", "zoned", "PERIODS", "day", "TZ", "Asia/Tokyo")
        keys = self.connect(server).keys()
        self.assertIn("RANKD_PASSWORD", harness.run("redis-cli", "-h", OUTSIDE_ADDRESS, "PING"))
        self.stop_container(server)

        server = self.start_container("--env", "RANKD_PASSWORD=sesame")
        reply = harness.run("redis-cli", "-h", OUTSIDE_ADDRESS, "-a", "sesame", "KEYS", "*")
        self.assertCountEqual(reply.split(), keys)
        self.stop_container(server, password="sesame")
