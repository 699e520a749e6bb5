"""`loba-client --solo --web`, and a browser that follows the link that it prints."""

from contextlib import asynccontextmanager

from tests.support.piped_client import PipedClient


@asynccontextmanager
async def solo_page(browser, home, *flags, **options):
    with PipedClient(home, "--solo", "--web", *flags, wrapper=("env", "BROWSER=true")) as client:
        address, path = client.until(r"^http://(.*?)(/.*)").groups()
        phone = await browser.phone(address, path, **options)
        yield phone, address
        await phone.close()
        client.process.terminate()
