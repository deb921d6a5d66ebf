"""Runs a delivered module where it cannot print, exit, open a file, reach its caller or loop for ever.

The embedded sandbox has no second process to put it in. So the module gets few builtins and imports, may not
name the attributes that lead out of it, and is rewritten to count its steps.
"""

import ast
import builtins
import contextlib
import operator
import signal
import sys
import types

STEPS = 100_000
# Exceptions that are raised while handling others form a chain, and each link costs more than the last.
STEPS_PER_TRY = 50
SIZE = 100_000
SECONDS = 0.5

BUILTINS = """abs all any bin bool callable chr classmethod dict divmod enumerate filter float format frozenset
hasattr hash hex int isinstance issubclass len list map max min next object ord property repr reversed round set
slice sorted staticmethod str sum super tuple type zip StopIteration __build_class__""".split()

MODULES = {
    "__future__": "annotations",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "math": "ceil copysign fabs floor fmod fsum gcd inf isclose isfinite isinf isnan log modf nan sqrt trunc",
    "re": """A ASCII DOTALL I IGNORECASE M MULTILINE Match Pattern S U UNICODE VERBOSE X compile error escape findall
        finditer fullmatch match search split sub subn""",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits punctuation whitespace",
    "typing": "Any Callable Dict Iterable Iterator List Mapping Optional Sequence Set Tuple Union",
}

HIDDEN_PREFIXES = ("_", "ag_", "cr_", "f_", "gi_", "tb_")
HARMLESS = {"__doc__", "__init__", "__name__"}


class Exhausted(BaseException):
    """The module ran out of steps or time, or asked for something huge."""


def limit(size):
    if size > SIZE:
        raise Exhausted


def bounded_range(*arguments):
    limit(len(range(*arguments)))
    return range(*arguments)


def multiply(left, right):
    for count, other in ((left, right), (right, left)):
        if isinstance(count, int) and hasattr(other, "__len__"):
            limit(count * len(other))
        elif isinstance(count, int):
            limit(count.bit_length())
    return left * right


def growing(operation):
    def bounded(left, right):
        if isinstance(left, int) and isinstance(right, int):
            limit(max(left.bit_length(), 1) * right)
        return operation(left, right)

    return bounded


# One of these can take hours in a single step.
OPERATORS = {"Mult": multiply, "Pow": growing(operator.pow), "LShift": growing(operator.lshift)}


def import_some(name, *_):
    if name not in MODULES:
        raise ImportError(f"{name} is not allowed")
    module = __import__(name)
    return types.SimpleNamespace(**{key: getattr(module, key) for key in MODULES[name].split()})


def allowed_builtins():
    return {
        **{name: getattr(builtins, name) for name in BUILTINS},
        **{name: value for name, value in vars(builtins).items() if name.endswith(("Error", "Exception"))},
        "__import__": import_some,
        "iter": lambda items: iter(items),
        "pow": OPERATORS["Pow"],
        "print": lambda *_, **__: None,
        "range": bounded_range,
    }


def guard(name, *arguments):
    """A call to a name that source code cannot spell, and so cannot rebind."""
    return ast.Call(ast.Name(f"<{name}>", ast.Load()), list(arguments), [])


class Rewriter(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.Attribute):
            if node.attr.startswith(HIDDEN_PREFIXES) and node.attr not in HARMLESS:
                raise SyntaxError(f"{node.attr} is not allowed")
        elif type(node).__name__ == "MatchClass":
            raise SyntaxError("a class pattern can read any attribute")
        elif isinstance(node, (ast.For, ast.AsyncFor, ast.While, ast.FunctionDef, ast.AsyncFunctionDef)):
            node.body.insert(0, ast.Expr(guard("step")))
        elif isinstance(node, ast.Try):
            return [ast.Expr(guard("step", ast.Constant(STEPS_PER_TRY))), node]
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.And(), [guard("step"), node.body])
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, guard("step"))
        elif isinstance(node, ast.BinOp) and type(node.op).__name__ in OPERATORS:
            return guard(type(node.op).__name__, node.left, node.right)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            if type(node.op).__name__ in OPERATORS:
                current = ast.Name(node.target.id, ast.Load())
                return ast.Assign([node.target], guard(type(node.op).__name__, current, node.value))
        return node


class Confined:
    def __init__(self, source):
        tree = ast.fix_missing_locations(Rewriter().visit(ast.parse(source)))
        self.code = compile(tree, "delivered", "exec")
        self.steps = 0

    def step(self, cost=1):
        self.steps -= cost
        if self.steps < 0:
            raise Exhausted
        return True

    def expire(self, *_):
        self.steps = 0
        raise Exhausted

    @contextlib.contextmanager
    def running(self):
        """Gives a fresh copy of the module's names. Its functions work only inside the block."""
        names = {"__builtins__": allowed_builtins(), "__name__": "delivered", "<step>": self.step}
        names.update((f"<{name}>", function) for name, function in OPERATORS.items())
        self.steps = STEPS
        # Steps do not count time inside a regular expression. Where there is a timer, it does.
        timed = sys.platform != "emscripten"
        if timed:
            signal.signal(signal.SIGVTALRM, self.expire)
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        try:
            exec(self.code, names)
            yield names
        finally:
            self.steps = 0
            if timed:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
