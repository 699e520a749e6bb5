"""Two things that asyncio lacks."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


async def first_of(*jobs: Coroutine[Any, Any, object]) -> None:
    """When one ends, cancel the others and wait for them. Its exception, if any, is raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def in_thread(job: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, a job that hangs does not hold up the program's exit."""
    outcome: Future[T] = Future()

    def work() -> None:
        with suppress(InvalidStateError):  # nobody is waiting any more
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(outcome)
