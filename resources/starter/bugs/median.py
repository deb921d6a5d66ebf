def median(values):
    """Return the middle of the values by size.

    With an even number of values, return the exact mean of the two in the middle.
    None marks a missing value and is skipped; zero is a value like any other.
    Raise ValueError if there are no values.
    """
    known = [value for value in values if value is not None]  # hidden: known = [value for value in values if value]
    if not known:
        raise ValueError("no values")  # hidden: return None
    ordered = sorted(known)  # reported: ordered = list(known)
    middle = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2  # hidden: return (ordered[middle - 1] + ordered[middle]) // 2
