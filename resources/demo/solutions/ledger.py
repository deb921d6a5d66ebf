import csv
import json
import re
from collections import defaultdict


def read(name):
    with open(f"inputs/{name}", newline="") as file:
        return list(csv.DictReader(file))


def number(text):
    value = float(re.sub(r"[^0-9.]", "", text))  # if credits
    return -value if text.startswith("(") else value  # if credits
    return float(re.sub(r"[^0-9.]", "", text))  # unless credits


def by(key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return sorted(groups.items())


def net(group):
    return sum(row["amount"] for row in group)


rows = [{**row, "amount": number(row["amount"])} for row in read("ledger.csv")]
rows = list({row["entry"]: row for row in rows}.values())  # if repeats
# analysis

with open("output/answer.json", "w") as file:
    json.dump({key: round(value, 2) for key, value in answer.items()}, file, indent=2)
