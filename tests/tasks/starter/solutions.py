"""Solves the starter tasks from their prompts and inputs alone, sharing nothing with the generator."""

import csv
import io
import json
import re
from datetime import datetime, timedelta
from decimal import Decimal

FIXED = {
    "median": """
def median(values):
    xs = sorted(v for v in values if v is not None)
    if len(xs) == 0:
        raise ValueError
    return (xs[(len(xs) - 1) // 2] + xs[len(xs) // 2]) / 2
""",
    "slugify": """
import string
def slugify(title: str, limit: int) -> str:
    keep = string.ascii_lowercase + string.digits
    words = "".join(c if c in keep else " " for c in title.lower()).split()
    return "-".join(words)[:limit].strip("-") or "untitled"
if __name__ == "__main__":
    import sys
    print(slugify(sys.argv[1], 9))
""",
    "paginate": """
from __future__ import annotations
import math
def paginate(items: list[int], page, size):
    pages = math.ceil(len(items) / size) or 1
    if page not in range(1, pages + 1):
        raise ValueError(f"{page}")
    return dict(pages=pages, items=items[size * page - size : size * page])
""",
    "merge_ranges": """
from typing import List
def merge_ranges(ranges: List[List[int]]):
    if any(a > b for a, b in ranges):
        raise ValueError
    starts = sorted({a for a, _ in ranges if not any(c < a <= d for c, d in ranges)})
    ends = sorted({b for _, b in ranges if not any(c <= b < d for c, d in ranges)})
    return list(zip(starts, ends))
""",
    "parse_duration": """
class Malformed(ValueError):
    def __init__(self):
        super().__init__("malformed")
def parse_duration(text):
    total, digits, seen = 0, "", False
    for c in text.lower():
        if c.isdigit():
            digits += c
        elif c in "smhd" and digits:
            total, digits, seen = total + int(digits) * [1, 60, 60**2, 24 * 60**2]["smhd".index(c)], "", True
        elif c != " ":
            raise Malformed()
    if digits or not seen:
        raise Malformed()
    return total
""",
    "split_bill": """
from collections import defaultdict
def split_bill(cents, names):
    people = sorted(set(names), key=names.index)
    if cents < 0 or not people:
        raise ValueError
    shares = defaultdict(int)
    for cent in range(cents):
        shares[people[cent % len(people)]] += 1
    return shares
""",
    "compare_versions": """
import re
def compare_versions(a, b):
    x, y = ([int(n) for n in re.findall(r"\\d+", v + ".0.0")][:3] + [-v.count("-rc")] for v in (a, b))
    return 0 if x == y else 1 if x > y else -1
""",
    "top_words": """
import re
from collections import Counter
def top_words(text, n):
    return [word for word, _ in Counter(sorted(re.sub(r"[^a-z']", r" ", text.lower()).split())).most_common(n)]
""",
}


def money(text):
    return Decimal(text.replace(",", "").replace("(", "-").strip(")%"))


def ledger(name, inputs, careful):
    table = lambda file: list(csv.reader(io.StringIO(inputs[file])))[1:]
    rows = [(i, d, a, v, money(m)) for i, d, a, v, m in table("ledger.csv")]
    rows = set(rows) if careful else [(*row[:4], abs(row[4])) for row in rows]
    amounts = [row[4] for row in rows]

    def total(key, weight=lambda row: 1):
        return {key(r): sum(s[4] * weight(s) for s in rows if key(s) == key(r)) for r in rows}

    account, vendor = (lambda row: row[2]), (lambda row: row[3])
    answer = {
        "1": lambda: total(account),
        "2": lambda: total(lambda row: row[1][:7]),
        "3": lambda: {a: money(b) - total(account)[a] for a, b in table("budget.csv")},
        "4": lambda: {v: t / sum(row[3] == v for row in rows) for v, t in total(vendor).items()},
        "5": lambda: dict(
            entries=len(rows), credits=sum(m < 0 for m in amounts), largest=max(amounts), net=sum(amounts)
        ),
        "6": lambda: total(account, lambda row: 1 if int(row[1][5:7]) > 3 else -1),
        "7": lambda: {v: total(vendor)[v] * money(rate) / 100 for v, rate in table("rates.csv")},
        "8": lambda: total(vendor, lambda row: int(abs(row[4]) >= 500)),
    }[name[-1]]()
    return {key: float(round(value, 2)) for key, value in answer.items()}


def log(name, inputs, careful):
    text = inputs["app.log"]
    blocks = set(re.findall(r"^\S.*\n(?: .*\n)*", text, re.M)) if careful else re.findall(r"\d{4}-.*\n", text)
    entries = []
    for block in blocks:
        stamp, level, service, _, took = block.split()[:5]
        time = datetime.fromisoformat(stamp[:19]) - timedelta(hours=int(stamp[19:22].strip("Z") or 0) * careful)
        entries.append((str(time.time()), level, service, int(took[5:-2]), block.count("\n"), time))

    def each(key, figure, among=entries):
        return {key(e): figure([f for f in among if key(f) == key(e)]) for e in among}

    service, errors = (lambda e: e[2]), [e for e in entries if e[1] == "ERROR"]
    return {
        "1": lambda: each(service, len, errors),
        "2": lambda: each(lambda e: e[0][:2], len),
        "3": lambda: each(service, lambda es: round(sum(e[3] for e in es) / len(es), 2)),
        "4": lambda: each(service, lambda es: min(es)[0], errors),
        "5": lambda: each(lambda e: e[1], lambda es: sum(e[0] < "11" for e in es)),
        "6": lambda: each(service, lambda es: (max(es)[5] - min(es)[5]).seconds),
        "7": lambda: each(service, lambda es: max(es, key=lambda e: e[3])[0]),
        "8": lambda: each(service, lambda es: max(e[4] for e in es)),
    }[name[-1]]()


def solve(task_id, inputs, careful):
    """Deliverables by name. Without care, every trap is fallen into and a faulty module is handed back as it is."""
    domain, name = task_id.split("/")
    if domain == "bugs":
        return {file: FIXED[file[:-3]] if careful else text for file, text in inputs.items()}
    return {"answer.json": json.dumps((ledger if domain == "accounting" else log)(name, inputs, careful))}
