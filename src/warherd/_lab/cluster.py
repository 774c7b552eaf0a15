"""The same batches on Dask distributed."""

import asyncio
import logging
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from warherd._gpu.adapters import check_device
from warherd._lab.batches import MOST_SOLDIERS, Batch, Fixture, ThisMachine, Venue, batches_of
from warherd._lab.points import Point
from warherd._lab.rows import Row
from warherd._rules.catalogue import REVISIONS
from warherd._schema.errors import Error, InputError

_CONNECT_SECONDS = 8
_BATCHES_PER_THREAD = 8  # enough to even out slow and fast workers, and to lose little with one
_FEWEST_SOLDIERS = 1000  # in a batch


@contextmanager
def open_venue(device: str, scheduler: str | None, client: Any) -> Iterator[Venue]:
    if scheduler is None and client is None:
        yield ThisMachine(device)
        return
    if scheduler is not None and client is not None:
        raise InputError("give a scheduler's address or a client, not both")
    if not str(device).strip().lower().startswith("gpu"):
        check_device(device)  # whether a GPU is there is for each worker to say
    try:
        import distributed
    except ImportError:
        raise Error("a sweep on a cluster needs Dask: pip install 'warherd[cluster]'") from None
    if client is None:
        with _connect(distributed, str(scheduler)) as connected:
            yield Cluster(distributed, connected, device)
    elif isinstance(client, distributed.Client):
        yield Cluster(distributed, client, device)
    else:
        raise InputError(f"client must be a distributed.Client, not {type(client).__name__}")


def _connect(distributed: Any, address: str) -> Any:
    try:
        if not address.strip():
            raise ValueError("it is empty")  # Dask would start a cluster of its own
        # In a thread of its own, since a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(distributed, address)).result()
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786: {error}") from None
    except Exception as error:  # whatever else listens there may say anything
        reason = str(error) or f"nothing came within {_CONNECT_SECONDS} s"
        raise Error(f"no Dask scheduler answers at {address}: {reason}") from None


async def _greet(distributed: Any, address: str) -> None:
    """A client would wait for ever on a port that accepts the call and then says nothing."""
    security = distributed.Security().get_connection_args("client")
    async with asyncio.timeout(_CONNECT_SECONDS), distributed.rpc(address, connection_args=security) as remote:
        if (kind := (await remote.identity())["type"]) != "Scheduler":
            raise OSError(f"that is a {kind}")


class Cluster:
    def __init__(self, distributed: Any, client: Any, device: str) -> None:
        self._distributed, self._client, self._device = distributed, client, device

    def fight(self, points: Sequence[Point], fixtures: Sequence[Fixture]) -> Iterator[Row]:
        """Dask gives a lost worker's batches to another, and each batch's rows are taken once, whole."""
        if not fixtures:
            return
        self._check_travels(points[0].commanders)
        running = self._distributed.as_completed(loop=self._client.loop)
        try:
            with self._failures_as_errors():
                if not self._threads():
                    logging.getLogger("warherd").info("waiting for a worker to join the scheduler")
                share = sum(points[point].soldiers for point, _ in fixtures) // max(self._threads(), 1)
            batches = batches_of(
                points, fixtures, min(max(share // _BATCHES_PER_THREAD, _FEWEST_SOLDIERS), MOST_SOLDIERS)
            )
            while True:
                with self._failures_as_errors():
                    # Only a few wait at a time, since each carries its heightmap. Workers may come and go.
                    for _, batch in zip(range(2 * self._threads() + 2 - running.count()), batches, strict=False):
                        key = f"warherd-{uuid.uuid4().hex}"
                        running.add(self._client.submit(_fight_on_worker, batch, self._device, REVISIONS, key=key))
                    if running.is_empty():
                        return
                    rows = next(running).result()
                yield from rows
        finally:
            running.clear()  # Dask drops the work whose futures nobody holds

    def _check_travels(self, commanders: Mapping[str, object]) -> None:
        import cloudpickle  # type: ignore[import-untyped]  # it is Dask's own

        for side, function in commanders.items():
            try:
                cloudpickle.dumps(function)
            except Exception as error:  # an object may refuse in any way
                raise InputError(f"commander: that of {side!r} cannot be sent to a cluster: {error}") from None

    def _threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    @contextmanager
    def _failures_as_errors(self) -> Iterator[None]:
        try:
            yield
        except Error:
            raise
        except self._distributed.KilledWorker:
            raise Error("one batch ended every worker that tried it; they may be short of memory") from None
        except Exception as error:
            from warherd._battle.commanders import is_a_commanders

            if is_a_commanders(error):
                raise
            if isinstance(error, CancelledError | OSError):
                raise Error(f"the connection to the scheduler was lost: {error}") from None
            hint = "the scheduler and every worker need this version of warherd installed, and any commander's modules"
            raise Error(f"the cluster failed with {type(error).__name__}: {error} ({hint})") from error


def _fight_on_worker(batch: Batch, device: str, revisions: dict[str, int]) -> list[Row]:
    if revisions != REVISIONS:
        raise Error("a worker has different rules; install the same version of warherd on every machine")
    return list(batch.fight(device))
