"""The camera as the kiosk sees it: orders in, reports out.

`lookout` is the logic. `worker` runs it in a `child` process, and `stepped` in the caller's own.
"""
