"""The documents, and who may read them."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from refusal import Refusal


class Summary(BaseModel):
    document_id: str
    project_id: str
    version: int
    title: str


class Document(Summary):
    text: str


DOCUMENT_LIST = TypeAdapter(list[Document])


@dataclass(frozen=True)
class Documents:
    """Reads the file on every use, so an edit counts at once."""

    path: Path
    allowed_project: str

    def summaries(self, project_id: str) -> list[Summary]:
        if project_id != self.allowed_project:
            raise Refusal("FORBIDDEN", f"You may not read project {project_id}.")
        return [
            Summary(**document.model_dump(exclude={"text"}))
            for document in self._load()
            if document.project_id == project_id
        ]

    def read(self, document_id: str) -> Document:
        document = next((each for each in self._load() if each.document_id == document_id), None)
        if document is None:
            raise Refusal("NOT_FOUND", f"There is no document {document_id}.")
        if document.project_id != self.allowed_project:
            raise Refusal("FORBIDDEN", f"You may not read document {document_id}.")
        return document

    def _load(self) -> list[Document]:
        try:
            return DOCUMENT_LIST.validate_json(self.path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeError) as error:
            raise Refusal("UNREADABLE", f"{self.path.name} cannot be read: {error}") from error
        except ValidationError as error:
            # The whole error quotes the file, and with it documents that are off limits.
            first = error.errors()[0]
            place = "".join(f"[{part}]" for part in first["loc"])
            raise Refusal("UNREADABLE", f"{self.path.name}{place}: {first['msg']}") from None
