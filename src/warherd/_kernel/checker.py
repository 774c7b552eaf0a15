"""Checking kernels: from Python's syntax to typed trees, without what the target makes constant."""

import ast
import functools

from warherd._kernel import tree
from warherd._kernel.builder import Builder, Frame, Node, RowOf, constant, describe
from warherd._kernel.expressions import ARITHMETIC, Expressions
from warherd._kernel.language import Kernel
from warherd._kernel.source import Source, source_of
from warherd._kernel.target import Target
from warherd._kernel.tree import NOTHING, Block, Constant, Expression, Function, Local


class Checker:
    """It checks each kernel once, whoever calls it."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self._functions: dict[Kernel, Function] = {}
        self.open: list[Source] = []  # those being checked, callers first

    def check(self, kernel: object) -> Function:
        if not isinstance(kernel, Kernel):
            raise TypeError(f"{kernel!r} is not marked as a kernel")
        if kernel not in self._functions:
            self.open.append(source_of(kernel))
            try:
                self._functions[kernel] = _Body(self, source_of(kernel)).function(kernel)
            except RecursionError:
                raise source_of(kernel).error(source_of(kernel).node, "it is nested too deeply") from None
            finally:
                self.open.pop()
        return self._functions[kernel]


class _Body:
    def __init__(self, checker: Checker, source: Source) -> None:
        self._checker, self._builder = checker, Builder(source)
        self._expressions = Expressions(self._builder, checker.target, self._callee)

    def function(self, kernel: Kernel) -> Function:
        builder, source = self._builder, self._builder.frame.source
        if source.yields:
            raise source.error(source.node, "it yields, so it can only follow `for ... in`")
        parameters = [Local(kind, (), name) for name, kind in source.parameters.items()]
        for parameter in parameters:
            builder.introduce(parameter)
        body = self._block(source.body)
        if source.result is not NOTHING and tree.falls_through(body):
            raise source.error(source.body[-1] if source.body else source.node, "it can end without returning a value")
        return Function(source.name, source.doc, parameters, source.result, kernel.inline, body, kernel.owns)

    def _callee(self, kernel: Kernel, node: Node) -> Function:
        self._refuse_recursion(source_of(kernel), node)
        return self._checker.check(kernel)

    def _refuse_recursion(self, source: Source, node: Node) -> None:
        if source in self._checker.open:
            raise self._builder.error(node, f"{source.name} would call itself, and shaders have no stack")

    def _block(self, nodes: list[ast.stmt]) -> Block:
        self._builder.frame.scopes.append({})
        with self._builder.apart() as block:
            for node in nodes:
                self._statement(node)
        self._builder.frame.scopes.pop()
        return block

    def _statement(self, node: ast.stmt) -> None:
        builder, expressions, frame = self._builder, self._expressions, self._builder.frame
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                with builder.apart() as effects:
                    result = expressions.anything(value)
                if effects and isinstance(last := effects[-1], tree.Declare) and last.local is result:
                    last.local.name = name if frame.source.assignments[name] == 1 else f"new_{name}"
                builder.emit(*effects)
                self._assign(node, name, result)
            case ast.Assign(targets=[ast.Attribute() | ast.Subscript() as target], value=value):
                stored = expressions.value(value)
                with builder.apart() as effects:
                    place = expressions.place(target)
                stored = builder.fixed(stored) if effects else stored
                builder.emit(*effects)
                expressions.places.write(node, place, stored)
            case ast.AugAssign(target, operator, value) if type(operator) in ARITHMETIC:
                self._update(node, target, ARITHMETIC[type(operator)], value)
            case ast.If(test, body, orelse):
                builder.branch(expressions.typed(test, bool, "a condition"), self._block(body), self._block(orelse))
            case ast.While(test, body, orelse=[]):
                self._while(node, test, body)
            case ast.For(ast.Name(id=name), ast.Call() as call, body, orelse=[]):
                if frame.find(name):
                    raise builder.error(node, f"{name!r} is in use; a loop needs a name of its own")
                self._for(name, call, body)
            case ast.Return(value) if not frame.on_yield:
                self._return(node, value)
            case ast.Expr(ast.Yield(ast.expr() as value)) if frame.on_yield:
                frame.on_yield(expressions.typed(value, frame.source.result, "what it yields"))
            case ast.Expr(ast.Call() as call):
                with builder.apart() as effects:
                    result = expressions.anything(call)
                match effects:
                    case [*_, tree.Declare(values=[tree.Call() | tree.Atomic()]) as last] if last.local is result:
                        effects[-1] = tree.Evaluate(last.values)
                builder.emit(*effects)
            case ast.Break() if not frame.loops[-1]:
                raise builder.error(node, "`break` cannot leave an iterator; move the loop to a kernel, and return")
            case ast.Break():
                builder.emit(tree.Break())
            case ast.Continue():
                builder.emit(tree.Continue())
            case ast.Pass():
                pass
            case _:
                raise builder.error(node, f"`{ast.unparse(node).splitlines()[0]}` is not in the kernel language")

    def _assign(self, node: ast.stmt, name: str, value: Expression | RowOf) -> None:
        builder, frame = self._builder, self._builder.frame
        known = frame.find(name)
        if name in frame.counters:
            raise builder.error(node, f"{name!r} belongs to a loop, and cannot be assigned")
        if not isinstance(value, RowOf) and value.type is NOTHING:
            raise builder.error(node, f"there is no value to give {name!r}")
        if known is None and isinstance(value, RowOf):
            frame.scopes[-1][name] = RowOf(value.table, builder.fixed(value.index, name))
        elif known is None and not isinstance(value, RowOf):
            builder.bind(name, value)
        elif not isinstance(known, Local) or isinstance(value, RowOf):
            raise builder.error(
                node, f"a name stands for one row and nothing else, so {name!r} cannot be assigned again"
            )
        else:
            builder.assign(known, builder.expect(node, value, known.type, f"{name!r} keeps its type, so its value"))

    def _update(self, node: ast.stmt, target: ast.expr, operator: str, value: ast.expr) -> None:
        builder, expressions = self._builder, self._expressions
        if isinstance(target, ast.Name):
            self._assign(node, target.id, builder.operate(node, operator, int, expressions.integers(target, value)))
            return
        place = expressions.fixed_place(target)
        before = builder.expect(node, expressions.places.read(node, place), int, "an operand")
        operands = builder.in_order([lambda: expressions.typed(value, int, "an operand")], after=[before])
        expressions.places.write(node, place, builder.operate(node, operator, int, operands))

    def _return(self, node: ast.stmt, value: ast.expr | None) -> None:
        result = self._builder.frame.source.result
        if value is None and result is not NOTHING:
            raise self._builder.error(node, f"it must return {describe(result)}")
        self._builder.emit(tree.Return((self._expressions.typed(value, result, "its result"),) if value else ()))

    def _loop_body(self, body: list[ast.stmt], names: dict[str, Expression], *, can_break: bool = True) -> Block:
        frame = self._builder.frame
        frame.loops.append(can_break)
        frame.scopes.append(dict(names))
        frame.counters += names
        block = self._block(body)
        frame.scopes.pop()
        frame.loops.pop()
        del frame.counters[len(frame.counters) - len(names) :]
        return block

    def _while(self, node: ast.stmt, test: ast.expr, body: list[ast.stmt]) -> None:
        builder = self._builder
        with builder.apart() as block:
            condition = self._expressions.typed(test, bool, "a condition")
            if block:
                builder.branch(builder.operate(node, "not", bool, [condition]), [tree.Break()], [])
                condition = constant(True)
            builder.emit(*self._loop_body(body, {}))
        if not isinstance(condition, Constant) or condition.value:
            builder.emit(tree.While((condition,), (block,)))

    def _for(self, name: str, call: ast.Call, body: list[ast.stmt]) -> None:
        builder, iterator = self._builder, self._expressions.outer(call.func)
        if isinstance(iterator, Kernel) and source_of(iterator).yields:
            self._write_out(source_of(iterator), name, call, body)
            return
        if iterator is not range or call.keywords or len(call.args) not in (1, 2):
            raise builder.error(call, "a loop is over range(stop), range(start, stop) or a kernel that yields")
        start, stop = [constant(0), *self._expressions.integers(*call.args)][-2:]
        counter, stop = Local(int, (), name), builder.fixed(stop, f"{name}_end")
        block = self._loop_body(body, {name: counter})
        if not (isinstance(start, Constant) and isinstance(stop, Constant) and start.value >= stop.value):
            builder.emit(tree.For((start, stop), (block,), local=counter))

    def _write_out(self, source: Source, name: str, call: ast.Call, body: list[ast.stmt]) -> None:
        """An iterator's own statements, with the loop's body in place of its `yield`."""
        builder, caller, checking = self._builder, self._builder.frame, self._checker.open
        self._refuse_recursion(source, call)
        _check_yield(source)
        values = self._expressions.arguments(call, source.parameters)
        depth = len(checking)

        def run_body(value: Expression) -> None:
            # The body is the caller's, so it may use this same iterator again.
            iterator, builder.frame = builder.frame, caller
            inner, checking[depth:] = checking[depth:], []
            builder.emit(*self._loop_body(body, {name: builder.fixed(value, name)}, can_break=False))
            builder.frame, checking[depth:] = iterator, inner

        builder.frame = Frame(source, run_body)
        checking.append(source)
        for parameter, value in zip(source.parameters, values, strict=True):
            builder.bind(parameter, value)
        builder.emit(*self._block(source.body))
        checking.pop()
        builder.frame = caller


@functools.cache
def _check_yield(source: Source) -> None:
    """With nothing after it in its loop, a `continue` in the caller's body means just what it does in Python."""

    def ends_a_turn(nodes: list[ast.stmt], is_last: bool) -> bool:
        for node in nodes:
            last = is_last and node is nodes[-1]
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield):
                return last
            blocks = [(node.body, True)] if isinstance(node, ast.For | ast.While) else []
            blocks += [(node.body, last), (node.orelse, last)] if isinstance(node, ast.If) else []
            if any(ends_a_turn(*block) for block in blocks):
                return True
        return False

    yields = [node for node in ast.walk(source.node) if isinstance(node, ast.Yield)]
    if len(yields) != 1 or not ends_a_turn(source.body, False):
        raise source.error(
            yields[-1] if yields else source.node, "an iterator has one `yield`, as the last statement of a loop"
        )
