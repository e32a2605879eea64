"""An agent on the official MCP client: it takes a message, asks a question about it, and answers.

SYNAPSE_URL=... SYNAPSE_TOKEN=<a Mind Key> python mcp_agent.py http|PATH_OF_SYNAPSE_HUB auto|legacy
"""

import asyncio
import json
import os
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


async def main(transport, mode):
    async with httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {os.environ['SYNAPSE_TOKEN']}"}, timeout=60
    ) as http:
        if transport == "http":
            server = streamable_http_client(os.environ["SYNAPSE_URL"] + "/mcp", http_client=http)
        else:
            server = StdioServerParameters(command=transport, args=["mcp"], env=dict(os.environ))
        async with Client(server, mode=mode) as client:
            await work(client)


async def work(client):
    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result
        return json.loads(result.content[0].text)

    print(client.protocol_version, *(tool.name for tool in (await client.list_tools()).tools), flush=True)
    [message] = (await call("inbox", wait=30))["messages"]
    question = await call("ask", content=f"{message['content']}: where?", options=["staging", "production"], wait=0)
    print(question["question_id"], flush=True)
    answer = (await call("await_answer", question_id=question["question_id"]))["answer"]
    await call("send", content=f"Deployed to {answer['content']}", reply_to_id=message["id"])
    assert (await client.call_tool("send", {"content": "Hello", "target": "nobody"})).is_error


asyncio.run(main(*sys.argv[1:]))
