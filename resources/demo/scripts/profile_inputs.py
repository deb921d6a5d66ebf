"""Report each input's length and its repeated lines, which a glance at the top would miss."""

import os
from collections import Counter

for name in sorted(os.listdir("inputs")):
    with open(os.path.join("inputs", name), encoding="utf-8-sig", errors="replace") as file:
        lines = [line for line in file.read().splitlines() if line.strip()]
    print(f"{name}: {len(lines)} lines")
    # An indented line belongs to the record above it, and may well recur.
    for line, count in Counter(line for line in lines if not line[0].isspace()).items():
        if count > 1:
            print(f"  repeated {count} times: {line}")
