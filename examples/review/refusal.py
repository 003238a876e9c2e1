from typing import Literal

from mcp.server.mcpserver.exceptions import ToolError

Code = Literal["FORBIDDEN", "NOT_FOUND", "VERSION_CONFLICT", "REQUEST_ID_REUSED", "UNREADABLE"]


class Refusal(ToolError):
    """An expected failure. Its code lets a model tell one kind from another."""

    def __init__(self, code: Code, reason: str) -> None:
        super().__init__(f"{code}: {reason}")
