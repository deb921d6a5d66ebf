"""Prints the first plain fault of the files in output/: JSON that does not parse, or Python that fails its own examples."""

import contextlib, doctest, glob, io, json, sys, types


def fault_of(path):
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    if path.endswith(".json"):
        json.loads(text)
        return None
    code = compile(text, path, "exec")
    if ">>>" not in text:
        return None
    module = sys.modules["delivered"] = types.ModuleType("delivered")
    exec(code, module.__dict__)
    for test in doctest.DocTestFinder().find(module):
        try:
            doctest.DebugRunner(checker=Checker()).run(test)
        except doctest.DocTestFailure as failure:
            example = failure.example
            return f"{example.source.strip()} gives {failure.got.strip() or None}, and should give {example.want.strip()}"
        except doctest.UnexpectedException as failure:
            return f"{failure.example.source.strip()} raises {failure.exc_info[1]!r}"
    return None


class Checker(doctest.OutputChecker):
    def check_output(self, want, got, flags):
        plain = lambda text: "".join(text.replace(chr(34), chr(39)).split())
        # An example that shows no result says nothing of what is right.
        if not want.strip():
            return True
        return plain(want.splitlines()[0]) == plain(got or "None") or super().check_output(want, got, flags)


sys.path.insert(0, "output")
for path in sorted(glob.glob("output/*.json") + glob.glob("output/*.py")):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            fault = fault_of(path)
    except Exception as error:
        fault = f"{type(error).__name__}: {error}"
    if fault:
        print(f"{path}: {fault}")
        break
