"""Reads examples out of the manual, so that what is tested is what is printed."""

import re

import harness


def blocks(page):
    """The page's fenced blocks, as (language, text)."""
    text = (harness.SOURCE_DIR / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def expect_readme_example(test, port):
    """Types the README's first transcript into redis-cli, and expects its replies."""
    transcript = next(text for language, text in blocks("README.md") if language == "console")
    steps = re.findall(r"^> (.*)\n((?:(?!> ).*\n)*)", transcript, re.MULTILINE)
    test.assertTrue(steps)
    for command, expected in steps:
        reply = harness.run("redis-cli", "--no-raw", "-p", port, input=command + "\n")
        test.assertEqual(reply.strip(), expected.strip(), command)
