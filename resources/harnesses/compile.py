# Compiles, and never runs, the [path, source] pairs on stdin, and prints what is wrong with them.
# It is passed to the shell in single quotes, so it must hold none.
import json
import sys

faults = []
for path, source in json.load(sys.stdin):
    try:
        compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", None) or repr(error)
        faults.append({"path": path, "line": getattr(error, "lineno", None) or 1, "cause": cause[:200]})

# More than this could pass the limit on output.
print(json.dumps(faults[:50]))
