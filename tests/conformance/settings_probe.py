"""settings_probe.py CLAUDE: tries every row of the table of settings against a client, and reports where it is wrong.

The client answers the control request `get_settings` by reading its files again and listing those that count. So one
process can judge thousands of values, and no turn is taken: none of the values is put to use.

Exit status: 0 if the table is right, 1 if it is not, 2 if the client could not be asked.
"""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import cases
import client
import conversation
import settings_keys
from settings_keys import Trial

# By the names that the client gives them.
FILES = {"userSettings": "~/.claude/settings.json", "projectSettings": ".claude/settings.json",
         "localSettings": ".claude/settings.local.json"}
MANAGED = "policySettings"
# A file that is empty once its bad value is dropped is not listed either. A trial replaces at most one of these.
FILLING = {"claudeMdExcludes": ["/nothing"], "language": "English"}
TRIALS_A_PROCESS = 2000  # a conversation has a time limit


def ask(claude: str, trials: Sequence[Trial]) -> Iterator[tuple[Trial, client.Json]]:
    """Each trial, with the client's answer while all of its settings files hold that trial."""
    case = {"paths": [], "files": dict.fromkeys(FILES.values(), "{}")}
    with client.laid_out(case) as root, conversation.start(claude, case, root) as talk:
        files = [*(root / cases.place(name) for name in FILES.values()), client.MANAGED / "managed-settings.json"]
        talk.query("get_settings")  # by its answer, the client has started with the empty files
        for trial in trials:
            for file in files:
                file.write_text(json.dumps(FILLING | trial.value))
            yield trial, talk.query("get_settings")


def disagreement(trial: Trial, answer: client.Json) -> str | None:
    sources = {source["source"]: source["settings"] for source in answer["sources"]}
    ignored = {*FILES, MANAGED} - set(sources)
    if ignored != (set(FILES) if trial.voids else set()):
        reasons = [error["message"] for error in answer.get("errors", [])]
        return (f"the table says that this {'voids' if trial.voids else 'does not void'} a file, but the client "
                f"ignored {', '.join(sorted(ignored)) or 'none'}: {reasons[0] if reasons else 'no error'}")
    if trial.managed is not None and sources[MANAGED] != FILLING | trial.managed:
        return f"in a managed file, the client takes this as {json.dumps(sources[MANAGED])}"
    return None


def probe(claude: str) -> int:
    """Prints each trial that the table is wrong about. Returns how many there are."""
    trials, wrong = settings_keys.all_trials(), 0
    for start in range(0, len(trials), TRIALS_A_PROCESS):
        for trial, answer in ask(claude, trials[start:start + TRIALS_A_PROCESS]):
            if text := disagreement(trial, answer):
                wrong += 1
                print(f"{trial.key}: {json.dumps(trial.value)}\n  {text}", flush=True)
    print(f"{len(trials)} values of {len({trial.key for trial in trials})} keys tried, "
          f"{sum(trial.voids for trial in trials)} expected to void a file, {wrong} wrong")
    return wrong


if __name__ == "__main__":
    try:
        client.isolate()
        sys.exit(1 if probe(str(Path(sys.argv[1]).resolve())) else 0)
    except (OSError, KeyError, RuntimeError, subprocess.CalledProcessError) as error:
        print(f"the client could not be asked for its settings: {error!r}", file=sys.stderr)
        sys.exit(2)
