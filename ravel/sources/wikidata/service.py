"""How both services are treated: identified, at a limited rate, and tried again when they falter."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ravel.errors import RavelError
from ravel.sources.wikidata.settings import WikidataSettings

T = TypeVar("T")
log = logging.getLogger(__name__)


class Unanswered(RavelError):
    """A request failed in a way that may pass."""

    def __init__(self, reason: str, retry_after: str | None = None) -> None:
        super().__init__(reason)
        self.pause = 0.0
        with suppress(InvalidHeader):
            self.pause = Retry().parse_retry_after(retry_after or "0")


class TimedOut(Unanswered):
    """A request failed in a way that a smaller one may not."""


class Service:
    """The pace of the requests to one service."""

    def __init__(self, settings: WikidataSettings) -> None:
        contact = (settings.contact or "").strip()
        if not (contact and contact.isascii() and contact.isprintable()):
            raise RavelError(
                "Wikimedia asks who is calling: give your e-mail address or web page, in ASCII, as --contact or "
                "wikidata.contact"
            )
        self.agent = f"ravel-bench ({contact}) bot"
        self.settings = settings
        self._free_at = 0.0

    def call(self, send: Callable[[], T], divisible: bool = False) -> T:
        """Send until it succeeds. A `divisible` request that times out is handed back at once, to be halved."""
        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, Unanswered) and not (divisible and isinstance(error, TimedOut))
            ),
            stop=stop_after_attempt(self.settings.attempts),
            wait=wait_exponential(multiplier=self.settings.backoff),
            reraise=True,
        )
        return retrying(self._send_in_turn, send)

    def _send_in_turn(self, send: Callable[[], T]) -> T:
        time.sleep(max(0.0, self._free_at - time.monotonic()))
        self._free_at = time.monotonic() + 60 / self.settings.requests_per_minute
        try:
            return send()
        except Unanswered as error:
            pause = max(error.pause, self.settings.backoff)
            self._free_at = max(self._free_at, time.monotonic() + pause)
            log.warning("%s; pausing for at least %.0f s", error, pause)
            raise


def refusal(url: str, status: int, retry_after: str | None) -> RavelError:
    """The error that an HTTP status stands for."""
    if status == 403:
        return RavelError(
            f"{url} refused the request (403): the contact was not accepted, or this address is banned for too many "
            "requests. Check the contact, and wait a day before pulling again"
        )
    return (TimedOut if status in (500, 504) else Unanswered)(f"{url} answered with status {status}", retry_after)
