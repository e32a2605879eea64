"""`take`: ann claims a task and works on it. `pass_on`: bob waits for it, is handed it, and releases it."""

import asyncio
import sys

from guest import Guest


async def take():
    ann = await Guest.join("ann")
    await ann.claim("build", paths=["src"])
    await ann.next_of("claim_granted")
    await ann.update_task("build", status="working")
    await ann.save_checkpoint("build", "half done")
    await ann.next_of("checkpoint_saved")


async def pass_on():
    ann, bob = await Guest.join("ann"), await Guest.join("bob")
    await bob.claim("other", paths=["src/api"])
    print((await bob.next_of("claim_denied"))["reason_code"])
    await bob.request_wait("build")
    print((await bob.next_of("wait_granted"))["holder"])
    await ann.handoff("build", "bob")
    claim = await bob.next_of("handoff_granted")
    print(f"{claim['status']}: {claim['checkpoint']}")
    await bob.release("build", known_failures=["flaky"])
    print((await ann.next_of("release_granted"))["receipt"]["epistemic_status"])


asyncio.run({"take": take, "pass_on": pass_on}[sys.argv[1]]())
