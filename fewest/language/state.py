"""`State`: one moment of a puzzle, as models and users see it."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import FewestError, ModelError, Place, misuse, raised_in
from ..rules.evaluation import Fault, evaluator
from ..rules.extent import Value
from ..rules.nodes import Read, Variable
from ..rules.parts import Values
from ..wording import plain, quoted
from .arrays import Array
from .draft import Draft
from .expr import Expr


class State(Mapping[str, Any]):
    """A mapping from variables' names to their values. `str(state)` is its picture.

    `state[expression]` is the value of any expression, and `state[array]` is a dict of the array's values.
    """

    __slots__ = ("_draft", "_values")

    def __init__(self, draft: Draft, values: Values) -> None:
        self._draft = draft
        self._values = values

    def __getitem__(self, key: Expr | Array | str) -> Any:
        if isinstance(key, str):
            return self._value(self._draft.by_name[key])
        if isinstance(key, Array):
            return {place: self[variable] for place, variable in key.items()}
        node = self._draft.own(key)
        if isinstance(node, Read):
            return self._value(node.variable)
        try:
            return evaluator(node)(self._values)
        except Fault as fault:
            raise misuse(f"in this state, {fault}. Guard it with if_else.") from None

    def __iter__(self) -> Iterator[str]:
        return (variable.name for variable in self._draft.variables[: len(self)])

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"State({dict(self)!r})"

    def __str__(self) -> str:
        drawing = self._draft.drawing
        if drawing is None:
            return "  ".join(f"{name}={plain(value)}" for name, value in self.items())
        code = getattr(drawing, "__code__", None)
        place = self._draft.place if code is None else Place(code.co_filename, code.co_firstlineno)
        try:
            picture = drawing(self)
        except FewestError:
            raise
        except (Exception, SystemExit) as error:
            raise raised_in(place.file, error) from error
        if not isinstance(picture, str):
            raise ModelError(f"the drawing gave {quoted(picture)}. Make it return the picture as text.", place)
        return picture

    def _value(self, variable: Variable) -> Value:
        """The domain's own object: the state may hold an equal int for an IntEnum, or an equal tuple for a Cell."""
        value = self._values[variable.index]
        if type(value) in (int, str, tuple) and type(value) is not type(variable.values[-1]):
            return variable.values[variable.values.index(value)]
        return value


def draft_behind(state: State) -> Draft:
    return state._draft
