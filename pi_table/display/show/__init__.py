"""The pages that are only for show. Each is painted at a `time`; infinity is its still picture."""
