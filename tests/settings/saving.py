from dataclasses import replace

from pi_table.settings.file import load_settings, save_settings


def save(**changes):
    before = load_settings()[0]
    save_settings(before, replace(before, **changes))
