"""Running `eha` as a user does, in a process of its own."""

import json
import subprocess
import sys

EHA = [sys.executable, "-m", "eha"]


def eha(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 300} | options
    return subprocess.run([*EHA, *map(str, arguments)], **options)


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([*EHA, *map(str, arguments)], **options)


def records(output, kind=None):
    """The lines of `--json` output, which must be strict JSON."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    lines = [json.loads(line, parse_constant=refuse) for line in output.splitlines()]
    return [line for line in lines if kind in (None, line["type"])]


def assert_one_line(result, status, *words):
    assert result.returncode == status, result.stderr
    (line,) = result.stderr.splitlines()
    assert all(word in line for word in words), line
