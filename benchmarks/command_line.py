"""Measures `qrvet check`: its start beside `import numpy`, and `--file` beside `check_many`, with its memory.

    python benchmarks/command_line.py                    # 500,000 lines
    python benchmarks/command_line.py --lines 10000000   # for memory; the rate is still taken on 500,000

The URLs are distinct: those of --urls (a gzipped CSV with a `url` column), numbered when they are used again.
Rates are by CPU time. It runs on Linux.
"""

import argparse
import csv
import gzip
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

import psutil

from qrvet.model import Checker

QRVET = str(Path(sysconfig.get_path("scripts")) / "qrvet")
TEST_URLS = Path(__file__).parents[2] / "shared/urls/test.csv.gz"
RATE_LINES = 500_000
ROUNDS = 3
BATCH = 1000


def distinct(urls: list[str]) -> Iterator[str]:
    return (f"{url}#{lap}" if lap else url for lap in count() for url in urls)


def run(*command: str | Path) -> tuple[float, float]:
    """Give wall and CPU seconds."""
    start, before = time.perf_counter(), os.times()
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    after = os.times()
    assert status in (0, 1), command
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4])


def library_rate(urls: list[str]) -> float:
    checker = Checker()
    checker.check_many(urls[:BATCH])
    start = time.process_time()
    for at in range(0, len(urls), BATCH):
        checker.check_many(urls[at : at + BATCH])
    return len(urls) / (time.process_time() - start)


def stream(urls: Iterable[str]) -> tuple[float, list[float]]:
    """Give the CPU seconds of `check --file`, and its memory in MB as it ran."""
    before, sizes = os.times(), []
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"{url}\n" for url in urls)
        file.flush()
        with psutil.Popen([QRVET, "check", "--json", "--file", file.name], stdout=subprocess.DEVNULL) as running:
            while running.poll() is None:
                sizes.append(running.memory_info().rss / 1e6)
                time.sleep(0.1)
    assert running.returncode in (0, 1)
    return sum(os.times()[2:4]) - sum(before[2:4]), sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, default=500_000)
    parser.add_argument("--urls", type=Path, default=TEST_URLS)
    options = parser.parse_args()
    with gzip.open(options.urls, "rt", encoding="utf-8", newline="") as file:
        urls = [row["url"] for row in csv.DictReader(file)]

    laps = [(run(sys.executable, "-c", "import numpy"), run(QRVET, "check", url)) for url in urls[:9]]
    for column, clock in enumerate(("wall", "CPU")):
        numpy, start = (statistics.median(lap[which][column] for lap in laps) for which in (0, 1))
        print(f"qrvet check URL, {clock}: {start * 1000:.0f} ms, {start / numpy:.1f} times `import numpy`")

    sample = list(islice(distinct(urls), min(options.lines, RATE_LINES)))
    rates = [(len(sample) / stream(sample)[0], library_rate(sample)) for _ in range(ROUNDS)]
    command, library = map(statistics.median, zip(*rates, strict=True))
    shares = ", ".join(f"{one / other:.0%}" for one, other in rates)
    print(f"check_many: {library:,.0f} URLs a CPU-second")
    print(f"qrvet check --json --file, start included: {command:,.0f}; in alternating rounds, {shares} of check_many")

    _, sizes = stream(islice(distinct(urls), options.lines))
    early = max(sizes[: len(sizes) // 4 + 1])
    print(f"its memory: at most {early:.0f} MB in the first quarter of the run, {max(sizes):.0f} MB in all of it")


if __name__ == "__main__":
    main()
