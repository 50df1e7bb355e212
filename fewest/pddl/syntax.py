"""PDDL's brackets and words, in lower case, each knowing its line."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ..errors import InputError, Place
from ..formats.text import read_text
from ..wording import quoted

_DEEPEST = 60
_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Group:
    items: "list[Item]"
    place: Place

    @property
    def head(self) -> str:
        """Its first word, if it starts with one."""
        return self.items[0].text if self.items and isinstance(self.items[0], Word) else ""


Item: TypeAlias = Word | Group


def read_definition(file: str, tick: Callable[[], None]) -> Group:
    """The file's one `(define ...)`."""
    unclosed = [Group([], Place(file))]
    for number, line in enumerate(read_text(file).split("\n"), 1):
        place = Place(file, number)
        for found in _TOKEN.finditer(unicodedata.normalize("NFC", line.partition(";")[0].casefold())):
            if (token := found[0]) == "(":
                tick()
                unclosed[-1].items.append(group := Group([], place))
                unclosed.append(group)
                if len(unclosed) > _DEEPEST:
                    raise InputError(f"brackets are nested over {_DEEPEST} deep, the limit. Flatten them.", place)
            elif token == ")" and len(unclosed) == 1:
                raise InputError("this `)` closes nothing. Remove it, or one before it.", place)
            elif token == ")":
                unclosed.pop()
            elif len(unclosed) == 1 or not token.isprintable():
                where = "stands outside the definition" if token.isprintable() else "has a control character"
                raise InputError(f"{quoted(token)} {where}. Remove it, or put ; before it to make it a comment.", place)
            else:
                unclosed[-1].items.append(Word(token, place))
    if len(unclosed) > 1:
        raise InputError("a `(` here is never closed. Add the missing `)`.", _likely_unclosed(unclosed[-1]).place)
    groups = [item for item in unclosed[0].items if isinstance(item, Group) and item.head != "in-package"]
    if len(groups) != 1 or groups[0].head != "define":
        place = groups[-1].place if groups else Place(file)
        raise InputError("a PDDL file holds one (define ...), and nothing else. Check the brackets.", place)
    return groups[0]


def _likely_unclosed(group: Group) -> Group:
    """A section that has swallowed the next one lacks the bracket, though the outermost is the one left open."""
    for section in group.items:
        if isinstance(section, Group) and _holds_section(section):
            return section
    return group


def _holds_section(group: Group) -> bool:
    return any(isinstance(one, Group) and (one.head.startswith(":") or _holds_section(one)) for one in group.items)


def expected(what: str, item: Item) -> InputError:
    found = f"`{item.text[:80]}`" if isinstance(item, Word) else f"({item.head[:80]} ...)" if item.items else "()"
    return InputError(f"{what} is needed here, not {found}. Check the spelling and the brackets.", item.place)


def word(item: Item, what: str) -> str:
    if not isinstance(item, Word):
        raise expected(what, item)
    return item.text


def group(item: Item, what: str) -> Group:
    if not isinstance(item, Group):
        raise expected(what, item)
    return item


def operands(form: Group, number: int) -> list[Item]:
    if len(form.items) != number + 1:
        message = f"`{form.head}` takes {number}, and has {len(form.items) - 1}, after it."
        raise InputError(f"{message} Check the brackets and the arguments.", form.place)
    return form.items[1:]
