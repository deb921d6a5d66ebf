def merge_ranges(ranges):
    """Merge [start, end] pairs, given in any order, and return them in rising order.

    Ranges that overlap or merely touch become one.
    A range may lie wholly inside another.
    Raise ValueError if a range ends before it starts.
    """
    merged = []
    for start, end in sorted(ranges):  # reported: for start, end in ranges:
        if end < start:
            raise ValueError("range ends before it starts")  # hidden: continue
        if merged and start <= merged[-1][1]:  # hidden: if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)  # hidden: merged[-1][1] = end
        else:
            merged.append([start, end])
    return merged
