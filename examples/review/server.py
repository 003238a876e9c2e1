"""An MCP server for reviewing the documents of one project."""

from functools import partial
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import MCPServer, UserMessage
from mcp.server.mcpserver.exceptions import ResourceError
from mcp.server.mcpserver.resources import FunctionResource
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, EmbeddedResource, TextResourceContents, ToolAnnotations
from pydantic import BaseModel, Field

from documents import Document, Documents, Summary
from drafts import Draft, Drafts
from refusal import Refusal

PROJECT = "P-01"
READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
REPEATABLE = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)

DocumentId = Annotated[str, Field(description="A document's id, such as D-01")]


class Listing(BaseModel):
    documents: list[Summary]


def uri_of(document_id: str) -> str:
    return f"review://documents/{document_id}"


def page_of(document: Document) -> str:
    return f"# {document.title}\n\n{document.document_id}, version {document.version}\n\n{document.text}\n"


def create_server(folder: Path) -> MCPServer:
    documents = Documents(folder / "documents.json", PROJECT)
    drafts = Drafts(folder / "drafts.sqlite")
    server = MCPServer(
        "review",
        version="1.0.0",
        instructions=f"You work on project {PROJECT}. Read a document before you review it.",
    )

    @server.tool(annotations=READ_ONLY)
    def list_documents(project_id: Annotated[str, Field(description=f"Such as {PROJECT}")]) -> Listing:
        """List the documents of a project, without their text."""
        return Listing(documents=documents.summaries(project_id))

    @server.tool(annotations=READ_ONLY)
    def read_document(document_id: DocumentId) -> Document:
        """Read the whole current version of a document."""
        return documents.read(document_id)

    @server.tool(annotations=REPEATABLE)
    def save_review_draft(
        document_id: DocumentId,
        expected_version: Annotated[int, Field(description="The version that was reviewed")],
        review_text: Annotated[str, Field(min_length=1, description="The whole review")],
        request_id: Annotated[str, Field(min_length=1, description="New for each draft, the same for a retry")],
    ) -> Draft:
        """Save a review as a draft, unless the document has changed since it was read."""
        return drafts.save(documents.read(document_id), expected_version, review_text, request_id)

    @server.tool(annotations=READ_ONLY)
    def read_review_draft(draft_id: Annotated[str, Field(description="The id that saving returned")]) -> Draft:
        """Read a saved review draft."""
        draft = drafts.read(draft_id)
        # A draft may quote its document, so it is open only while the document is.
        documents.read(draft.document_id)
        return draft

    @server.resource(uri_of("{document_id}"), name="document", mime_type="text/markdown")
    def read_page(document_id: str) -> str:
        """A document, by its id."""
        try:
            return page_of(documents.read(document_id))
        except Refusal as refusal:
            raise ResourceError(str(refusal)) from refusal

    for summary in documents.summaries(PROJECT):
        server.add_resource(
            FunctionResource(
                uri=uri_of(summary.document_id),
                name=summary.document_id,
                description=summary.title,
                mime_type="text/markdown",
                fn=partial(read_page, summary.document_id),
            )
        )

    @server.prompt()
    def review_document(document_id: DocumentId) -> list[UserMessage]:
        """Review a document and save the review as a draft."""
        try:
            document = documents.read(document_id)
        except Refusal as refusal:
            raise MCPError(INVALID_PARAMS, str(refusal)) from refusal
        page = TextResourceContents(uri=uri_of(document_id), mime_type="text/markdown", text=page_of(document))
        return [
            UserMessage(EmbeddedResource(resource=page)),
            UserMessage(
                "Review this requirement. List what is missing, unclear or untestable. Then save the review "
                f"with save_review_draft, for {document_id} at version {document.version}, under a new request_id."
            ),
        ]

    return server


if __name__ == "__main__":
    create_server(Path(__file__).parent).run()
