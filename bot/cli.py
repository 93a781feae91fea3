"""The `turnkeeper` command. Each subcommand imports only what it needs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot import settings
from bot.settings import HostError

# Typer's own tracebacks can print local variables, and one of those is the token.
app = typer.Typer(
    help="A Discord bot for tabletop games played by chat.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except HostError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None


@app.command()
def run(
    or_demo: Annotated[bool, typer.Option("--or-demo", help="With no token, open the browser demo.")] = False,
) -> None:
    """Connect to Discord."""
    from bot import hosting

    with _plain_errors():
        loaded = settings.load()
        if or_demo and not loaded.token.get_secret_value():
            print(f"{hosting.NO_TOKEN}\nUntil then, here is the demo.", flush=True)
            demo()
        else:
            hosting.run(loaded)


@app.command()
def demo(
    script: Annotated[str | None, typer.Option(help="Play this script in the terminal; - is standard input.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each step of the script as a line of JSON.")] = False,
    seed: Annotated[int | None, typer.Option(help="Make the dice repeatable.")] = None,
    data: Annotated[Path | None, typer.Option(help="Keep the demo's files in this folder.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The browser demo's port.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the bot against a simulated Discord, with no token."""
    with _plain_errors():
        if as_json and script is None:
            raise HostError("--json prints a script's steps, so give --script as well.")
        try:
            from bot.demo import launch
        except ModuleNotFoundError as error:
            raise HostError(f"The demo needs {error.name}; install Turnkeeper with its [demo] extra.") from None
        if script is None:
            launch.in_browser(seed, data, port, browser)
        else:
            launch.in_terminal(script, seed, data, as_json)
