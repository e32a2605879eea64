"""An MCP server on the official SDK: over stdio, or over HTTP with a port and a Bearer token as its arguments."""

import os
import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import Response

server = MCPServer("tools", log_level="WARNING")


@server.tool()
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.tool(name="stock.level")
def stock_level() -> str:
    """Has a name that no model's API allows."""
    return "12 left"


@server.tool()
def refuse() -> str:
    raise ToolError("the order is closed")


@server.tool()
def variable(name: str) -> str:
    return os.environ.get(name, "unset")


@server.tool()
def die() -> str:
    os._exit(1)


def serve_http(port, token):
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        is_allowed = scope["type"] != "http" or (b"authorization", f"Bearer {token}".encode()) in scope["headers"]
        await (app if is_allowed else Response(status_code=401))(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", int(port)))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="warning")).run([listener])


if __name__ == "__main__":
    serve_http(*sys.argv[1:]) if sys.argv[1:] else server.run()
