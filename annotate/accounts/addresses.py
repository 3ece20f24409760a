"""Where a request comes from, so that wrong passwords lock an account only at the address that sent them."""

from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends its client to X-Forwarded-For, so the header is believed only as far as our own wrote it."""
    found = None
    for hop in reversed([*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]):
        try:
            address = ip_address(hop.strip())
        except ValueError:
            break
        found = getattr(address, "ipv4_mapped", None) or address
        if not any(found in network for network in settings.LIGATURE_PROXY):
            break
    return str(found) if found else None
