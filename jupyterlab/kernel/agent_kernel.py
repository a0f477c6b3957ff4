"""Gives the agent's kernel the conversation's tables, as `tables`, `sql` and plain names."""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .rows import TABLE_TYPE, describe, read_rows

if TYPE_CHECKING:
    import pandas as pd

ONLY_TABLE = "df"
ALTERED_TYPE = "application/vnd.askwell.altered+json"


class QueryError(Exception):
    """Askwell could not give the rows."""

    def _render_traceback_(self) -> list[str]:
        return []


def fetch(**request: str) -> pd.DataFrame:
    """Askwell answers this prompt with the path of a file, so the kernel needs no credentials."""
    if find_spec("pandas") is None:
        raise ModuleNotFoundError("Tables need pandas, which this Python lacks: pip install pandas pyarrow")
    has_arrow = find_spec("pyarrow") is not None
    reply = json.loads(input("askwell:" + json.dumps({**request, "parquet": has_arrow})))
    if "error" in reply:
        raise QueryError(reply["error"])
    try:
        return read_rows(reply["path"])
    finally:
        Path(reply["path"]).unlink()


def sql(query: str) -> pd.DataFrame:
    """Runs one SELECT on the loaded tables."""
    return fetch(sql=query)


class Tables(Mapping[str, "pd.DataFrame"]):
    """The loaded tables by name. Each is read when first used, and each use gets a copy of its own."""

    def __init__(self) -> None:
        self.versions: dict[str, str] = {}
        self.frames: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.versions:
            raise KeyError(f"There is no table {name!r}. There are: {', '.join(self.versions) or 'none'}")
        if name not in self.frames:
            self.frames[name] = fetch(table=name)
        # Otherwise rows dropped for one question would be missing from the answer to the next.
        return self.frames[name].copy()

    def __contains__(self, name: object) -> bool:
        return name in self.versions

    def __iter__(self) -> Iterator[str]:
        return iter(self.versions)

    def __len__(self) -> int:
        return len(self.versions)

    def __repr__(self) -> str:
        return f"tables({', '.join(self.versions)})"


class Bridge(ast.NodeTransformer):
    """Defines a table's variable just before the first statement that reads it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.tables = Tables()
        self.most_cells = 0
        # By variable, the table that it was given.
        self.bound: dict[str, str] = {}
        # Those that an earlier cell left with other rows than their table has.
        self.altered: dict[str, Any] = {}
        self.is_quiet = False

    def prepare(self, versions: dict[str, str], most_cells: int) -> None:
        """Called before each cell. What was read of a table that has changed or gone is forgotten."""
        stale = {name for name, version in self.tables.versions.items() if versions.get(name) != version}
        for name in stale:
            self.tables.frames.pop(name, None)
        for variable in [variable for variable, name in self.bound.items() if name in stale]:
            del self.bound[variable]
            self.namespace.pop(variable, None)
        self.tables.versions = versions
        self.most_cells = most_cells
        self.namespace.update(tables=self.tables, sql=sql)
        self.altered = {variable: self.namespace[variable] for variable in self.bound if self.is_altered(variable)}

    def is_altered(self, variable: str) -> bool:
        value, whole = self.namespace.get(variable), self.tables.frames[self.bound[variable]]
        return isinstance(value, type(whole)) and len(value) != len(whole)

    def begin_cell(self, cell: Any) -> None:
        """IPython looks for a closing semicolon in its history, which is not kept here."""
        self.is_quiet = cell.raw_cell.rstrip().endswith(";")

    def table_for(self, variable: str) -> str | None:
        if variable in self.namespace or hasattr(builtins, variable):
            return None
        if variable in self.tables:
            return variable
        return next(iter(self.tables)) if variable == ONLY_TABLE and len(self.tables) == 1 else None

    def bind(self, variable: str) -> None:
        name = self.table_for(variable)
        if name is not None:
            self.namespace[variable] = self.tables[name]
            self.bound[variable] = name
        elif variable in self.altered and self.altered.pop(variable) is self.namespace.get(variable):
            self.report_altered(variable)

    def report_altered(self, variable: str) -> None:
        """A filter left over from one question must not narrow the answer to the next in silence."""
        from IPython.display import publish_display_data

        table = self.bound[variable]
        counts = {"rows": len(self.namespace[variable]), "whole": len(self.tables.frames[table])}
        publish_display_data({ALTERED_TYPE: {"variable": variable, "table": table, **counts}})

    def visit_Module(self, node: ast.Module) -> ast.Module:
        body: list[ast.stmt] = []
        for statement in node.body:
            for variable in sorted(
                name for name in names_read(statement) if name in self.altered or self.table_for(name)
            ):
                call = ast.parse(f"get_ipython().askwell.bind({variable!r})")
                body.extend(ast.increment_lineno(call, statement.lineno - 1).body)
            body.append(statement)
        node.body = [*body, *ast.parse("pass").body] if self.is_quiet else body
        return node


def names_read(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)} - parameters


def show_frames_as_tables(shell: Any, bridge: Bridge) -> None:
    from IPython.core.formatters import JSONFormatter

    formatter = JSONFormatter(parent=shell.display_formatter, format_type=TABLE_TYPE, print_method="_repr_askwell_")
    # By name, so that pandas is imported only by code that wants it. Its third release renamed the modules.
    for module in ("pandas", "pandas.core.frame", "pandas.core.series"):
        for name in ("DataFrame", "Series"):
            formatter.for_type_by_name(module, name, lambda frame: describe(frame, bridge.most_cells))
    shell.display_formatter.formatters[TABLE_TYPE] = formatter


def install(shell: Any, folder: str, packages: str) -> None:
    os.environ.pop("JUPYTER_TOKEN", None)
    os.chdir(folder)
    # Last, so that an installed copy of the askwell package wins.
    sys.path.append(packages)
    shell.askwell = Bridge(shell.user_ns)
    shell.ast_transformers.append(shell.askwell)
    shell.events.register("pre_run_cell", shell.askwell.begin_cell)
    shell.InteractiveTB.set_mode(mode="Plain")
    show_frames_as_tables(shell, shell.askwell)
