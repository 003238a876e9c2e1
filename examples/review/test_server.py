import json
import shutil
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import anyio
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError
from mcp.types import EmbeddedResource, TextContent, TextResourceContents

from server import create_server

pytestmark = pytest.mark.anyio

SAVE = {"document_id": "D-01", "expected_version": 3, "review_text": "导出失败时怎么办?\n", "request_id": "one"}


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
async def client(tmp_path: Path) -> AsyncIterator[Client]:
    shutil.copy(Path(__file__).with_name("documents.json"), tmp_path)
    async with Client(create_server(tmp_path)) as connected:
        yield connected


async def answer(client: Client, tool: str, **arguments: object) -> Any:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client: Client, tool: str, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    assert "cents" not in result.model_dump_json()
    assert "Supplier" not in result.model_dump_json()
    assert isinstance(result.content[0], TextContent)
    return result.content[0].text


def edit_document(folder: Path, **changes: object) -> None:
    path = folder / "documents.json"
    documents = json.loads(path.read_text(encoding="utf-8"))
    documents[0].update(changes)
    path.write_text(json.dumps(documents), encoding="utf-8")


async def test_lists_and_reads_its_own_project(client: Client) -> None:
    summary = {"document_id": "D-01", "project_id": "P-01", "version": 3, "title": "Export orders to CSV"}
    assert await answer(client, "list_documents", project_id="P-01") == {"documents": [summary]}
    document = await answer(client, "read_document", document_id="D-01")
    assert document.items() > summary.items()
    assert document["text"].endswith("<last day>.csv.")


async def test_tells_forbidden_from_missing(client: Client) -> None:
    assert "FORBIDDEN" in await refusal(client, "list_documents", project_id="P-02")
    assert "FORBIDDEN" in await refusal(client, "read_document", document_id="D-99")
    assert "FORBIDDEN" in await refusal(client, "save_review_draft", **SAVE | {"document_id": "D-99"})
    assert "NOT_FOUND" in await refusal(client, "read_document", document_id="D-404")
    assert "NOT_FOUND" in await refusal(client, "read_review_draft", draft_id="R-404")


async def test_a_conflict_saves_nothing(client: Client, tmp_path: Path) -> None:
    edit_document(tmp_path, version=4)
    assert "VERSION_CONFLICT" in await refusal(client, "save_review_draft", **SAVE)
    draft = await answer(client, "save_review_draft", **SAVE | {"expected_version": 4})
    assert draft["document_version"] == 4


async def test_a_repeat_gets_its_draft_even_after_the_document_moved(client: Client, tmp_path: Path) -> None:
    draft = await answer(client, "save_review_draft", **SAVE)
    edit_document(tmp_path, version=4)
    assert await answer(client, "save_review_draft", **SAVE) == draft
    for change in ({"review_text": "Other"}, {"expected_version": 4}):
        assert "REQUEST_ID_REUSED" in await refusal(client, "save_review_draft", **SAVE | change)


async def test_simultaneous_repeats_save_one_draft(client: Client) -> None:
    ids: list[str] = []

    async def save() -> None:
        ids.append((await answer(client, "save_review_draft", **SAVE))["draft_id"])

    async with anyio.create_task_group() as group:
        for _ in range(8):
            group.start_soon(save)
    assert ids == [ids[0]] * 8


async def test_a_draft_outlives_the_server(client: Client, tmp_path: Path) -> None:
    draft = await answer(client, "save_review_draft", **SAVE)
    assert draft["review_text"] == SAVE["review_text"]
    async with Client(create_server(tmp_path)) as restarted:
        assert await answer(restarted, "read_review_draft", draft_id=draft["draft_id"]) == draft


async def test_a_draft_closes_with_its_document(client: Client, tmp_path: Path) -> None:
    draft = await answer(client, "save_review_draft", **SAVE)
    edit_document(tmp_path, project_id="P-02")
    assert "FORBIDDEN" in await refusal(client, "read_review_draft", draft_id=draft["draft_id"])


async def test_a_broken_file_is_named_and_not_quoted(client: Client, tmp_path: Path) -> None:
    path = tmp_path / "documents.json"
    path.write_text(path.read_text(encoding="utf-8").replace('"version": 1,', ""), encoding="utf-8-sig")
    assert "documents.json[1][version]" in await refusal(client, "read_document", document_id="D-01")


async def test_resources_follow_the_file_and_its_limits(client: Client, tmp_path: Path) -> None:
    assert [each.uri for each in (await client.list_resources()).resources] == ["review://documents/D-01"]
    edit_document(tmp_path, version=4)
    page = (await client.read_resource("review://documents/D-01")).contents[0]
    assert isinstance(page, TextResourceContents)
    assert "version 4" in page.text
    with pytest.raises(MCPError, match="FORBIDDEN"):
        await client.read_resource("review://documents/D-99")


async def test_the_prompt_brings_the_document(client: Client) -> None:
    page, request = (await client.get_prompt("review_document", {"document_id": "D-01"})).messages
    assert isinstance(page.content, EmbeddedResource)
    assert "50,000 orders" in page.content.model_dump_json()
    assert isinstance(request.content, TextContent)
    assert "version 3" in request.content.text
    with pytest.raises(MCPError, match="FORBIDDEN"):
        await client.get_prompt("review_document", {"document_id": "D-99"})
