"""python -m bench DATA [MODULE | MODULE.PART ...]

DATA is the folder of public data. With nothing after it, every part runs. A module lists its parts in PARTS: functions
of DATA that print their figures.
"""

import multiprocessing
import sys
from importlib import import_module
from pathlib import Path

MODULES = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem != "common")


def parts(module):
    return {f"{module}.{part.__name__}": part for part in import_module(f"bench.{module}").PARTS}


def named(name):
    module = name.partition(".")[0]
    if module not in MODULES:
        sys.exit(f"{name} is not one of {', '.join(MODULES)}")
    found = parts(module)
    if name != module and name not in found:
        sys.exit(f"{name} is not one of {', '.join(found)}")
    return found if name == module else {name: found[name]}


def succeeds(name, part, data):
    """In a new process, so that no part finds another's caches or memory."""
    print(f"\n## {name}", flush=True)
    process = multiprocessing.get_context("spawn").Process(target=part, args=[data])
    process.start()
    process.join()
    return process.exitcode == 0


def main(data, *names):
    chosen = {name: part for each in names or MODULES for name, part in named(each).items()}
    if failed := [name for name, part in chosen.items() if not succeeds(name, part, Path(data))]:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(f"{__doc__}\nModules: {', '.join(MODULES)}")
    main(*sys.argv[1:])
