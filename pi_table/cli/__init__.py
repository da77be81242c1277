"""The `pi-table` command. Heavy libraries load only in the commands that need them."""
