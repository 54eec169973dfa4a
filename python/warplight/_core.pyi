import os
from collections.abc import Sequence
from typing import Any, TypeVar

from ._results import Choices, Diagnostic

__all__ = [
    "CLASSES",
    "VERSION",
    "check",
    "choose_edits",
    "decode",
    "detect",
    "explain",
    "highlight",
    "run",
    "stylesheet",
    "suggestions",
    "tiles",
    "tokens",
]

_T = TypeVar("_T")

VERSION: str
CLASSES: list[str]

def check(
    text: str,
    language: str | None,
    filename: str | os.PathLike[str] | None,
    is_on_disk: bool,
    targets: object,
) -> list[dict[str, Any]]: ...
def choose_edits(findings: Sequence[Diagnostic], allowed: str) -> list[tuple[int, int, str]]: ...
def decode(file: bytes) -> str: ...
def detect(text: str, filename: str | os.PathLike[str] | None) -> str: ...
def explain(name: str) -> tuple[list[dict[str, Any]], list[str]]: ...
def highlight(text: str, language: str, choices: Choices) -> str: ...
def run(arguments: Sequence[str]) -> int: ...
def stylesheet(theme: str | os.PathLike[str] | None) -> str: ...
def suggestions(name: str) -> list[str]: ...
def tiles(
    text: str, language: str, types: Sequence[tuple[_T, _T]], white_space: _T
) -> tuple[list[int], list[_T], list[str]]: ...
def tokens(text: str, language: str) -> list[tuple[Any, ...]]: ...
