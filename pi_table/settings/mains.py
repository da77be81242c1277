"""The machine's country, and its mains frequency, at twice which lamps flicker."""

# By ISO 3166 code. Japan has both frequencies, and counts as Tokyo's 50.
_COUNTRIES_AT_60_HZ = {
    "AG", "AI", "AS", "AW", "BM", "BR", "BS", "BZ", "CA", "CO", "CR", "CU", "DO", "EC", "FM", "GT",
    "GU", "GY", "HN", "HT", "KN", "KR", "KY", "LR", "MH", "MP", "MS", "MX", "NI", "PA", "PE", "PF",
    "PH", "PR", "PW", "SA", "SR", "SV", "TC", "TT", "TW", "UM", "US", "VE", "VG", "VI",
}  # fmt: skip


def local_mains_hz() -> int:
    return 60 if local_country() in _COUNTRIES_AT_60_HZ else 50


def local_country() -> str:
    """The code of the country whose time zone the machine has, if any."""
    from babel.core import get_global
    from babel.localtime import get_localzone

    try:
        zone = str(get_localzone())
    except (LookupError, OSError, ValueError):
        return ""
    zone = get_global("zone_aliases").get(zone, zone)
    return str(get_global("zone_territories").get(zone, ""))
