"""Answers kept on disk, an item at a time, so that a broken pull resumes whatever its batches were."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ravel.sources.wikidata.service import TimedOut


class Answer(NamedTuple):
    """What a service said about one key, and on which day."""

    content: Any
    date: str


class Cache:
    """One snapshot's answers. A batch is stored in one transaction, after its whole reply has been read."""

    def __init__(self, folder: Path, snapshot: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(folder / f"{quote(snapshot, safe='')}.sqlite", timeout=60)
        self._db.execute("CREATE TABLE IF NOT EXISTS answers (question, key, json, date, PRIMARY KEY (question, key))")

    def answers(
        self, question: str, keys: Iterable[str], size: int, fetch: Callable[[list[str]], dict[str, Any]]
    ) -> dict[str, Answer]:
        """Each key's answer. Those not yet kept are fetched in batches, which are halved when they time out."""
        digest = hashlib.sha256(question.encode()).hexdigest()
        wanted = list(dict.fromkeys(keys))
        missing = [key for key in wanted if not self._select(digest, key)]
        while batch := missing[:size]:
            try:
                fetched = fetch(batch)
            except TimedOut:
                if len(batch) == 1:
                    raise
                size = len(batch) // 2
                continue
            today = datetime.now(UTC).date().isoformat()
            with self._db:
                rows = [(digest, key, json.dumps(fetched[key]), today) for key in batch]
                self._db.executemany("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?)", rows)
            del missing[:size]
        kept = {key: self._select(digest, key) for key in wanted}
        return {key: Answer(json.loads(text), date) for key, (text, date) in kept.items()}

    def answer(self, question: str, fetch: Callable[[], Any]) -> Answer:
        """The answer to a question that cannot be divided."""
        return self.answers(question, [""], 1, lambda _: {"": fetch()})[""]

    def close(self) -> None:
        self._db.close()

    def _select(self, digest: str, key: str) -> Any:
        query = "SELECT json, date FROM answers WHERE question = ? AND key = ?"
        return self._db.execute(query, (digest, key)).fetchone()
