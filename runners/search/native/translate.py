"""Translates a kernel, and the functions that it calls, into LLVM's assembly language.

Every value is a 64-bit word: a number that wraps round, or the address of an array or a record. A kernel may use
assignment, `if`, `while`, `for` over a `range`, `break`, `continue`, `return`, `min` and `max`, other kernels, and
constants of its module. Operators are Python's, except that `>>` fills with zeros, `//` and `%` round towards zero, and
`and` and `or` give 0 or 1.
"""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from .records import Array, Bytes, bytes_at

_ARITHMETIC: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "sdiv",
    ast.Mod: "srem",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "lshr",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}

# The tags tell LLVM that writing to an array never changes a record.
_MOST_LINES_INLINED = 150
_PREAMBLE = """
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
!0 = !{!"memory"}
!1 = !{!"array", !0, i64 0}
!2 = !{!"record", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
"""
_IN_ARRAY, _IN_RECORD = ", !tbaa !3", ", !tbaa !4"

Kernel = Callable[..., Any]


class _Value(NamedTuple):
    text: str
    kind: Any = int


class _Location(NamedTuple):
    pointer: str
    kind: Any = int
    bits: int = 64
    tag: str = ""


def translate(kernel: Kernel, width: int) -> str:
    """A module in which the kernel is called `entry`."""
    needed, texts = [kernel], []
    for function in needed:
        texts.append(_Function(function, width, needed).text)
    parts, whole = [_PREAMBLE], "".join(texts)
    for function, text in zip(needed, texts, strict=True):
        # Its name stands once where it is defined, and once for each call.
        inlined = whole.count(f"{_name(function)}(") <= 2 or text.count("\n") <= _MOST_LINES_INLINED
        parts.append(text.replace(" nounwind", " nounwind alwaysinline", 1) if inlined else text)
    parameters = ", ".join(f"i64 %{name}" for name in inspect.signature(kernel).parameters)
    call = f"%result = call i64 {_name(kernel)}({parameters})"
    return "\n".join([*parts, f"define i64 @entry({parameters}) nounwind {{\n{call}\nret i64 %result\n}}"])


def _name(function: Kernel) -> str:
    return f"@{function.__module__}.{function.__name__}"


@cache
def _syntax(function: Kernel) -> ast.FunctionDef:
    definition = ast.parse(inspect.getsource(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return definition


class _Function:
    def __init__(self, function: Kernel, width: int, needed: list[Kernel]) -> None:
        self._globals: dict[str, Any] = function.__globals__ | {"WIDTH": width}
        self._needed = needed
        self._numbers = count()
        self._lines: list[str] = []
        self._locals: dict[str, _Location] = {}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` go
        names = list(inspect.signature(function).parameters)
        for name in names:
            self._store(self._local(name, function.__annotations__[name]), f"%{name}")
        self._block(_syntax(function).body)
        parameters = ", ".join(f"i64 %{name}" for name in names)
        stack = [f"{local.pointer} = alloca i64" for local in self._locals.values()]
        head = f"define internal i64 {_name(function)}({parameters}) nounwind {{"
        self.text = "\n".join([head, *stack, *self._lines, "ret i64 0", "}"])

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign([target], value):
                result = self._value(value)
                self._store(self._location(target, result.kind), result.text)
            case ast.AugAssign(target, operator, value):
                operand, location = self._value(value), self._location(target)
                text = self._emit(f"{_ARITHMETIC[type(operator)]} i64 {self._load(location).text}, {operand.text}")
                self._store(location, text)
            case ast.If(test, body, otherwise):
                yes, no, end = self._labels(3)
                self._branch(test, yes, no)
                for label, statements in (yes, body), (no, otherwise):
                    self._lines.append(f"{label}:")
                    self._block(statements)
                    self._lines.append(f"br label %{end}")
                self._lines.append(f"{end}:")
            case ast.While(test, body, []):
                self._loop(test, body, [])
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [*first, last]), body, []):
                limit = f"{name}_{next(self._numbers)}"
                self._store(self._local(limit, int), self._value(last).text)
                self._store(self._local(name, int), self._value(first[0]).text if first else "0")
                self._loop(ast.parse(f"{name} < {limit}", mode="eval").body, body, ast.parse(f"{name} += 1").body)
            case ast.Continue() | ast.Break():
                self._leave(f"br label %{self._loops[-1][isinstance(node, ast.Break)]}")
            case ast.Return(value):
                self._leave(f"ret i64 {self._value(value).text if value else 0}")
            case _:
                raise SyntaxError(f"a kernel cannot contain: {ast.unparse(node)}")

    def _loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        top, inside, onward, end = self._labels(4)
        self._lines += [f"br label %{top}", f"{top}:"]
        self._branch(test, inside, end)
        self._lines.append(f"{inside}:")
        self._loops.append((onward, end))
        self._block(body)
        self._loops.pop()
        self._lines += [f"br label %{onward}", f"{onward}:"]
        self._block(step)
        self._lines += [f"br label %{top}", f"{end}:"]

    def _branch(self, test: ast.expr, yes: str, no: str) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, no, yes)
            case ast.BoolOp(operator, [*earlier, last]):
                for operand, onward in zip(earlier, self._labels(len(earlier)), strict=True):
                    self._branch(operand, *((onward, no) if isinstance(operator, ast.And) else (yes, onward)))
                    self._lines.append(f"{onward}:")
                self._branch(last, yes, no)
            case _:
                flag = self._emit(f"icmp ne i64 {self._value(test).text}, 0")
                self._lines.append(f"br i1 {flag}, label %{yes}, label %{no}")

    def _value(self, node: ast.expr) -> _Value:
        match node:
            case ast.Constant(int(number)):
                return _constant(number)
            case ast.Name(name) if name not in self._locals:
                return _constant(self._globals[name])
            case ast.Name() | ast.Subscript() | ast.Attribute():
                return self._load(self._location(node))
            case ast.BinOp(left, operator, right):
                operands = f"{self._value(left).text}, {self._value(right).text}"
                return _Value(self._emit(f"{_ARITHMETIC[type(operator)]} i64 {operands}"))
            case ast.UnaryOp(ast.USub() | ast.Invert() as operator, operand):
                return _Value(self._emit(f"sub i64 {-isinstance(operator, ast.Invert)}, {self._value(operand).text}"))
            case ast.Compare(left, [operator], [right]):
                operands = f"{self._value(left).text}, {self._value(right).text}"
                flag = self._emit(f"icmp {_COMPARISONS[type(operator)]} i64 {operands}")
                return _Value(self._emit(f"zext i1 {flag} to i64"))
            case ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self._value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp(test, then, otherwise):
                result = ast.Name(f"chosen_{next(self._numbers)}")
                self._statement(ast.If(test, [ast.Assign([result], then)], [ast.Assign([result], otherwise)]))
                return self._value(result)
            case ast.Call(ast.Attribute(array, "at"), [index]):
                holder = self._value(array)
                return _Value(self._emit(f"ptrtoint ptr {self._item(holder, index).pointer} to i64"), holder.kind)
            case ast.Call(ast.Attribute(array, "prefetch"), [index]):
                pointer = self._item(self._value(array), index).pointer
                self._lines.append(f"call void @llvm.prefetch.p0(ptr {pointer}, i32 0, i32 3, i32 1)")
                return _constant(0)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, [self._value(argument).text for argument in arguments])
        raise SyntaxError(f"a kernel cannot contain: {ast.unparse(node)}")

    def _call(self, name: str, arguments: list[str]) -> _Value:
        listed = ", ".join(f"i64 {argument}" for argument in arguments)
        if name in ("min", "max"):
            return _Value(self._emit(f"call i64 @llvm.s{name}.i64({listed})"))
        function: Kernel = self._globals[name]
        if function is bytes_at:
            return _Value(arguments[0], Bytes)
        if function not in self._needed:
            self._needed.append(function)
        return _Value(self._emit(f"call i64 {_name(function)}({listed})"), function.__annotations__["return"])

    def _location(self, node: ast.expr, kind: Any = int) -> _Location:
        match node:
            case ast.Name(name):
                return self._local(name, kind)
            case ast.Subscript(array, index):
                return self._item(self._value(array), index)
            case ast.Attribute(record, name):
                holder = self._value(record)
                pointer = self._offset(holder, 64, str(list(holder.kind.fields).index(name)))
                return _Location(pointer, holder.kind.fields[name], 64, _IN_RECORD)
        raise SyntaxError(f"a kernel cannot assign to: {ast.unparse(node)}")

    def _local(self, name: str, kind: Any) -> _Location:
        return self._locals.setdefault(name, _Location(f"%local.{name}", kind))

    def _item(self, array: _Value, index: ast.expr) -> _Location:
        assert issubclass(array.kind, Array)
        return _Location(self._offset(array, array.kind.bits, self._value(index).text), int, array.kind.bits, _IN_ARRAY)

    def _offset(self, holder: _Value, bits: int, index: str) -> str:
        return self._emit(f"getelementptr i{bits}, ptr {self._emit(f'inttoptr i64 {holder.text} to ptr')}, i64 {index}")

    def _load(self, source: _Location) -> _Value:
        text = self._emit(f"load i{source.bits}, ptr {source.pointer}{source.tag}")
        return _Value(text if source.bits == 64 else self._emit(f"zext i{source.bits} {text} to i64"), source.kind)

    def _store(self, target: _Location, text: str) -> None:
        text = text if target.bits == 64 else self._emit(f"trunc i64 {text} to i{target.bits}")
        self._lines.append(f"store i{target.bits} {text}, ptr {target.pointer}{target.tag}")

    def _leave(self, jump: str) -> None:
        """LLVM wants a new block after a jump, though nothing reaches it."""
        self._lines += [jump, f"{self._labels(1)[0]}:"]

    def _labels(self, number: int) -> list[str]:
        return [f"block.{next(self._numbers)}" for _ in range(number)]

    def _emit(self, instruction: str) -> str:
        name = f"%value.{next(self._numbers)}"
        self._lines.append(f"{name} = {instruction}")
        return name


def _constant(number: int) -> _Value:
    return _Value(str((int(number) + 2**63) % 2**64 - 2**63))
