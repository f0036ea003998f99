"""The client of Wikipedia."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import httpx
import requests
import wikipediaapi

from ravel.errors import RavelError
from ravel.sources.wikidata.cache import Cache
from ravel.sources.wikidata.service import Service, Unanswered, refusal

INTROS_PER_REQUEST = 20
SEARCH_HITS = 3
PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch-", "search-error")


class Page(NamedTuple):
    """An article's plain text, as of one revision."""

    title: str
    revision: int
    text: str
    date: str


class Wikipedia(httpx.BaseTransport):
    """Cached articles and searches.

    It is also the transport of wikipedia-api, which by itself has no throttle, knows only one host and takes an
    error for an empty result.
    """

    def __init__(self, service: Service, cache: Cache, session: requests.Session) -> None:
        self._service, self._cache, self._session = service, cache, session
        self._api = wikipediaapi.Wikipedia(service.agent, max_retries=0, transport=self)

    def pages(self, titles: Iterable[str], intro: bool) -> dict[str, Page]:
        """The articles, or their introductions, without missing pages and disambiguation pages."""
        question, size = ("intro", INTROS_PER_REQUEST) if intro else ("article", 1)
        answers = self._cache.answers(question, titles, size, partial(self._fetch_pages, intro))
        return {title: Page(**page, date=date) for title, (page, date) in answers.items() if page}

    def search(self, phrase: str) -> list[str]:
        """The titles of the best articles whose text holds the phrase."""
        quoted = '"' + " ".join(re.sub(r'["\\*?~]', " ", phrase).split()) + '"'
        return self._cache.answer(
            f"search {quoted}", lambda: list(self._api.search(quoted, limit=SEARCH_HITS, what="text").pages)
        ).content

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        return httpx.Response(200, json=self._ask(dict(request.url.params)))

    def _fetch_pages(self, intro: bool, titles: list[str]) -> dict[str, dict[str, Any] | None]:
        params = {
            "prop": "extracts|info|pageprops",
            "ppprop": "disambiguation",
            "explaintext": "1",
            "redirects": "1",
            # With this separator a title may hold any printable character.
            "titles": "".join(f"\x1f{title}" for title in titles),
        } | ({"exintro": "1"} if intro else {})
        pages: dict[str, dict[str, Any]] = {}
        moves: dict[str, dict[str, str]] = {"normalized": {}, "redirects": {}}
        more: dict[str, str] | None = {}
        while more is not None:
            reply = self._ask(params | more)
            for page in reply["query"].get("pages", {}).values():
                pages.setdefault(page["title"], {}).update(page)
            for kind, moved in moves.items():
                moved.update((move["from"], move["to"]) for move in reply["query"].get(kind, []))
            more = reply.get("continue")
        normal = {title: moves["normalized"].get(title, title) for title in titles}
        return {title: self._article(pages.get(moves["redirects"].get(to, to), {})) for title, to in normal.items()}

    def _article(self, page: dict[str, Any]) -> dict[str, Any] | None:
        if "pageid" not in page or "disambiguation" in page.get("pageprops", {}):
            return None
        if "extract" not in page:
            url = self._service.settings.wikipedia_api
            raise RavelError(f"{url} gave no text for {page['title']!r}; it needs the TextExtracts extension")
        return {"title": page["title"], "revision": page["lastrevid"], "text": page["extract"]}

    def _ask(self, params: dict[str, str]) -> dict[str, Any]:
        return self._service.call(partial(self._send, params | {"action": "query", "format": "json", "maxlag": "5"}))

    def _send(self, params: dict[str, str]) -> dict[str, Any]:
        url, timeout = self._service.settings.wikipedia_api, self._service.settings.timeout
        try:
            response = self._session.get(
                url, params=params, headers={"User-Agent": self._service.agent}, timeout=timeout
            )
            retry_after = response.headers.get("Retry-After")
            if response.status_code != 200:
                raise refusal(url, response.status_code, retry_after)
            reply = response.json()
        except requests.JSONDecodeError as error:
            raise Unanswered(f"{url} sent a reply that is cut or is not JSON") from error
        except requests.RequestException as error:
            raise Unanswered(f"{url} gave no whole reply ({type(error).__name__})") from error
        match reply:
            case {"error": {"code": str(code), "info": info}} if not code.startswith(PASSING_ERRORS):
                raise RavelError(f"{url} rejected a request ({code}): {info}")
            case {"error": {"code": code}}:
                raise Unanswered(f"{url} is busy ({code})", retry_after)
            case {"warnings": {"search": {"*": str(warning)}}} if "timed out" in warning:
                raise Unanswered(f"{url} gave only part of a search")
            case {"query": {"pages": _} | {"search": _} | {"interwiki": _}}:
                return reply
        raise Unanswered(f"{url} sent a reply that is no query result")
