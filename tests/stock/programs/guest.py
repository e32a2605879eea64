import asyncio
import os

from synapse_channel import SynapseAgent


class Guest(SynapseAgent):
    """A stock agent whose frames can be awaited."""

    @classmethod
    async def join(cls, name, **options):
        frames = asyncio.Queue()
        uri, token = os.environ["SYNAPSE_URI"], os.environ["SYNAPSE_TOKEN"]
        guest = cls(name, frames.put, uri=uri, token=token, verbose=False, **options)
        guest.frames, guest.serving = frames, asyncio.create_task(guest.connect())
        assert await guest.wait_until_ready(20), f"{name} got no welcome"
        return guest

    async def next_of(self, kind):
        while (frame := await self.frames.get())["type"] != kind:
            assert frame["type"] != "error", frame
        return frame
