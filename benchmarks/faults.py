"""Tells one seeded story to the bot twice, once with faults and kills, and compares the ends.

python -m benchmarks.faults [--events 1000] [--kills 20] [--seed 1] [--postgres] [--keep DIR]
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.server import fault_run
from tests.support.postgres import running_postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    parser.add_argument("--keep", type=Path, help="a new folder for the logs and databases")
    asked = parser.parse_args()

    with ExitStack() as stack:
        folder = asked.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        run = [folder.absolute(), asked.seed, asked.events, asked.kills]
        if asked.postgres:
            run.append(stack.enter_context(running_postgres()).new_database)
        clean, faulty = fault_run.clean_and_faulty(*run)

    differences = faulty.differences(clean)
    rows = [
        ("events", asked.events, asked.events),
        ("kills", 0, asked.kills),
        *((name, figure, faulty.figures[name]) for name, figure in clean.figures.items()),
        ("repositories and threads compared", len(clean.state), len(faulty.state)),
        ("of them different", "", len(differences)),
        ("said twice, or wrong visibility", len(clean.breaches), len(faulty.breaches)),
    ]
    for name, baseline, figure in [(f"Seed {asked.seed}", "clean", "faults"), *rows]:
        print(f"{name:36}{baseline:>8}{figure:>8}")
    for problem in (problems := [*clean.breaches, *faulty.breaches, *differences]):
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
