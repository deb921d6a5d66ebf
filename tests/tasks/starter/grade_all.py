"""Grades careful, naive and empty work on each task in tasks.json. One interpreter does it all, for speed."""

import contextlib
import io
import json
import os
import runpy
import sys

sys.path.insert(0, os.getcwd())

from solutions import solve


def fill(folder, files):
    os.makedirs(folder, exist_ok=True)
    for name, text in files.items():
        with open(f"{folder}/{name}", "w") as file:
            file.write(text)


def score(deliverables):
    fill("output", deliverables)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path("/workspace/grading/check.py")
    for name in deliverables:
        os.remove(f"output/{name}")
    verdict = json.loads(printed.getvalue())
    return verdict["passed"] / verdict["total"]


scores = []
with open("tasks.json") as file:
    for task in json.load(file):
        fill("grading", task["grading"])
        careful, naive = (score(solve(task["id"], task["inputs"], care)) for care in (True, False))
        scores.append(dict(id=task["id"], careful=careful, naive=naive, empty=score({})))
print(json.dumps(scores))
