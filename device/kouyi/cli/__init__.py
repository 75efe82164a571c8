"""The command line. A command is a module here with `configure(parser)` and `run(args)`, imported only when used."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from kouyi.cli.output import complain
from kouyi.errors import KouyiError

COMMANDS = {
    "demo": "interpret a short spoken exchange both ways, with no microphone needed",
    "translate": "translate text, from the arguments or a line at a time from standard input",
    "interpret": "interpret recordings",
    "say": "speak text",
    "talk": "interpret live, from the microphone to the speaker",
    "serve": "serve the screen and the HTTP API",
    "bench": "measure this board against its time budgets",
    "doctor": "check devices, models, memory and throttling",
    "models": "install, list, verify or remove models",
    "glossary": "add, list, remove or import your own terms",
}


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status is 0, 2 for bad input or usage, and 1 for other failures."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KouyiError as error:
        return complain(error)
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # such as a closed pipe, or a full disk behind standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1 if isinstance(error, BrokenPipeError) else complain(error)


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="kouyi", description="An offline Mandarin and English speech interpreter.")
    parser.add_argument("--version", action="store_true", help="show the version")
    parser.add_argument("--set-up", action="store_true", help="first install any model that the command needs")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    chosen = next((word for word in argv if not word.startswith("-")), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            import_module(f"kouyi.cli.{name}").configure(command)
    args = parser.parse_args(argv)
    if args.version:
        print("kouyi", import_module("importlib.metadata").version("kouyi"))
        return 0
    import_module("kouyi.heap").tune()
    if args.set_up:
        import_module("kouyi.cli.models").set_up(args)
    elif args.command is None:
        parser.print_help(sys.stderr)
        return 2
    return int(import_module(f"kouyi.cli.{args.command}").run(args)) if args.command else 0
