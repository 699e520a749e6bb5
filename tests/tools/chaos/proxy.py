"""The faults: of a link, of the server, of its power and of the gateway."""

import asyncio
from contextlib import suppress

import psutil

LINK_FAULTS = ("cut", "half_open", "late", "stall", "split")
PROCESS_FAULTS = ("kill", "power_cut", "gateway_kill")


class Proxy:
    """Passes bytes on, and lets each planned fault loose on the data that happens to come by."""

    def __init__(self, server, drive, plan, rng, progress):
        self.plan = plan
        self.armed = False
        self.phones = []
        self.faults_on_phones = 0
        self._steps_at_last_death = {}
        self._phone_links = set()
        self._server = server
        self._drive = drive
        self._rng = rng
        self._progress = progress
        self._calm_chunks = 0
        self._restarting = asyncio.Lock()
        self._links = []  # or the garbage collector would close those that are left half open

    async def serve(self, reader, writer):
        self._links.append(asyncio.current_task())
        with suppress(OSError, asyncio.CancelledError):
            if not self._restarting.locked():
                upstream = await asyncio.open_connection("127.0.0.1", self._server.port)
                try:
                    await asyncio.gather(
                        self._pump(reader, upstream[1], writer),
                        self._pump(upstream[0], writer, writer),
                    )
                finally:
                    upstream[1].close()
        writer.close()

    async def wait_for_server(self):
        async with self._restarting:
            pass

    def _restart(self, cut_power):
        self._server.kill()
        if cut_power:
            self._drive.cut_power()
        self._server.start()

    def _kill_the_gateway(self):
        children = psutil.Process(self._server.process.pid).children()
        (gateway,) = (child for child in children if "loba_client.web" in child.cmdline())
        gateway.kill()

    def _next_fault(self, of_a_phone):
        self._calm_chunks -= 20 if of_a_phone else 1  # since a phone plays far more slowly
        if not (self.armed and self.plan) or self._calm_chunks > 0 or self._restarting.locked():
            return None
        if self.plan[-1] in PROCESS_FAULTS:
            # A page takes seconds to come back, and must get to play between two deaths.
            if any(p.steps < self._steps_at_last_death.get(p, 0) + 2 for p in self.phones):
                return None
            self._steps_at_last_death = {phone: phone.steps for phone in self.phones}
        else:
            self.faults_on_phones += of_a_phone
        self._calm_chunks = self._rng.randrange(60)
        self._progress.update()
        return self.plan.pop()

    async def _pump(self, source, sink, client):
        while data := await source.read(65536):
            cut_at = self._rng.randrange(len(data) + 1)
            if data.startswith(b"GET "):
                self._phone_links.add(client)
            match self._next_fault(client in self._phone_links):
                case "cut":  # in mid-frame, most likely
                    sink.write(data[:cut_at])
                    break
                case "half_open":  # the server is not told
                    client.transport.abort()
                    return
                case "late":  # it arrives about when the client is back and sends it again
                    client.transport.abort()
                    await asyncio.sleep(self._rng.uniform(0, 0.2))
                case "silence":  # only the heartbeats can find this one
                    await source.read()
                    return
                case "stall":
                    sink.write(data[:cut_at])
                    data = data[cut_at:]
                    await asyncio.sleep(self._rng.uniform(0, 0.3))
                case "split":
                    while len(data) > (size := self._rng.randint(1, 1 + len(data) // 4)):
                        if sink.is_closing():
                            return
                        sink.write(data[:size])
                        data = data[size:]
                        await asyncio.sleep(0.001)
                case "gateway_kill":
                    self._kill_the_gateway()
                case "kill" | "power_cut" as fault:
                    sink.write(data)
                    async with self._restarting:
                        await asyncio.to_thread(self._restart, cut_power=fault == "power_cut")
                    break
            if sink.is_closing():
                return
            sink.write(data)
        sink.close()
