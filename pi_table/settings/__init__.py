"""The host's settings. `schema` describes each one, and `file` loads and saves them."""

from pi_table.settings.schema import Settings

__all__ = ["Settings"]
