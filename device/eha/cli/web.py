"""`eha web`."""

from typing import Annotated

import typer

from eha.cli.terminal import note


def web(
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")] = 8340,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on. 0.0.0.0 lets a phone in.")
    ] = "127.0.0.1",
    name: Annotated[
        list[str] | None, typer.Option(metavar="HOSTNAME", help="A host name by which the pages may be reached.")
    ] = None,
    camera: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Also start `eha run SOURCE`, such as webcam.")
    ] = None,
    new_code: Annotated[bool, typer.Option("--new-code", help="Replace the set-up code, and show it.")] = False,
) -> None:
    """Serve the pages for the child and the carer.

    The first start shows a set-up code, with which the carer chooses their password.
    """
    from eha.store import setup_code
    from eha.web.server import listen, running

    server = listen(host, port, name or [])
    if new_code or not setup_code.has_code():
        code = setup_code.new_code()
        setup_code.store_code_hash(setup_code.hash_code(code))
        print(f"Set-up code: {code}  Write it down: it also recovers a forgotten password.")
    print(f"The pages are at {server.address}", flush=True)
    if server.phone_address:
        note(f"A phone on this network can try {server.phone_address}, or this machine's address.")
        note("The pages are not encrypted, so use a network that you trust.")
    with running(camera, note):
        server.run()
