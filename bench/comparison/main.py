"""The command line: chooses the programs, runs the groups and writes the report."""

import argparse
import os
import platform
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

from . import chart, markdown
from .groups import GROUPS
from .lab import Lab
from .rows import Row
from .server import Failure

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/compare", formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Measures rankd against Redis 8 and Valkey 9. It needs two cores and a quiet machine.",
        epilog="groups:\n" + "\n".join(f"  {name:14}{group.__doc__}" for name, group in GROUPS.items()))
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="what to measure (default: everything)")
    parser.add_argument("--quick", action="store_true",
                        help="a rough look: 100,000 members and one round of 0.3 s, unless given")
    parser.add_argument("--members", type=int, help="on the usual board; others scale with it (1,000,000)")
    parser.add_argument("--rounds", type=int, help="turns that each server takes at each row (9)")
    parser.add_argument("--seconds", type=float, help="the length of a turn (0.4)")
    parser.add_argument("--build", type=Path, metavar="DIR",
                        help="where rankd and rankd_load are (default: build them)")
    for peer in ("redis", "valkey"):
        parser.add_argument(f"--{peer}", type=Path, metavar="PROGRAM",
                            help=f"{peer}-server (default: install it with micromamba)")
    parser.add_argument("--output", type=Path, metavar="DIR", default=ROOT / "build/compare",
                        help="where results.md and chart.svg go (build/compare)")
    # Many short turns, since the speed of a shared machine drifts within seconds.
    parser.set_defaults(members=1_000_000, rounds=9, seconds=0.4)
    if parser.parse_args().quick:
        parser.set_defaults(members=100_000, rounds=1, seconds=0.3)

    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]!r}; choose from {', '.join(GROUPS)}")
    if arguments.members < 1000 or arguments.rounds < 1 or arguments.seconds < 0.05:
        parser.error("the least that can be measured is 1000 members, 1 round and 0.05 seconds")
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("the servers and the load need a core each")
    return arguments


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def make_lab(arguments: argparse.Namespace) -> Lab:
    subprocess.run([ROOT / "scripts/install-packages", "cli"], check=True, stdout=sys.stderr)
    if not arguments.build:
        subprocess.run([ROOT / "scripts/build", "rankd", "rankd_load"], check=True, stdout=sys.stderr)
    build = (arguments.build or ROOT / "build").resolve()
    programs = {"rankd": build / "rankd"}
    for name, given in (("Redis", arguments.redis), ("Valkey", arguments.valkey)):
        programs[name] = given or Path(output_of(ROOT / "scripts/install-conda", f"{name.lower()}-server"))
    cores = sorted(os.sched_getaffinity(0))
    return Lab(programs, build / "rankd_load", arguments.members, arguments.rounds, arguments.seconds,
               server_core=cores[0], load_core=cores[1])


def describe(lab: Lab) -> str:
    versions = [name + " " + re.findall(r"\d+\.\d+\.\d+", output_of(program, "--version"))[0]
                for name, program in lab.programs.items()]
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (f"{', '.join(versions)}, on {models[0] if models else platform.machine()} "
            f"with {os.cpu_count()} cores. {lab.members:,} members unless a row says otherwise. "
            f"Rates are medians of {lab.rounds} × up to {lab.seconds:g} s. A ratio is rankd's figure over "
            "the better peer's, unless it names something else.\n")


def compare(lab: Lab, names: list[str], output: Path) -> bool:
    """Prints the report as it grows. A group that fails is reported, and the others still run."""
    report: list[str] = []
    rows: list[Row] = []
    succeeded = True

    def add(text: str) -> None:
        report.append(text)
        print(text, flush=True)

    add(describe(lab))
    for name in names:
        started = time.monotonic()
        first = len(rows)
        failure = ""
        try:
            for row in GROUPS[name](lab):
                rows.append(row)
        except Failure as error:
            failure, succeeded = f"\n**Failed:** {error}\n", False
        add(f"### {name}\n\n{GROUPS[name].__doc__}\n\n{markdown.results_table(rows[first:])}{failure}")
        print(f"({name} took {time.monotonic() - started:.0f} s)\n", file=sys.stderr)
    add(f"### Throughput and p99\n\n{markdown.throughput_table(rows)}")
    targets = [row for row in rows if row.target is not None]
    add(f"{sum(row.is_met() for row in targets)} of {len(targets)} targets met.\n")

    (output / "results.md").write_text("\n".join(report), encoding="utf-8")
    (output / "chart.svg").write_text(chart.draw(rows), encoding="utf-8")
    return succeeded


def main() -> int:
    arguments = parse_arguments()
    # Unwinding is what stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    try:
        arguments.output.mkdir(parents=True, exist_ok=True)
        lab = make_lab(arguments)
        lab.pin_load()
        return 0 if compare(lab, arguments.groups or list(GROUPS), arguments.output) else 1
    except (OSError, subprocess.SubprocessError) as error:
        print(f"bench/compare: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
