"""The states that have been seen, numbered in the order of arrival, with a hash table to find them.

There are 2**bits slots, at most three quarters full. A slot is 0, or has a state's number plus 1 in its low `bits` bits
and some of the state's hash above them, which spares most looks at other states.
"""

from ..native.records import HalfWords, Record, Words
from . import WIDTH
from .moves import copy, same

_AHEAD = 16


class Store(Record):
    states: Words
    parents: HalfWords  # A state that a search starts from is its own parent.
    slots: HalfWords
    bits: int
    room: int
    count: int = 0


def hash_of(state: Words) -> int:
    mixed = 0
    for word in range(WIDTH):
        mixed = (mixed ^ state[word]) * 0x9E3779B97F4A7C15
        mixed ^= mixed >> 32
    mixed *= 0xD6E8FEB86659FD93
    return mixed ^ mixed >> 32


def expect(store: Store, hashed: int) -> None:
    """Start to load the slot that will be wanted."""
    store.slots.prefetch(hashed >> 64 - store.bits)


def find(store: Store, state: Words, hashed: int) -> int:
    """The state's number or, if it is new, ~slot for the free slot where it belongs."""
    low_bits = (1 << store.bits) - 1
    slot = hashed >> 64 - store.bits
    while store.slots[slot]:
        number = (store.slots[slot] ^ hashed & 0xFFFFFFFF & ~low_bits) - 1
        if number < low_bits and same(store.states.at(number * WIDTH), state):
            return number
        slot = slot + 1 & low_bits
    return ~slot


def add(store: Store, state: Words, hashed: int, slot: int, parent: int) -> int:
    number = store.count
    copy(state, store.states.at(number * WIDTH))
    store.parents[number] = parent
    store.slots[slot] = hashed >> store.bits << store.bits | number + 1
    store.count = number + 1
    return number


def index_states(store: Store, first: int, end: int) -> None:
    """Enter some distinct states, which are in place already, into the slots."""
    for number in range(first, end):
        expect(store, hash_of(store.states.at(min(number + _AHEAD, end - 1) * WIDTH)))
        hashed = hash_of(store.states.at(number * WIDTH))
        slot = hashed >> 64 - store.bits
        while store.slots[slot]:
            slot = slot + 1 & (1 << store.bits) - 1
        store.slots[slot] = hashed >> store.bits << store.bits | number + 1
