"""JSON over HTTP, with a rate limit, a time limit and retries."""

import random
import ssl
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import msgspec

from noisebench.adapters.base import DEFAULT_TIMEOUT, Adapter, Options, Unreachable, no_reply
from noisebench.adapters.credentials import hide, split_secrets
from noisebench.adapters.messages import MAX_REPLY_BYTES, UNREADABLE
from noisebench.console import say
from noisebench.errors import InputError, ModelError

# Waits grow from this by 1.6 times a try: 15 s in all over 14 tries, and 100 s over 18.
FIRST_WAIT = 0.02
TRIES = 14
TRIES_WHEN_THROTTLED = 18
TRIES_AT_FIRST = 9  # A server that has never answered is most likely not running.
TRIES_WHEN_LATE = 3
LONGEST_RETRY_AFTER = 900


class Refused(Unreachable):
    """The server turned down the address or the credentials; trying again will not help."""


class Remote(Adapter):
    """A model behind a server. A subclass's `predict` calls `request`, from several threads."""

    concurrency = 4
    interval = 0.0  # the least time between two requests

    def __init__(self, name: str, url: str, options: Options) -> None:
        name, secrets = split_secrets(name)
        super().__init__(name, options)
        self.address, in_url = split_secrets(url)
        self.secrets = secrets | in_url
        try:
            self.url = httpx.URL(url)
        except httpx.InvalidURL:
            self.url = httpx.URL()
        if self.url.scheme not in ("http", "https") or not self.url.host:
            raise InputError(f"{name}: the address must be like http://localhost:8000/path.")
        # Each try has the time limit, so a call of `predict` as a whole has none.
        self._limit, self.timeout = options.timeout or DEFAULT_TIMEOUT, None
        self._client = httpx.Client(
            headers={"User-Agent": "noisebench", "Accept": "application/json"},
            timeout=self._limit,
            limits=httpx.Limits(max_keepalive_connections=self.concurrency),
            # Loading the certificates takes longer than a small run over plain HTTP.
            verify=self.url.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )
        self._has_answered = False
        self._next_turn = 0.0
        self._lock = threading.Lock()
        self._closed = threading.Event()

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def below(self, path: str) -> httpx.URL:
        """The address with this path appended, and its query string kept."""
        return self.url.copy_with(path=f"{self.url.path.rstrip('/')}/{path}")

    def request(self, method: str, url: httpx.URL | str, **parts: Any) -> Any:
        """The decoded JSON reply. `parts` are those of `httpx.request`."""
        tries = late = 0
        while True:
            tries += 1
            allowed = TRIES if self._has_answered else TRIES_AT_FIRST
            error_kind: type[ModelError] = Unreachable
            self._wait_for_turn()
            try:
                response, body = self._fetch(method, url, parts)
            except httpx.TimeoutException:
                cause, late = no_reply(self._limit), late + 1
            except httpx.LocalProtocolError:  # Its message would quote the header.
                raise Unreachable("a header holds a character that HTTP does not allow") from None
            except httpx.RequestError as error:
                cause = f"the connection failed: {error}"
            else:
                if response.is_success:
                    self._has_answered = True
                    return self._decode(body)
                status = response.status_code
                cause = f"HTTP {status} {response.reason_phrase}: {self._quote(body)}"
                if status == 429:
                    allowed = TRIES_WHEN_THROTTLED
                elif status == 500:
                    error_kind = ModelError  # One utterance may be what crashes it.
                elif status in (400, 413, 422):
                    raise ModelError(cause)
                elif status == 501 or (status < 500 and status != 408):
                    raise Refused(cause)
                self._honour(response.headers.get("Retry-After", ""), cause)
            if tries >= allowed or late >= TRIES_WHEN_LATE:
                raise error_kind(f"{cause} (tried {tries} times)")
            self._closed.wait(FIRST_WAIT * 1.6 ** (tries - 1) * random.uniform(0.8, 1.2))

    def _fetch(
        self, method: str, url: httpx.URL | str, parts: dict[str, Any]
    ) -> tuple[httpx.Response, bytearray]:
        deadline, body = time.monotonic() + self._limit, bytearray()
        with self._client.stream(method, url, **parts) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise Unreachable(f"the reply is over {MAX_REPLY_BYTES >> 20} MB")
                if time.monotonic() > deadline:  # httpx limits each read, not their sum.
                    raise httpx.ReadTimeout("")
        return response, body

    def _decode(self, body: bytearray) -> Any:
        try:
            return msgspec.json.decode(body)
        except UNREADABLE:
            raise ModelError(f"the reply is not JSON: {self._quote(body)}") from None

    def _quote(self, body: bytearray) -> str:
        text = hide(body[:10_000].decode(errors="replace"), self.secrets)
        return " ".join(text.split())[:500] or "an empty body"

    def _wait_for_turn(self) -> None:
        while not self._closed.is_set():
            with self._lock:
                now = time.monotonic()
                if (wait := self._next_turn - now) <= 0:
                    self._next_turn = now + self.interval
                    return
            self._closed.wait(wait)
        raise Unreachable("the run has ended")

    def _honour(self, retry_after: str, cause: str) -> None:
        """Hold back every thread, not only the one that was told to wait."""
        wait = _seconds(retry_after)
        if wait > LONGEST_RETRY_AFTER:
            raise Unreachable(f"{cause}; it asks for a wait of {wait:,.0f} s, so try again later")
        with self._lock:
            until = time.monotonic() + wait
            if wait >= 5 and until > self._next_turn + 1:
                say(f"The server asks for a wait of {wait:.0f} s.")
            self._next_turn = max(self._next_turn, until)


def _seconds(retry_after: str) -> float:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0
