"""The command line: `python -m sitegen --help`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from sitegen import ROOT, BuildError, authoring, build


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m sitegen", description="Build the site, or a page.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, pages: str = "", out: str = "") -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        if pages:
            sub.add_argument("pages", nargs=pages, metavar="PAGE", help="a path or a bare name")
        if out:
            sub.add_argument("--out", type=Path, default=ROOT / out, help=f"default: {out}")
        if name != "pieces":
            sub.add_argument("--lang", action="append", help="only this language; may be repeated")
        return sub

    whole = command("build", "Build the whole site.", out="site")
    whole.add_argument("--real-data", action="store_true", help="refuse simulated data")
    serve = command("serve", "Build the whole site, and serve it.", out="site")
    serve.add_argument("--port", type=int, default=8000)
    command("draft", "Build some pages, tolerating what is missing.", "*", "build/draft")
    command("run", "Run pages, and write out their figures and text.", "+", "build/outputs")
    pieces = command("pieces", "Print the English in the form of a translation.", "+")
    pieces.add_argument("--code", action="store_true", help="only the pieces for the code")
    command("stamp", "Stamp new translations with the hash of their English.", "+")
    command("stale", "List missing, stale, orphaned and faulty translations.", "*")
    return parser


def _dispatch(args: Namespace) -> None:
    site_url = os.environ.get("SITE_URL") or f"http://localhost:{getattr(args, 'port', 8000)}/"
    match args.command:
        case "build":
            build.build_site(ROOT, args.out, site_url, args.lang, real_data=args.real_data)
        case "serve":
            build.build_site(ROOT, args.out, f"http://localhost:{args.port}/", args.lang)
            build.serve(args.out, args.port)
        case "draft":
            build.build_draft(ROOT, args.out, site_url, args.pages, args.lang)
        case "run":
            authoring.run_pages(ROOT, args.pages, args.out, args.lang)
        case "pieces":
            authoring.print_pieces(ROOT, args.pages, only_code=args.code)
        case "stamp" | "stale":
            authoring.check_translations(ROOT, args.pages, args.lang, stamp=args.command == "stamp")


if __name__ == "__main__":
    # Windows gives a pipe or a file the local code page, which lacks most of what pages hold.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        _dispatch(_parser().parse_args())
    except BuildError as error:
        sys.exit(str(error))
