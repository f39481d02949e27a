"""What a server's URL says about where text goes."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def host_of(url: str) -> str:
    """The host and port, without a user or password. It is empty if the URL is unusable."""
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return parts.netloc.rpartition("@")[2] if is_usable else ""


def is_loopback(url: str) -> bool:
    """Whether the URL names this machine. No name is looked up."""
    try:
        name = urlsplit(url).hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def is_same_server(one: str, other: str) -> bool:
    """Compares whole URLs, because a gateway may have a different service under each path."""
    return one.rstrip("/") == other.rstrip("/")
