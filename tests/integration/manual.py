#!/usr/bin/python3
"""usage: manual.py FOLDER PAGE...

Writes each example of the pages to FOLDER/PAGE/LINE.KIND, for manual.bats to run. KIND is user, root,
job, lua or demo. Names each block that breaks the rules in CONTRIBUTING.md, and then fails.
"""
import re
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
COMMANDS = {page.name.split(".")[0] for page in CHECKOUT.glob("docs/man/*.[18].scd")}
COMMANDS |= {"$", "sudo", "sacct", "sacctmgr", "sbatch", "scontrol", "sinfo", "squeue", "srun"}


class Fault(Exception):
    """A line's number, and what is wrong there."""


def who_runs(words):
    """By the first line of a block, or the heading of a column."""
    if "as root" in words.lower():
        return "root"
    if "in a job" in words.lower() or words.startswith("#PBS"):
        return "job"
    return "user"


def is_excused(number, first_line):
    tested_by = re.search(r"[Tt]ested by (\S*\w)", first_line)
    if tested_by and not (CHECKOUT / tested_by[1]).is_file():
        raise Fault(number, f"there is no {tested_by[1]}")
    return bool(tested_by) or "not run by the tests" in first_line.lower()


def kind_of_block(number, language, lines):
    """None for a block that is not to be run."""
    if not lines:
        raise Fault(number, "this block is empty")
    if language == "lua":
        return "lua"
    if language == "console":
        return "demo"
    if language == "text":
        if any(line.split(" ")[0] in COMMANDS for line in lines):
            raise Fault(number, "this text holds a command; put that in an sh block")
        return None
    if is_excused(number, lines[0]):
        return None
    if language == "sh":
        return who_runs(lines[0])
    raise Fault(number, "start this block with ```sh, ```lua or ```text, or mark it as not run")


def read_block(page, number, fence, rest):
    """Takes a block's lines from rest, and returns its language and those lines."""
    indent, language = fence.split("```")
    lines = []
    for _, line in rest:
        if line == indent + "```":
            break
        lines.append(line[len(indent):])
    else:
        raise Fault(number, "this block has no end")
    if page.suffix != ".scd":
        return language, lines
    # scdoc's blocks name no language, and a backslash escapes the next character.
    language = "lua" if ".lua." in page.name else "sh"
    return language, [re.sub(r"\\(.)", r"\1", line) for line in lines]


def cells_of(row):
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]


def commands_in_row(headings, row):
    for heading, cell in zip(headings, cells_of(row)):
        if heading.startswith("Command"):
            for command, dagger in re.findall(r"`([^`]+)`(†?)", cell):
                if not dagger:
                    yield who_runs(heading), command


def examples_of(page):
    """Yields a line's number, a kind and a text."""
    rest = enumerate(page.read_text(encoding="utf-8").splitlines(), 1)
    headings, previous = None, ""
    for number, line in rest:
        if not line.startswith("|"):
            headings = None
        if line.lstrip().startswith("```"):
            language, lines = read_block(page, number, line, rest)
            kind = kind_of_block(number, language, lines)
            if kind:
                yield number, kind, "\n".join(lines)
        elif page.suffix == ".scd":
            continue
        elif line.startswith(("    ", "\t")) and not previous:
            raise Fault(number, "this block is indented; put it between ``` lines")
        elif headings:
            for kind, command in commands_in_row(headings, line):
                yield number, kind, command
        elif line.startswith("|"):
            headings = cells_of(line)
        previous = line


def main(folder, *pages):
    status = 0
    for page in map(Path, pages):
        own_folder = Path(folder, page.name)
        try:
            for number, kind, text in examples_of(page):
                own_folder.mkdir(parents=True, exist_ok=True)
                # The commands of one row go in one file.
                with open(own_folder / f"{number:03}.{kind}", "a", encoding="utf-8") as file:
                    print(text, file=file)
        except Fault as fault:
            print(page, *fault.args, sep=":", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
