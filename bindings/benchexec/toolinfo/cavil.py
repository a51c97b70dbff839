"""BenchExec's tool-info module for Cavil."""

import json
import os
from collections.abc import Sequence
from typing import Any

from benchexec import result
from benchexec.tools.template import BaseTool2

VALIDATE = "--validate"
C_SUFFIXES = (".c", ".i")
BAD_INPUT = 2
INTERNAL_ERROR = 70
#: The share of a limit that Cavil is told of, so that it can answer before it is killed.
MARGIN = 0.9
#: Where `pack.py` puts the program in an archive.
PACKED = "packed/cavil"
#: By the name of a property of C programs, the result when it is broken.
BROKEN = {"unreach-call": result.RESULT_FALSE_REACH, "no-overflow": result.RESULT_FALSE_OVERFLOW}


class Tool(BaseTool2):
    """Cavil finds counterexamples to putative theorems.

    It runs `cavil check`, or with the option `--validate WITNESS` it runs `cavil validate`. Other
    options are passed on. The task's property file and data model are read only for a C program, as
    other problems state their own conjectures.
    """

    def name(self) -> str:
        return "Cavil"

    def executable(self, tool_locator: BaseTool2.ToolLocator) -> str:
        # CoVeriTeam works in the archive's folder, but would look on the PATH first.
        if tool_locator.use_current and os.path.isfile(PACKED):
            return PACKED
        return str(tool_locator.find_executable("cavil"))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable, line_prefix="cavil"))

    def cmdline(
        self,
        executable: str,
        options: list[str],
        task: BaseTool2.Task,
        rlimits: BaseTool2.ResourceLimits,
    ) -> list[str]:
        options, files, verb = list(options), [task.single_input_file], "check"
        if VALIDATE in options[:-1]:
            at = options.index(VALIDATE)
            files.append(options[at + 1])
            del options[at : at + 2]
            verb = "validate"

        # Cavil's limit is on wall time, which its jobs multiply into processor time.
        jobs = rlimits.cpu_cores or 1
        times = [rlimits.walltime, rlimits.cputime and rlimits.cputime / jobs]
        seconds = min((time for time in times if time), default=None)
        defaults = {
            "--jobs": jobs,
            "--timeout": seconds and round(seconds * MARGIN, 3),
            "--memory": rlimits.memory and int(rlimits.memory * MARGIN),
        }
        if files[0].endswith(C_SUFFIXES):
            defaults["--property"] = task.property_file
            defaults["--data-model"] = (task.options or {}).get("data_model")
        given = {option.partition("=")[0] for option in options}
        for flag, value in defaults.items():
            if value and flag not in given:
                options += [flag, str(value)]
        return [executable, verb, *options, "--output", "json", "--", *files]

    def determine_result(self, run: BaseTool2.Run) -> str:
        if run.was_timeout:
            return str(result.RESULT_TIMEOUT)
        answers = _answers(run.output)
        if (
            not answers
            or run.exit_code.signal
            or run.exit_code.value in (BAD_INPUT, INTERNAL_ERROR)
        ):
            return str(result.RESULT_ERROR)
        outcomes = {_outcome(answer) for answer in answers}
        if "counterexample" in outcomes:
            if _problem(run.cmdline).endswith(C_SUFFIXES):
                return str(BROKEN.get(answers[0]["conjecture"], result.RESULT_FALSE_PROP))
            return str(result.RESULT_FALSE_PROP)
        if outcomes == {"proved"}:
            return str(result.RESULT_TRUE_PROP)
        if "timeout" in outcomes:
            return str(result.RESULT_TIMEOUT)
        return str(result.RESULT_UNKNOWN)

    def get_value_from_output(self, output: BaseTool2.RunOutput, identifier: str) -> str | None:
        """Any key of the last line of JSON, such as `outcome`, `strategy` or `validity`."""
        values = [answer[identifier] for answer in _answers(output) if identifier in answer]
        return str(values[-1]) if values and values[-1] is not None else None


def _problem(command: Sequence[str]) -> str:
    """The first file of a command that `cmdline` made."""
    return command[command.index("--") + 1] if "--" in command else ""


def _answers(output: BaseTool2.RunOutput) -> list[dict[str, Any]]:
    """The lines of JSON, among which there may be warnings."""
    answers = []
    for line in output:
        if line.startswith('{"format":'):
            try:
                answers.append(json.loads(line))
            except ValueError:
                return []
    return answers


def _outcome(answer: dict[str, Any]) -> str:
    """What Cavil has itself established of one conjecture."""
    if "validity" in answer:
        # A witness need not speak of every conjecture, so it never shows that all of them hold.
        shows_false = "refuted" if answer["claim"] == "proved" else "confirmed"
        return "counterexample" if answer["validity"] == shows_false else "unknown"
    is_timeout = (answer["reason"] or {}).get("kind") == "timeout"
    return "timeout" if answer["outcome"] == "unknown" and is_timeout else str(answer["outcome"])
