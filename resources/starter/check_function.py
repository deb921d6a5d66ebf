"""Makes each call in calls.json to the delivered function and to the reference: a point where they agree."""

import json
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)

from confined import Confined


def read(path):
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def outcome(function, arguments):
    """What a call did, as plain data that holds none of the function's own objects."""
    try:
        return ["returned", json.loads(json.dumps(function(*json.loads(json.dumps(arguments)))))]
    except ValueError:
        return ["refused"]
    except BaseException:
        return ["crashed"]


def delivered_outcomes(name, calls):
    try:
        module = Confined(read(f"/workspace/output/{name}.py"))
    except Exception:
        return []
    outcomes = []
    for arguments in calls:
        try:
            with module.running() as names:
                outcomes.append(outcome(names[name], arguments))
        except BaseException:
            outcomes.append(["crashed"])
    return outcomes


def main():
    spec = json.loads(read(os.path.join(HERE, "calls.json")))
    name, calls = spec["name"], spec["calls"]
    given = delivered_outcomes(name, calls)
    # Only now are there right answers in memory, and the delivered code can no longer run.
    reference = {}
    exec(read(os.path.join(HERE, "reference.py")), reference)
    wanted = [outcome(reference[name], arguments) for arguments in calls]
    passed = sum(result == right != ["crashed"] for result, right in zip(given, wanted))
    print(json.dumps({"passed": passed, "total": len(calls)}))


main()
