"""Compiles an agent's file so that it means what it does in AEGIS."""

from __future__ import annotations
import __future__

import _ast  # `ast` itself is slow to import.
import gc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def compiled(source: bytes, file: str) -> CodeType:
    # Annotations may name the types of AEGIS's manual, which are not all in scope.
    flags = __future__.annotations.compiler_flag
    tree: Any = source
    if _may_update_a_container(source):
        gc.disable()  # A tree has no cycles, and looking for them doubles the time.
        tree = compile(source, file, "exec", flags | _ast.PyCF_ONLY_AST)
        _copy_on_update(tree.body)
    code: CodeType = compile(tree, file, "exec", flags)
    gc.enable()
    return code


def _may_update_a_container(source: bytes) -> bool:
    """Most agents only count, as in `steps += 1`, and compile faster without a tree."""
    for sign in (b"+=", b"-=", b"|=", b"&=", b"^=", b"/=", b"*="):
        for rest in source.split(sign)[1:]:
            is_number = rest.partition(b"\n")[0].partition(b"#")[0].strip().isdigit()
            if sign == b"*=" or not is_number:
                return True
    return False


def _copy_on_update(block: list[Any]) -> None:
    """In AEGIS `path += steps` makes a new list, and leaves the old one as it was."""
    for index, node in enumerate(block):
        if isinstance(node, _ast.AugAssign) and isinstance(node.target, _ast.Name):
            keys = ("lineno", "col_offset", "end_lineno", "end_col_offset")
            span = {key: getattr(node, key) for key in keys}
            old = _ast.Name(node.target.id, _ast.Load(), **span)
            new = _ast.BinOp(old, node.op, node.value, **span)
            block[index] = _ast.Assign([node.target], new, None, **span)
        for name in _BLOCKS:
            if hasattr(node, name):
                _copy_on_update(getattr(node, name))
