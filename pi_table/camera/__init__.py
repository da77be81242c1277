"""The camera as the kiosk sees it: orders in, reports out.

`pipeline` is the logic, and `loop` feeds it from a real camera. `supervisor` runs those in a
`process` of their own. `recorded` runs the pipeline in the caller's process. `recorder`
makes clips from the `frame_buffer`, for the `clip_store`.
"""
