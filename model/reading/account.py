"""What was left out of a list, and why."""

from collections import Counter
from dataclasses import dataclass, field

from .sheets import quoted


@dataclass
class Account:
    """Counts rows by cause, with the first of each as an example. A cause reads on from "3 rows"."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def note(self, cause: str, file: str, row: int, text: str, rows: int = 1) -> None:
        self.counts[cause] += rows
        if cause not in self.examples:
            self.examples[cause] = f"{file}, row {row}: {quoted([text])}"

    def lines(self) -> list[str]:
        return [
            f"{rows:,} {'row' if rows == 1 else 'rows'} {cause}, such as {self.examples[cause]}"
            for cause, rows in self.counts.most_common()
        ]
