"""Runs after the agent has finished, in a sandbox of its own. No agent or stage sees this folder."""

import json

EXPECTED = {"North": 158.40, "South": 1240.00, "West": 120.00}


def is_right(region):
    # A checker that crashes leaves the rollout ungraded, so missing or malformed output must score 0.
    try:
        with open("/workspace/output/revenue.json", encoding="utf-8-sig") as file:
            return abs(json.load(file)[region] - EXPECTED[region]) < 0.005
    except Exception:
        return False


print(json.dumps({"passed": sum(map(is_right, EXPECTED)), "total": len(EXPECTED)}))
