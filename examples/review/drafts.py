"""Saved review drafts. They outlive the server, and a repeated request saves nothing new."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel

from documents import Document
from refusal import Refusal

SCHEMA = """
CREATE TABLE IF NOT EXISTS drafts_v1 (
    draft_id TEXT PRIMARY KEY,
    request_id TEXT NOT NULL UNIQUE,
    document_id TEXT NOT NULL,
    document_version INTEGER NOT NULL,
    review_text TEXT NOT NULL
)
"""


class Draft(BaseModel):
    draft_id: str
    request_id: str
    document_id: str
    document_version: int
    review_text: str


@dataclass(frozen=True)
class Drafts:
    path: Path

    def save(self, document: Document, expected_version: int, review_text: str, request_id: str) -> Draft:
        draft = Draft(
            draft_id=f"R-{uuid4().hex[:12]}",
            request_id=request_id,
            document_id=document.document_id,
            document_version=expected_version,
            review_text=review_text,
        )
        with self._transaction() as database:
            # A repeat is recognised first: it must get its draft even after the document has moved on.
            row = database.execute("SELECT * FROM drafts_v1 WHERE request_id = ?", [request_id]).fetchone()
            if row is not None:
                earlier = Draft(**row)
                if earlier != draft.model_copy(update={"draft_id": earlier.draft_id}):
                    raise Refusal("REQUEST_ID_REUSED", f"Request {request_id} already saved a different draft.")
                return earlier
            if document.version != expected_version:
                raise Refusal(
                    "VERSION_CONFLICT",
                    f"{document.document_id} is at version {document.version}, not {expected_version}. "
                    "Nothing was saved. Read it again.",
                )
            database.execute(
                "INSERT INTO drafts_v1 VALUES (:draft_id, :request_id, :document_id, :document_version, :review_text)",
                draft.model_dump(),
            )
        return draft

    def read(self, draft_id: str) -> Draft:
        with self._transaction() as database:
            row = database.execute("SELECT * FROM drafts_v1 WHERE draft_id = ?", [draft_id]).fetchone()
        if row is None:
            raise Refusal("NOT_FOUND", f"There is no draft {draft_id}.")
        return Draft(**row)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path)) as database, database:
            database.row_factory = sqlite3.Row
            database.execute("BEGIN IMMEDIATE")
            database.execute(SCHEMA)
            yield database
