import json
import re
from collections import defaultdict
from datetime import datetime, timezone  # if zones
from datetime import datetime  # unless zones

ENTRY = re.compile(r"(\S+) (INFO|WARN|ERROR) (\w+) req=(\w+) took=(\d+)ms")


def by(key, entries):
    groups = defaultdict(list)
    for entry in entries:
        groups[entry[key]].append(entry)
    return sorted(groups.items())


entries = []
seen = set()  # if repeats
with open("inputs/app.log") as file:
    for line in file:
        if line[0].isspace():  # if continuations
            entries[-1]["lines"] += 1  # if continuations
            continue  # if continuations
        found = ENTRY.search(line)
        if not found or line in seen:  # if repeats
        if not found:  # unless repeats
            continue
        seen.add(line)  # if repeats
        stamp, level, service, _, took = found.groups()
        time = datetime.fromisoformat(stamp.replace("Z", "+00:00")).astimezone(timezone.utc)  # if zones
        time = datetime.fromisoformat(stamp[:19])  # unless zones
        entries.append(dict(time=time, hour=f"{time:%H}", level=level, service=service, took=int(took), lines=1))

errors = [entry for entry in entries if entry["level"] == "ERROR"]
# analysis

with open("output/answer.json", "w") as file:
    json.dump(answer, file, indent=2)
