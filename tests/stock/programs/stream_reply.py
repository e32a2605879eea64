"""One stock agent streams a reply, and another prints it: the example of the stock client's documentation."""

import asyncio
import os

from synapse_channel import SynapseAgent
from synapse_channel.core.streaming import StreamConsumer, parse_stream_frame

use = print


async def join(name, on_message=None):
    uri, token = os.environ["SYNAPSE_URI"], os.environ["SYNAPSE_TOKEN"]
    agent = SynapseAgent(name, on_message, uri=uri, token=token, verbose=False)
    connection = asyncio.create_task(agent.connect())
    assert await agent.wait_until_ready(20), f"{name} got no welcome"
    return agent, connection


async def main():
    received_messages = []
    ended = asyncio.Event()

    async def collect(message):
        received_messages.append(message)
        if message.get("frame_type") in ("done", "abort"):
            ended.set()

    _planner, _reading = await join("planner", collect)
    agent, _writing = await join("writer")

    stream_id = await agent.stream_reply(
        ["partial ", "answer ", "text"],
        target="planner",
    )

    await ended.wait()

    consumer = StreamConsumer(stream_id)
    for message in received_messages:  # the agent's inbound chat frames
        frame = parse_stream_frame(message)
        if frame is not None and frame.stream_id == stream_id:
            consumer.accept(frame)  # raises on a bound/order violation
    if consumer.closed and not consumer.aborted:
        use(consumer.text)  # the reassembled body


asyncio.run(main())
