"""bob reads the mail that ann sent earlier, and ann hears that it has arrived."""

import asyncio

from guest import Guest


async def main():
    ann, bob = await Guest.join("ann"), await Guest.join("bob", mailbox=True)
    print((await bob.next_of("chat"))["payload"])
    print("delivered to", (await ann.next_of("delivery_receipt"))["recipients"])


asyncio.run(main())
