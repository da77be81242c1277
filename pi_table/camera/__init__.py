"""The camera as the kiosk sees it: orders in, reports out.

`pipeline` is the logic. `supervisor` runs it in a `process` of its own, and `recorded` in the
caller's.
"""
