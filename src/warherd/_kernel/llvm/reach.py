"""What the running lanes do outside their own variables: loads, stores, atomics, and calls that are made one by one."""

from collections.abc import Iterator, Sequence

from warherd._kernel import tree
from warherd._kernel.llvm.masks import NEVER_IDLY, Masked
from warherd._kernel.llvm.rows import QUAD, OwnRows
from warherd._kernel.llvm.scalar import ScalarUnit
from warherd._kernel.llvm.text import Code, type_of
from warherd._kernel.llvm.vectors import INTS, LANES, NOBODY, Shape, Value, splat
from warherd._kernel.semantics import LEAST
from warherd._kernel.tree import NOTHING, Function, Statement, Type

_GATHER_COST = 20


def kinds_in(kind: Type) -> list[Type]:
    """The ints and bools that a value is made of."""
    return [part for part, _ in _parts_of(kind)]


def _parts_of(kind: Type, path: str = "") -> Iterator[tuple[Type, str]]:
    if kind in (int, bool):
        yield kind, path
    elif kind is not NOTHING:
        for number, member in enumerate(tree.members(kind).values()):
            yield from _parts_of(member, f"{path}, {number}")


def call_result(unit: ScalarUnit, code: Code, function: Function, texts: Sequence[str]) -> list[Value]:
    """Call an ordinary function, with its arguments and its result taken apart."""
    given, arguments = iter(texts), ""
    for parameter in function.parameters:
        kind, whole = type_of(parameter.type), "poison"
        for part, path in _parts_of(parameter.type):
            whole = (
                code.new(f"insertvalue {kind} {whole}, {type_of(part)} {next(given)}{path}") if path else next(given)
            )
        arguments += f", {kind} {whole}"
    kind = type_of(function.result)
    call = f"call {kind} {unit.symbol(function)}(ptr %memory{arguments})"
    if function.result is NOTHING:
        code.lines.append(call)
        return []
    whole = code.new(call)
    return [
        Value(code.new(f"extractvalue {kind} {whole}{path}") if path else whole, part, Shape.SAME)
        for part, path in _parts_of(function.result)
    ]


def _word_of(change: Statement | tree.Atomic) -> tree.Word:
    word = (change.values if isinstance(change, Statement) else change.operands)[0]
    assert isinstance(word, tree.Word)
    return word


class Reach:
    """The `parts` of a store or an atomic are its value, and then its word's indices."""

    def __init__(self, unit: ScalarUnit, own: OwnRows, code: Masked) -> None:
        self._unit, self._own, self._code = unit, own, code

    def load(self, word: tree.Word, indices: Sequence[Value]) -> Value:
        code, field, row = self._code, word.field, indices[0]
        assert field.buffer
        if field.table == self._own.table and row.shape is Shape.OWN:
            if field == self._own.alike:
                return Value(
                    code.new(f"load i32, ptr {self._own.vector(code, field.buffer, field.offset)}"), int, Shape.ALIKE
                )
            words = NOBODY
            for place, meant in self._own_places(word, indices[1:]):
                loaded = code.new(f"load {INTS}, ptr {place}")
                words = code.choose(meant, loaded, words) if meant else loaded
            return Value(words, int, Shape.VARIED)
        if any(each.varies for each in indices):
            code.cost += _GATHER_COST
            return Value(code.gather(field, *indices), int, Shape.VARIED)
        # Any other index may be sound only for a lane that gets here.
        code.cost += (
            1 if row.shape is Shape.ALIKE and field.table == self._own.alike.name and len(indices) == 1 else NEVER_IDLY
        )
        return Value(code.load(word, code.address(word, *(each.text for each in indices))), int, Shape.SAME)

    def _own_places(self, word: tree.Word, within: Sequence[Value]) -> Iterator[tuple[str, str | None]]:
        """Where a word of their own rows is. Of an array, each word, with the lanes that mean it."""
        code, field = self._code, word.field
        assert field.buffer
        for number in range(field.length):
            meant = code.compare("eq", code.spread(within[0]), splat(number)) if within else None
            yield self._own.vector(code, field.buffer, field.offset + number), meant

    def can_join(self, statement: Statement) -> bool:
        """Whether it is a store that can share a loop over the lanes with others, since it reads no memory."""
        if not isinstance(statement, tree.Store) or _word_of(statement).field.table == self._own.table:
            return False
        word, value = statement.values
        return all(isinstance(each, tree.Local | tree.Constant) for each in (value, *word.operands))

    def store(self, store: Statement, parts: Sequence[Value]) -> None:
        code, word = self._code, _word_of(store)
        if word.field.table != self._own.table:
            self.store_each([(store, parts)])
            return
        value, row, *within = parts
        if row.shape is not Shape.OWN:
            raise tree.KernelError(f"{word.site}: write only its own {self._own.table}, by the index that it is given")
        assert word.field.buffer
        for place, meant in self._own_places(word, within):
            mask = code.apply("and", code.running(), meant) if meant else code.running()
            self._own.put(code, word.field.buffer, place, mask, code.spread(value))
        code.cost += 1

    def store_each(self, stores: Sequence[tuple[Statement, Sequence[Value]]]) -> None:
        code = self._code
        code.cost += _GATHER_COST
        fields, (_, row, *_) = [_word_of(store).field for store, _ in stores], stores[0][1]
        places = [(each.table, each.offset, *parts[1:]) for each, (_, parts) in zip(fields, stores, strict=True)]
        together, apart, after = code.labels(3)
        if places == [(fields[0].table, fields[0].offset + n, row) for n in range(QUAD)]:
            is_full = code.new(f"icmp eq i32 {code.lane_bits(code.running())}, {(1 << LANES) - 1}")
            code.end(f"br i1 {is_full}, label %{together}, label %{apart}", together)
            code.scatter_quads(fields[0], row, [code.spread(parts[0]) for _, parts in stores])
            code.end(f"br label %{after}", apart)
        with code.each_lane(code.running(), [value for _, parts in stores for value in parts]) as (_, shares):
            for store, parts in stores:
                (value, *indices), shares = shares[: len(parts)], shares[len(parts) :]
                code.store(_word_of(store), code.address(_word_of(store), *indices), value)
        code.end(f"br label %{after}", after)

    def atomic(self, atomic: tree.Atomic, parts: Sequence[Value]) -> Value:
        code, word, slot = self._code, _word_of(atomic), self._code.mask_slot()
        code.cost += _GATHER_COST
        with code.each_lane(code.running(), parts) as (lane, (amount, *indices)):
            before = code.atomic(atomic, word, code.address(word, *indices), amount)
            code.lines.append(f"store i32 {before}, ptr {code.word_at(slot, lane)}")
        return Value(code.new(f"load {INTS}, ptr {slot}"), int, Shape.VARIED)

    def atomic_unread(self, atomic: tree.Atomic, parts: Sequence[Value]) -> None:
        """Lanes that change the same word do it together."""
        code, word, (amount, *indices) = self._code, _word_of(atomic), parts
        if any(each.varies for each in indices):
            self.atomic(atomic, parts)
            return
        code.cost += NEVER_IDLY
        name, neutral = ("smax", splat(LEAST)) if atomic.operator == "max" else (atomic.operator, NOBODY)
        amounts = code.choose(code.running(), code.spread(amount), neutral)
        total = code.new(f"call i32 @llvm.vector.reduce.{name}.v{LANES}i32({INTS} {amounts})")
        code.atomic(atomic, word, code.address(word, *(each.text for each in indices)), total)

    def call_each(self, function: Function, arguments: Sequence[Value]) -> list[Value]:
        code, kinds = self._code, kinds_in(function.result)
        code.cost += NEVER_IDLY
        slots = [code.mask_slot() for _ in kinds]
        self._own.write_back(code, function.buffers)
        with code.each_lane(code.running(), arguments) as (lane, shares):
            for slot, result in zip(slots, call_result(self._unit, code, function, shares), strict=True):
                word = code.new(f"sext i1 {result.text} to i32") if result.kind is bool else result.text
                code.lines.append(f"store i32 {word}, ptr {code.word_at(slot, lane)}")
        self._own.fetch(code, function.buffers if function.writes else ())
        return [
            Value(code.new(f"load {INTS}, ptr {slot}"), kind, Shape.VARIED)
            for slot, kind in zip(slots, kinds, strict=True)
        ]
