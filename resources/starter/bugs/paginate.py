def paginate(items, page, size):
    """Return {"items": the items on this page, "pages": the number of pages}.

    Pages count from 1, and the last one may be short.
    An empty list still has one page.
    Raise ValueError if there is no such page.
    """
    pages = (len(items) + size - 1) // size  # hidden: pages = len(items) // size
    pages = max(pages, 1)  # hidden: pages = max(pages, 0)
    if page < 1 or page > pages:  # hidden: if page > pages:
        raise ValueError("no such page")
    start = (page - 1) * size  # reported: start = page * size
    return {"items": items[start : start + size], "pages": pages}
