"""The phones. A worker process speaks HTTP, and the kiosk's own process decides everything.

`server` and `guards` run in the worker. `messages` has all that passes between the two.
"""
