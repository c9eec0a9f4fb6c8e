"""Runs a graph with SQLite checkpoints under the user's state folder, so that a killed run goes on."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, StateSnapshot
from langsmith import tracing_context
from pydantic import BaseModel

from claimtie.schema.errors import ClaimtieError
from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash
from claimtie.store.locks import locked

FORMAT_VERSION = 1
CONFIG: RunnableConfig = {"configurable": {"thread_id": "run"}}


@dataclass(frozen=True)
class Run:
    """One checkpointed run of a graph. State may hold JSON values and claimtie's pydantic models."""

    graph: CompiledStateGraph[Any, Any, Any, Any]
    saver: SqliteSaver

    @property
    def snapshot(self) -> StateSnapshot:
        """`next` names the nodes that an unfinished run would go on with."""
        return self.graph.get_state(CONFIG)

    def advance(
        self, start: object, still_valid: Callable[[dict[str, Any]], bool] = lambda state: True
    ) -> dict[str, Any]:
        """Go on with an unfinished run whose state is `still_valid`, or else begin from `start`."""
        snapshot = self.snapshot
        if snapshot.next and still_valid(snapshot.values):
            return self._invoke(None)
        self.discard()
        return self._invoke(start)

    def answer(self, value: object) -> dict[str, Any]:
        """Go on from an `interrupt`, which returns `value`."""
        return self._invoke(Command(resume=value))

    def discard(self) -> None:
        self.saver.delete_thread(CONFIG["configurable"]["thread_id"])

    def _invoke(self, value: object) -> dict[str, Any]:
        with tracing_context(enabled=False):
            return dict(self.graph.invoke(value, CONFIG, durability="sync"))


@contextmanager
def checkpointed(builder: StateGraph[Any, Any, Any, Any], name: str, key: object) -> Iterator[Run]:
    """The run of `builder` that `name` and the JSON value `key` identify.

    A second process with the same key waits its turn. A finished run leaves no file behind.
    """
    path = state_dir() / f"checkpoints-v{FORMAT_VERSION}" / f"{name}-{short_hash(key, 24)}.sqlite"
    with locked(path):
        try:
            path.parent.mkdir(exist_ok=True)
            with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
                # Safe against a killed process; a power cut costs at most the last steps.
                connection.execute("PRAGMA synchronous = NORMAL")
                saver = SqliteSaver(connection, serde=_serializer())
                run = Run(builder.compile(checkpointer=saver), saver)
                yield run
                finished = not run.snapshot.next
        except sqlite3.Error as error:
            raise ClaimtieError(
                f"cannot use the checkpoint {path}: {error}. Free some space, or delete it to start afresh."
            ) from error
        if finished:
            path.unlink()


def _serializer() -> JsonPlusSerializer:
    ours = [model for model in _subclasses(BaseModel) if model.__module__.startswith("claimtie.")]
    return JsonPlusSerializer(allowed_msgpack_modules=ours)


def _subclasses(base: type[BaseModel]) -> Iterator[type[BaseModel]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
