"""A caller on the official A2A client: it sends a task, streams a second, and cancels a third.

SYNAPSE_URL=... SYNAPSE_TOKEN=<a Mind Key or a person's token> python a2a_caller.py AGENT
"""

import asyncio
import os
import sys

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, new_text_message
from a2a.types import CancelTaskRequest, GetTaskRequest, Role, SendMessageRequest, TaskState
from a2a.utils.errors import TaskNotCancelableError


def saying(text):
    return SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER))


def report(task):
    print(TaskState.Name(task.status.state), *map(get_artifact_text, task.artifacts), flush=True)


async def main(agent):
    url, headers = (
        f"{os.environ['SYNAPSE_URL']}/a2a/{agent}",
        {"Authorization": f"Bearer {os.environ['SYNAPSE_TOKEN']}"},
    )
    async with httpx.AsyncClient(headers=headers, timeout=30) as http:

        async def connect(**options):
            return await create_client(url, ClientConfig(httpx_client=http, **options))

        client = await connect(streaming=False)
        [sent] = [event async for event in client.send_message(saying("Which port?"))]
        report(sent.task)
        try:
            await client.cancel_task(CancelTaskRequest(id=sent.task.id))
        except TaskNotCancelableError:
            print("too late to cancel", flush=True)

        async for event in (await connect(streaming=True)).send_message(saying("Explain")):
            if event.HasField("task"):
                streamed = event.task
            elif text := get_artifact_text(event.artifact_update.artifact):
                print("piece", text, flush=True)
        report(await client.get_task(GetTaskRequest(id=streamed.id)))

        [sent] = [event async for event in (await connect(streaming=False, polling=True)).send_message(saying("Wait"))]
        report(sent.task)
        report(await client.cancel_task(CancelTaskRequest(id=sent.task.id)))


asyncio.run(main(*sys.argv[1:]))
