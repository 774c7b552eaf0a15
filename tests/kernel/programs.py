"""Random programs in the kernel language. Call `n` of one touches only its own words of each buffer."""

import random

EDGES = [0, 1, 2, 3, 7, 31, 32, 33, 100, 255, 46_340, 46_341, 65_535, 65_536, 4097**2 - 1, 2**30, 2**31 - 1]
EDGES += [-edge for edge in EDGES[1:]] + [-(2**31)]
WORDS = 2  # of `memory` and of `shared`, for each call: few, so that reads and writes often meet
OPERATORS = ["+", "-", "*", "//", "%", "<<", ">>", "&", "|", "^"]
# Some are reserved in WGSL, or are names that the shaders use.
NAMES = ["a", "b", "target", "loop", "var", "select", "quotient", "value", "result", "_", "__x", "größe", "Row", "i32"]
HELPERS = """
@kernel
def steps(first: int, count: int, odd_too: bool) -> Iterator[int]:
    left = count & 3
    while left > 0:
        left -= 1
        for a in range(2):
            if odd_too or a == 0:
                yield first + left - a

@kernel
def pairs(n: int, first: int) -> Iterator[Pair]:
    for a in steps(first, memory[2 * n], True):
        memory[2 * n + 1] ^= a
        yield Pair(a, a < first)
"""


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.functions = []  # name, and the type of its result
        self.seldom = f"helper_{seed % 5}"
        # A gentle one seldom overflows, so that the checked build gets to its end.
        self.numbers = [1, 2, 3, 5] if seed % 4 == 3 else EDGES
        self.operators = ["+", "-", "&", "|", "^"] * 6 + ["//", "%", "*"] if seed % 4 == 3 else OPERATORS

    def program(self):
        parts = [
            self.function(f"helper_{number}", self.dice.choice(["int", "bool", "Pair", "None"])) for number in range(3)
        ]
        parts.append(self.function("main", "int"))
        call = "main(n, given[3 * n], given[3 * n + 1], given[3 * n + 2] < 0)"
        return "\n".join([HELPERS, *parts, f"@kernel\ndef start(n: int) -> None:\n    results[n] ^= {call}\n"])

    def function(self, name, result):
        self.result, self.calls_left = result, 4
        scope = {"x": "int", "y": "int", "flag": "bool"}
        lines = self.block(scope, 2, "", self.dice.randint(3, 7))
        if result == "int":  # so that no variable is worked out for nothing
            lines += [f"x = (x >> 1) ^ {each}" for each, kind in scope.items() if kind == "int"] + ["y ^= x"]
        lines.append({"int": "return y ^ ", "None": "return"}.get(result, "return ") + self.of(result, scope, 2))
        self.functions.append((name, result))
        mark = "seldom" if name == self.seldom else "kernel"
        return "\n    ".join([f"@{mark}\ndef {name}(n: int, x: int, y: int, flag: bool) -> {result}:", *lines]) + "\n"

    def block(self, scope, depth, loop, length):
        return [line for _ in range(length) for line in self.statement(scope, depth, loop)]

    def inner(self, scope, depth, loop):
        lines = self.block(dict(scope), depth - 1, loop, self.dice.randint(1, 3))
        exits = [
            "return " + self.of(self.result, scope, 1),
            *{"": [], "for": ["continue"]}.get(loop, ["continue", "break"]),
        ]
        if self.dice.random() < 0.4:
            lines.insert(
                self.dice.choice([0, len(lines)]), f"if {self.of('bool', scope, 2)}: {self.dice.choice(exits)}"
            )
        return [f"    {line}" for line in lines]

    def fresh(self, scope):
        name = self.dice.choice(NAMES)
        return name if name not in scope else f"{name}{len(scope)}_{self.dice.randrange(10**6)}"

    def statement(self, scope, depth, loop):
        def of(kind, size=3):
            return self.of(kind, scope, size)

        name, operator = self.fresh(scope), self.dice.choice(self.operators)
        variable = self.dice.choice([each for each, kind in scope.items() if not kind.startswith("fixed")])
        if self.dice.random() < 0.25:
            return [f"results[n] = (results[n] >> 1) ^ {of('int')}"]
        match self.dice.randrange(13 if depth else 8):
            case 0 | 1:
                kind = self.dice.choice(["int", "int", "bool", "Pair", "Nest"])
                line, scope[name] = f"{name} = {of(kind)}", kind
                return [line]
            case 2 if self.dice.random() < 0.5:
                line, scope[name] = f"{name} = {variable}", scope[variable]
                return [line, f"{variable} = {of(scope[variable])}"]
            case 2:
                return [f"{variable} = {of(scope[variable])}"]
            case 3:
                return [f"{self.dice.choice('xy')} {operator}= {of('int')}"]
            case 4 if self.dice.random() < 0.4:
                word, sign = f"shared[{WORDS} * n]", self.dice.choice(["", operator])
                return [f"memory[{WORDS} * n + (atomic_add({word}, 1) & 1)] {sign}= {word} ^ {of('int', 1)}"]
            case 4:
                return [f"{self.place(scope, 2)} = {of('int', self.dice.choice([1, 3]))}"]
            case 5:
                return [f"{self.place(scope, 2)} {operator}= {of('int')}"]
            case 6:
                return [f"rows[n].flag = {of('bool')}"]
            case 7:
                return [self.call(self.dice.choice(["None", "int"]), scope, 2) or self.atomic(scope, 2)]
            case 8 | 9:
                lines = [f"if {of('bool')}:", *self.inner(scope, depth, loop)]
                for head in (f"elif {of('bool')}:", "else:"):
                    lines += [head, *self.inner(scope, depth, loop)] if self.dice.random() < 0.4 else []
                return lines
            case 10:
                ends = self.dice.choice(
                    [
                        f"{of('int', 2)} & 3",
                        "x, x + 2",
                        f"-2, {of('int', 2)} & 1",
                        "y & 3",
                        f"shared[{WORDS} * n] & 3",
                        "MOST - 2, MOST",
                    ]
                )
                guard = "x < MOST - 1" if ends == "x, x + 2" else "True"
                body = self.inner(scope | {name: "fixed int"}, depth, "range")
                return [f"if {guard}:", *(f"    {line}" for line in [f"for {name} in range({ends}):", *body])]
            case 11:
                head, scope[name] = f"while {name} < 3 and {of('bool', 2)}:", "fixed int"
                return [f"{name} = 0", head, f"    {name} += 1", *self.inner(scope, depth, "while")]
        if self.dice.random() < 0.5:
            call, kind = f"steps({of('int', 2)}, {of('int', 2)}, {of('bool', 1)})", "fixed int"
        else:
            call, kind = f"pairs(n, {of('int', 2)})", "fixed Pair"
        return [f"for {name} in {call}:", *self.inner(scope | {name: kind}, depth, "for")]

    def place(self, scope, size):
        index = f"({self.of('int', scope, size - 1)} & {{}})".format
        words = [f"{buffer}[{WORDS} * n + {index(WORDS - 1)}]" for buffer in ("memory", "shared")]
        columns = ["whole", "packed", "low", "middle", "high", f"several[1 + {index(1)}]"]
        return self.dice.choice(
            [*words, *words, *(f"rows[n].{each}" for each in columns + ["absent"] * (self.numbers is EDGES))]
        )

    def atomic(self, scope, size):
        index, value = self.of("int", scope, size - 1), self.of("int", scope, size - 1)
        return (
            f"atomic_{self.dice.choice(['add', 'max', 'or'])}(shared[{WORDS} * n + ({index} & {WORDS - 1})], {value})"
        )

    def call(self, kind, scope, size):
        names = [name for name, result in self.functions if result == kind]
        if not names or not self.calls_left:
            return None
        self.calls_left -= 1
        x, y, flag = (self.of(each, scope, size - 1) for each in ("int", "int", "bool"))
        arguments = self.dice.choice([f"{x}, {y}, {flag}", f"{x}, flag={flag}, y={y}"])
        return f"{self.dice.choice(names)}(n, {arguments})"

    def of(self, kind, scope, size):
        def part(kind):
            return self.of(kind, scope, size - 1)

        choice = self.dice.choice
        variables = [name for name, each in scope.items() if each.removeprefix("fixed ") == kind]
        if kind == "None":
            return ""
        if size > 0 and self.dice.random() < 0.15:
            return f"({part(kind)} if {part('bool')} else {part(kind)})"
        if size > 0 and self.dice.random() < 0.15 and (call := self.call(kind, scope, size)):
            return call
        if variables and self.dice.random() < (0.15 if size > 0 else 0.65):
            return choice(variables)
        if kind == "Pair":
            return f"{part('Nest')}.pair" if size > 1 else f"Pair({part('int')}, {part('bool')})"
        if kind == "Nest":
            return f"Nest({part('int')}, {part('Pair')})"
        if size <= 0:
            return choice(["True", "False", "ON", "OFF", "YES"]) if kind == "bool" else f"({choice(self.numbers)})"
        ways = {
            "int": [
                *[lambda: f"({part('int')} {choice(self.operators)} {part('int')})"] * 8,
                lambda: f"({choice('-~')}{part('int')})",
                lambda: f"{choice(['abs', 'root'])}({part('int')})",
                lambda: f"{choice(['min', 'max'])}({', '.join(part('int') for _ in range(choice([2, 3])))})",
                lambda: f"int({part('bool')})",
                lambda: choice([f"{part('Pair')}.x", f"{part('Nest')}.target"]),
                lambda: f"packed.{choice(['low', 'middle', 'high'])}({part('int')})",
                lambda: f"packed.with_{choice(['low', 'high'])}({part('int')}, {part('int')})",
                lambda: f"packed.with_flag({part('int')}, {part('bool')})",
                *[lambda: self.place(scope, size)] * 2,
                *[lambda: self.atomic(scope, size)] * 2,
                # The order of evaluation shows only where one word is both read and changed.
                *[lambda: f"shared[{WORDS} * n]"] * 3,
                *[lambda: f"atomic_add(shared[{WORDS} * n], 1)"] * 3,
            ],
            "bool": [
                *[lambda: f"({part('int')} {choice(['==', '!=', '<', '<=', '>', '>='])} {part('int')})"] * 4,
                *[lambda: f"({f' {choice(LOGIC)} '.join(part('bool') for _ in range(choice([2, 3])))})"] * 3,
                lambda: f"({part('bool')} {choice(['==', '!='])} {part('bool')})",
                lambda: f"(not {part('bool')})",
                lambda: choice([f"{part('Pair')}.flag", "rows[n].flag"]),
            ],
        }
        return choice(ways[kind])()


LOGIC = ["and", "or"]
