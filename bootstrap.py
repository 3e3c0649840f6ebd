"""Run ingo or its tests from a checkout, on a machine that has only Python and pip.

python3 bootstrap.py demo      or any other ingo command
python3 bootstrap.py test      further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install into .venv, unless that was done since the requirements last changed."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed{extras}-{hashlib.sha256(requirements).hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Installing into .venv; only the first run takes this long.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    # Debian's Python cannot put pip into an environment, so the pip outside is used if there is one.
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if subprocess.run([*pip, "--version"], capture_output=True).returncode:
        subprocess.run([PYTHON, "-m", "ensurepip"], stdout=sys.stderr, check=True)
        pip = [str(PYTHON), "-m", "pip"]
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if subprocess.run([*pip, "install", *options, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; pip says why above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"ingo needs Python 3.11 to 3.13, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    command = [str(PYTHON), "-m", "ingo_cli", *arguments]
    # In place of this process where possible, so that signals reach the bot.
    return subprocess.call(command) if os.name == "nt" else os.execv(PYTHON, command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
