"""Define `onrecord hook`. It runs at every read and edit, so it starts without typer."""

import gc
import sys

from bot.agents.hook import answer
from bot.errors import CannotRun


def hook(agent: str = "") -> None:
    """Answer a coding agent's hook event, given as JSON on standard input.

    At `SessionStart` it gives `prime`. At `UserPromptSubmit` it gives up to three records that are
    close to the prompt, and at `PreToolUse` the first five for the files that the tool reads or
    edits, each once in a session. It always exits with 0. `--agent copilot` also answers in
    Copilot's own form.
    """
    # Records make no reference cycles, so collecting would only cost time.
    gc.disable()
    try:
        if reply := answer(sys.stdin.buffer, agent):
            print(reply)
    except (CannotRun, OSError) as error:
        print(f"onrecord: {error}", file=sys.stderr)
    except Exception as error:
        # To an agent, another exit code can mean that the edit is forbidden.
        print(f"onrecord: The hook failed ({type(error).__name__}).", file=sys.stderr)
    finally:
        gc.enable()


def run(arguments: list[str]) -> int:
    if "--help" in arguments:
        from bot.cli.app import build_app

        build_app(only="hook")(["hook", "--help"], prog_name="onrecord")
    hook(arguments[-1].removeprefix("--agent=") if arguments else "")
    return 0
