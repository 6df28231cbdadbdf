"""Loads the certificate of the TLS port."""

import logging
import ssl
from contextlib import suppress
from pathlib import Path

from mud.core.errors import MudError

log = logging.getLogger(__name__)


class Certificate:
    """The host's TLS certificate. It is read again when its files change, so a renewal needs no restart."""

    def __init__(self, certificate: Path, key: Path | None) -> None:
        """`key` is None if the certificate's file holds the key too."""
        self._certificate, self._key = certificate, key
        self._loaded_times = self._reported_times = self._modification_times()
        self._context = self._load()

    def context(self) -> ssl.SSLContext:
        """Return the context for a new connection."""
        if (times := self._modification_times()) != self._loaded_times:
            try:
                self._context, self._loaded_times = self._load(), times
            except MudError as error:  # It is tried again, since a mended permission changes no time.
                if times != self._reported_times:
                    log.error("The old certificate stays in use. %s", error)
                self._reported_times = times
        return self._context

    def _modification_times(self) -> list[int]:
        with suppress(OSError):
            return [path.stat().st_mtime_ns for path in (self._certificate, self._key) if path]
        return []

    def _load(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            context.load_cert_chain(self._certificate, self._key, password="")
        except OSError as error:
            files = " and ".join(str(path) for path in (self._certificate, self._key) if path)
            cause = "" if isinstance(error, ssl.SSLError) else f" ({error.strerror})"
            raise MudError(
                f"Cannot use {files} for TLS{cause}. They must hold a PEM certificate and its key, with no passphrase."
            ) from None
        return context
