"""Memory for all the lanes at once: their own rows, turned into a vector for each column, and words from anywhere."""

from collections.abc import Iterable, Sequence

from warherd._kernel.llvm.text import Unit
from warherd._kernel.llvm.vectors import INTS, LANES, Shape, Value, Vectors, splat
from warherd._kernel.target import Buffer, Field

QUAD = 4  # words that are read or written together


class Memory(Vectors):
    def gather(self, field: Field, row: Value, *within: Value) -> str:
        """An idle lane's index is only held within the buffer, so that loads of one word merge whatever their masks."""
        start = self.apply("mul", self.spread(row), splat(field.stride))
        for index in within:
            start = self.apply("add", start, self.spread(index))
        place = field.offset % QUAD
        count = QUAD if not within and field.offset - place + QUAD <= field.stride else 1
        start = self.apply("add", start, splat(field.offset - place if count == QUAD else field.offset))
        assert field.buffer
        words = self.new(f"trunc i64 {self.words_in(field.buffer)} to i32")
        last = self.new(f"call i32 @llvm.usub.sat.i32(i32 {words}, i32 {count})")
        held = self.intrinsic("umin", start, self.spread(Value(last, int, Shape.SAME)))
        addresses = self.addresses(field.buffer, held)
        return self.quads(field, addresses)[place] if count == QUAD else self.singles(field, addresses)

    def scatter_quads(self, first: Field, row: Value, words: Sequence[str]) -> None:
        """For every lane."""
        assert first.buffer
        start = self.apply("add", self.apply("mul", self.spread(row), splat(first.stride)), splat(first.offset))
        self.put_quads(first, self.addresses(first.buffer, start), words)

    def addresses(self, buffer: Buffer, words: str) -> list[str]:
        lanes = (self.new(f"extractelement {INTS} {words}, i32 {lane}") for lane in range(LANES))
        return [self.word_at(self.start_of(buffer), word) for word in lanes]

    def singles(self, field: Field, addresses: Sequence[str]) -> str:
        words = "poison"
        for lane, address in enumerate(addresses):
            word = self.new(f"load i32, ptr {address}, {self.unit.alias_tag(field)}")
            words = self.new(f"insertelement {INTS} {words}, i32 {word}, i32 {lane}")
        return words

    def quads(self, field: Field, addresses: Sequence[str]) -> list[str]:
        """A vector for each of the four words that follow each lane's address."""
        tag = self.unit.alias_tag(field, with_others=True)
        loaded = [self.new(f"load <{QUAD} x i32>, ptr {address}, align 4, {tag}") for address in addresses]
        return self.transposed([self._joined(loaded[first::QUAD]) for first in range(QUAD)])

    def put_quads(self, field: Field, addresses: Sequence[str], words: Sequence[str]) -> None:
        """The first lane goes last, since idle lanes repeat its address."""
        rows, tag = self.transposed(words), self.unit.alias_tag(field, with_others=True)
        for lane in reversed(range(LANES)):
            first = lane - lane % QUAD
            quad = self.shuffle(rows[lane % QUAD], "poison", LANES, range(first, first + QUAD))
            self.lines.append(f"store <{QUAD} x i32> {quad}, ptr {addresses[lane]}, align 4, {tag}")

    def put_singles(self, field: Field, addresses: Sequence[str], words: str) -> None:
        for lane in reversed(range(LANES)):
            word = self.new(f"extractelement {INTS} {words}, i32 {lane}")
            self.lines.append(f"store i32 {word}, ptr {addresses[lane]}, {self.unit.alias_tag(field)}")

    def transposed(self, vectors: Sequence[str]) -> list[str]:
        """Each block of four lanes of four vectors, turned about its diagonal."""

        def mixed(a: str, b: str, *picks: int) -> str:
            return self.shuffle(a, b, LANES, [first + pick for first in range(0, LANES, QUAD) for pick in picks])

        a, b, c, d = vectors
        halves = [[mixed(x, y, n, LANES + n, n + 1, LANES + n + 1) for x, y in ((a, b), (c, d))] for n in (0, 2)]
        return [mixed(ab, cd, n, n + 1, LANES + n, LANES + n + 1) for ab, cd in halves for n in (0, 2)]

    def _joined(self, quads: list[str]) -> str:
        width = QUAD
        while len(quads) > 1:
            quads = [self.shuffle(quads[n], quads[n + 1], width, range(2 * width)) for n in range(0, len(quads), 2)]
            width *= 2
        return quads[0]


class OwnRows:
    """A copy of each lane's row of a table, at `%own`: a vector of the rows' numbers, and one for each word.

    After them comes one for each of the table's buffers, which is zero unless it has changed.
    """

    def __init__(self, unit: Unit, table: str, alike: str) -> None:
        self._unit, self.table = unit, table
        fields = unit.target.tables[table]
        self.alike = fields[alike]
        self._words: dict[Buffer, list[Field]] = {}
        for field in sorted(fields.values(), key=lambda field: field.offset):
            if field.buffer and field.bits == 32:
                self._words.setdefault(field.buffer, []).extend([field] * field.length)
        every = [(buffer, n) for buffer, words in self._words.items() for n in range(len(words))]
        self._vectors = {word: number for number, word in enumerate(every, 1)}
        self.type = f"[{1 + len(every) + len(self._words)} x {INTS}]"

    def vector(self, code: Memory, buffer: Buffer, word: int) -> str:
        return code.word_at("%own", LANES * self._vectors[buffer, word])

    def put(self, code: Memory, buffer: Buffer, place: str, mask: str, words: str) -> None:
        """`place` is one of the buffer's vectors."""
        before, changes = code.new(f"load {INTS}, ptr {place}"), self._changes(code, buffer)
        change = code.apply("and", code.apply("xor", before, words), mask)
        code.lines.append(f"store {INTS} {code.apply('xor', before, change)}, ptr {place}")
        so_far = code.apply("or", code.new(f"load {INTS}, ptr {changes}"), change)
        code.lines.append(f"store {INTS} {so_far}, ptr {changes}")

    def fetch(self, code: Memory, buffers: Iterable[Buffer]) -> None:
        for buffer in self._among(buffers):
            self._call(code, buffer, to_memory=False)

    def write_back(self, code: Memory, buffers: Iterable[Buffer]) -> None:
        for buffer in self._among(buffers):
            changes, (then, after) = code.new(f"load {INTS}, ptr {self._changes(code, buffer)}"), code.labels(2)
            changed = code.new(f"call i32 @llvm.vector.reduce.or.v{LANES}i32({INTS} {changes})")
            code.end(f"br i1 {code.new(f'icmp ne i32 {changed}, 0')}, label %{then}, label %{after}", then)
            self._call(code, buffer, to_memory=True)
            code.end(f"br label %{after}", after)

    def _among(self, buffers: Iterable[Buffer]) -> list[Buffer]:
        return [buffer for buffer in self._words if buffer in buffers]

    def _changes(self, code: Memory, buffer: Buffer) -> str:
        return code.word_at("%own", LANES * (1 + len(self._vectors) + list(self._words).index(buffer)))

    def _call(self, code: Memory, buffer: Buffer, *, to_memory: bool) -> None:
        symbol = self._unit.once((buffer, to_memory), lambda: self._copier(buffer, to_memory=to_memory))
        code.lines.append(f"call void {symbol}(ptr %memory, ptr %own)")
        code.lines.append(f"store {INTS} zeroinitializer, ptr {self._changes(code, buffer)}")

    def _copier(self, buffer: Buffer, *, to_memory: bool) -> str:
        code, fields = Memory(self._unit), self._words[buffer]
        rows = code.addresses(buffer, code.apply("mul", code.new(f"load {INTS}, ptr %own"), splat(len(fields))))
        word = 0
        while word < len(fields):
            count = QUAD if word + QUAD <= len(fields) else 1
            field, addresses = fields[word], [code.word_at(row, word) for row in rows]
            places = [self.vector(code, buffer, word + n) for n in range(count)]
            if not to_memory:
                vectors = code.quads(field, addresses) if count == QUAD else [code.singles(field, addresses)]
                code.lines += [f"store {INTS} {each}, ptr {place}" for each, place in zip(vectors, places, strict=True)]
            elif count == QUAD:
                code.put_quads(field, addresses, [code.new(f"load {INTS}, ptr {place}") for place in places])
            else:
                code.put_singles(field, addresses, code.new(f"load {INTS}, ptr {places[0]}"))
            word += count
        code.lines.append("ret void")
        return code.define(f"{'put' if to_memory else 'fetch'}_{buffer.name}", "void", ["ptr noalias %own"], "")
