"""Measures the rules: each one's false alarms and catches, and their time on the worst payloads that we can think of.

python benchmarks/rules.py                  # every row of the training lists
python benchmarks/rules.py --every 20       # a sample
python benchmarks/rules.py --worst-cases    # time at 3 KB and at the limit of 32 KB
"""

import argparse
import csv
import gzip
import sys
import time
from collections import Counter
from itertools import islice, product
from pathlib import Path

from qrvet.features.limits import MAX_PAYLOAD_BYTES
from qrvet.features.results import WARNINGS, Result
from qrvet.model import Checker

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from support.judging import PIECES, REMARKS, RULE_CODES, STARTS  # noqa: E402

NOT_WARNINGS = REMARKS | {"shortener", "dynamic-code", "redirector", "unknown-app"}


def count_warnings(folder: Path, every: int) -> None:
    checker, codes = Checker(), RULE_CODES - NOT_WARNINGS
    counts = {"benign": Counter(), "malicious": Counter()}
    for path in sorted(folder.glob("*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = list(islice(csv.DictReader(file), 0, None, every))
        for row, result in zip(rows, checker.check_many(row["url"] for row in rows), strict=True):
            found = set()
            if isinstance(result, Result) and result.verdict in WARNINGS:
                found = codes.intersection(reason.code for reason in result.reasons)
            counts[row["label"]].update(["links", *found, *["any rule"] * bool(found)])
    honest, malicious = counts["benign"], counts["malicious"]
    print(f"| Rule | Of {honest['links']:,} honest links | Of {malicious['links']:,} malicious links |\n|---|--:|--:|")
    for code, _ in (honest + malicious).most_common()[1:]:
        print(f"| {code} | {honest[code]:,} | {malicious[code]:,} |")


def time_worst_cases() -> None:
    checker = Checker()

    def milliseconds(start: str, piece: str, size: int) -> float:
        text = start + piece * ((size - 50) // len(piece.encode(errors="surrogatepass")))
        began = time.process_time()
        checker.check(text + "!")
        return (time.process_time() - began) * 1000

    rows = [(milliseconds(*case, MAX_PAYLOAD_BYTES), case) for case in product(STARTS, PIECES)]
    print("| Start, and what is repeated | 3 KB | 32 KB |\n|---|--:|--:|")
    for full, case in sorted(rows, reverse=True)[:12]:
        print(f"| {case!a} | {milliseconds(*case, MAX_PAYLOAD_BYTES // 10):.1f} ms | {full:.1f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lists", type=Path, default=ROOT.parent / "shared/urls/train")
    parser.add_argument("--every", type=int, default=1, help="take one row in this many")
    parser.add_argument("--worst-cases", action="store_true")
    options = parser.parse_args()
    time_worst_cases() if options.worst_cases else count_warnings(options.lists, options.every)


if __name__ == "__main__":
    main()
