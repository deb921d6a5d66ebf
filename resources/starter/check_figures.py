"""Compares output/answer.json with expected.json: a point for each key, and an unasked-for key costs one."""

import json
import os

# Half a cent, so that either way of rounding a tie is right.
TOLERANCE = 0.005001


def load(path):
    with open(path, encoding="utf-8-sig") as file:
        return json.load(file)


def matches(given, wanted):
    if isinstance(wanted, str):
        return given == wanted
    return type(given) in (int, float) and wanted - TOLERANCE <= given <= wanted + TOLERANCE


expected = load(os.path.join(os.path.dirname(os.path.abspath(__file__)), "expected.json"))
try:
    answer = load("/workspace/output/answer.json")
except (OSError, ValueError, RecursionError):
    answer = {}
if not isinstance(answer, dict):
    answer = {}

passed = sum(matches(answer.get(key), wanted) for key, wanted in expected.items())
print(json.dumps({"passed": passed, "total": len(expected.keys() | answer.keys())}))
