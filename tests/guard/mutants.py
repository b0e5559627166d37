"""Remove each branch of the guard's decision in turn, and see whether the exploration notices.

python -m tests.guard.mutants
"""

import ast
import inspect
import sys

from bot.guard import decision
from tests.guard.model import Model

SOURCE = inspect.getsource(decision)


def branches(tree):
    found = (node for node in ast.walk(tree) if isinstance(node, ast.If | ast.IfExp))
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def mutants():
    for number in range(len(branches(ast.parse(SOURCE)))):
        tree = ast.parse(SOURCE)
        branch = branches(tree)[number]
        name = f"line {branch.lineno}, if {ast.unparse(branch.test)}"
        branch.test = ast.copy_location(ast.Constant(False), branch.test)
        module = {}
        exec(compile(tree, decision.__file__, "exec"), module)
        yield name, module["decide"]


def main():
    survivors = 0
    for name, decide in mutants():
        try:
            Model(decide).explore(8)
        except Exception as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            print(f"caught    {name}: {cause}", flush=True)
        else:
            survivors += 1
            print(f"SURVIVED  {name}", flush=True)
    return survivors


if __name__ == "__main__":
    sys.exit(bool(main()))
