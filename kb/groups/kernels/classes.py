"""The types of all the structure classes that follow a position, by depth-first search.

The recursion is that of Ernst and Sieben, and `games.structure_classes` is the plain version.

The elements with one mask are an atom. The options of a class J found from a class I are the
meets of J with the options of I, so the lists shorten on the way down.
"""

import numpy as np

from kb.core.jit import bit, kernel, trailing_zeros
from kb.groups.kernels.cayley import Flags, Masks, Numbers, wide

_DEPTH = 18
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_FIRST_SLOTS = 64


@kernel
def _slot(masks: Masks, row: int, slots: Numbers, size: int) -> int:
    """The slot of a row in a hash table of `size` slots, or the free one (0) where it belongs."""
    mixed = np.uint64(0)
    for word in range(masks.shape[1]):
        mixed = (mixed ^ masks[row, word]) * _SPREAD
        mixed ^= mixed >> np.uint64(32)
    at = wide(mixed * _SPREAD >> np.uint64(32)) & size - 1
    while slots[at]:
        differ = np.uint64(0)
        for word in range(masks.shape[1]):
            differ |= masks[row, word] ^ masks[slots[at] - 1, word]
        if not differ:
            break
        at = at + 1 & size - 1
    return at


@kernel
def _slots_for(rows: int) -> int:
    size = _FIRST_SLOTS
    while size < 2 * rows:
        size *= 2
    return size


@kernel
def atoms_of(masks: Masks) -> tuple[Masks, Numbers, Numbers]:
    """The atoms' masks, their sizes in cosets of the Frattini subgroup, and each element's atom."""
    n, size = len(masks), _slots_for(len(masks))
    slots, weights, atom = np.zeros(size, np.int64), np.zeros(n, np.int64), np.zeros(n, np.int64)
    atoms, count = np.empty(masks.shape, np.uint64), 0
    for x in range(n):
        for word in range(masks.shape[1]):
            atoms[count, word] = masks[x, word]
        at = _slot(atoms, count, slots, size)
        if not slots[at]:
            count += 1
            slots[at] = count
        atom[x] = slots[at] - 1
        weights[atom[x]] += 1
    for i in range(count - 1, -1, -1):
        weights[i] //= weights[0]
    return atoms[:count], weights[:count], atom


@kernel
def solve(
    atoms: Masks, weights: Numbers, even_frattini: bool, start: Masks, room: int, stop: Flags
) -> tuple[int, Flags]:
    """Count the classes that follow the class `start`, and find the type that each atom leads to.

    A type is (gen_even, gen_odd, dng_even, dng_odd, deficiency), all 0 for the generating class.
    Atom 0 is the identity's, so its type is that of `start`. The count is -1 if it passes `room`.
    """
    width, length = atoms.shape[1], len(atoms)
    room += 2 * length + 2
    masks, types = np.empty((room, width), np.uint64), np.empty((room, 5), np.uint8)
    slots, place = np.empty(_slots_for(room), np.int64), np.empty(room, np.int64)
    # For each class on the path: its options, how many cosets lead to each, and the next to visit.
    options, cosets = np.zeros((_DEPTH, length), np.int64), np.zeros((_DEPTH, length), np.int64)
    path, sizes = np.zeros(_DEPTH, np.int64), np.zeros(_DEPTH, np.int64)
    lengths, visited = np.zeros(_DEPTH, np.int64), np.zeros(_DEPTH, np.int64)
    first = np.zeros(length, np.int64)
    # Row 0 is the generating class, the atoms follow outside the index, and then comes the start.
    for word in range(width):
        masks[0, word], masks[length + 1, word] = 0, start[word]
        for i in range(length):
            masks[i + 1, word] = atoms[i, word]
    for i in range(length):
        options[0, i], cosets[0, i] = i + 1, weights[i]
    for i in range(5):
        types[0, i] = 0
    lengths[0], path[1], place[0] = length, length + 1, 0
    count, size, depth, entering = length + 2, 0, 1, True
    while depth:
        here = path[depth]
        if entering:
            if stop[0] or count + length > room:
                return -1, types[:0]
            if 2 * (count + length) > size:
                size = _slots_for(min(2 * (count + length), room))
                for at in range(size):
                    slots[at] = 0
                for row in range(length + 1, count):
                    slots[_slot(masks, row, slots, size)] = row + 1
            sizes[depth], listed = sizes[depth - 1], 0
            for i in range(lengths[depth - 1]):
                other, held, lost = options[depth - 1, i], np.uint64(0), np.uint64(0)
                for word in range(width):
                    masks[count, word] = masks[here, word] & masks[other, word]
                    held |= masks[count, word]
                    lost |= masks[count, word] ^ masks[here, word]
                meet = 0 if lost else here
                if held and lost:
                    at = _slot(masks, count, slots, size)
                    if not slots[at]:
                        slots[at], types[count, 4], place[count] = count + 1, 0, 0
                        count += 1
                    meet = slots[at] - 1
                if depth == 1:
                    first[i] = meet
                if meet == here:
                    sizes[depth] += cosets[depth - 1, i]
                    continue
                if place[meet] >= listed or options[depth, place[meet]] != meet:
                    place[meet], options[depth, listed], cosets[depth, listed] = listed, meet, 0
                    listed += 1
                cosets[depth, place[meet]] += cosets[depth - 1, i]
            lengths[depth], visited[depth], entering = listed, 0, False
        elif visited[depth] < lengths[depth]:
            option = options[depth, visited[depth]]
            visited[depth] += 1
            if option and not types[option, 4]:
                depth, entering = depth + 1, True
                path[depth] = option
        else:
            even = even_frattini or sizes[depth] % 2 == 0
            _set_type(types, here, options[depth, : lengths[depth]], even)
            depth -= 1
    after = np.empty((length, 5), np.uint8)
    for i in range(length):
        for j in range(5):
            after[i, j] = types[first[i], j]
    return count - length - 1, after


@kernel
def _set_type(types: Flags, here: int, options: Numbers, even: bool) -> None:
    """Set a class's type from those of its options, as the plain `type_from` does.

    The positions with the parity of the whole subgroup are valued first.
    """
    for game in range(2):
        whole, other = 2 * game + (not even), 2 * game + even
        for_whole = for_other = np.uint64(0)
        for option in options:
            if option or not game:
                for_whole |= bit(wide(types[option, other]))
                for_other |= bit(wide(types[option, whole]))
        value = trailing_zeros(~for_whole)
        types[here, whole], types[here, other] = value, trailing_zeros(~(for_other | bit(value)))
    least = _DEPTH
    for option in options:
        least = min(least, wide(types[option, 4]))
    types[here, 4] = least + 1
