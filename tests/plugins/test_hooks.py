import subprocess
import sys


def test_the_hooks_load_neither_library_without_a_token():
    code = (
        "import sys; from ingo_bot.hooks import Plugins; from ingo_bot.settings import Settings;"
        "print(Plugins().platforms(Settings()), {'discord', 'slack_bolt', 'slack_sdk'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[] set()\n"
