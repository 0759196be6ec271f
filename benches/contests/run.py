"""run.py CANIWIN [--small] [ID...]: contest problems at their official limits.

A problem is solved if `judge` answers each input in 10 s and 1 GiB, or else if the program that
`pattern --emit cpp --main` writes in 60 s does. With --small the inputs are tiny, which shows that
the rules and the known answer agree.
"""

import importlib
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from problem import PROBLEMS, Maker


def prints(command: list[str], text: str, seconds: int) -> str | None:
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None
    return done.stdout if done.returncode == 0 else None


def tried(command: list[str], make: Maker, small: bool) -> str:
    """Gives "right", "WRONG" or "no answer", over several inputs."""
    for seed in range(40 if small else 6):
        rng = Random(seed)

        def upto(few: int, many: int, rng: Random = rng) -> int:
            return rng.randint(1, few) if small else many - rng.randint(0, 1)

        text, answer = make(rng, upto)
        said = prints(command, text, 10)
        if said is None or said.split() != str(answer).split():
            return "no answer" if said is None else "WRONG"
    return "right"


def solved(binary: str, rules: str, make: Maker, small: bool) -> tuple[str, str]:
    budget = ["--threads", "1", "--memory", "1GiB"]
    judged = tried([binary, "judge", "-e", rules, *budget], make, small)
    if judged != "no answer" or small:
        return judged, "judge"
    scored = ["--score"] * ("score" in rules)
    source = prints([binary, "pattern", "-e", rules, *scored, "--emit", "cpp", "--main", *budget], "", 60)
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "main"))
        if not source or prints(["g++", "-O2", "-x", "c++", "-", "-o", program], source, 60) is None:
            return "no answer", "judge or pattern"
        return tried([program], make, small), "pattern"


def main(problems: dict[str, tuple[str, Maker]], binary: str, words: list[str]) -> tuple[int, int]:
    """Prints each verdict, and gives how many were right and how many wrong."""
    verdicts: Counter[str] = Counter()
    for name in [word for word in words if word != "--small"] or problems:
        verdict, by = solved(binary, *problems[name], "--small" in words)
        print(f"{name}: {verdict}, from {by}", flush=True)
        verdicts[verdict] += 1
    print(f"{verdicts['right']}/{verdicts.total()} solved, {verdicts['WRONG']} wrong")
    return verdicts["right"], verdicts["WRONG"]


if __name__ == "__main__":
    for problems in ("first", "further"):
        importlib.import_module(problems)
    sys.exit(main(PROBLEMS, sys.argv[1], sys.argv[2:])[1] > 0)
