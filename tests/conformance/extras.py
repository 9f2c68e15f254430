"""Records the agents that the client offers, and what it gives the model besides layers."""

import re
from pathlib import Path

import cases
import client
import conversation
from client import Json

MAX_ATTEMPTS = 5
LISTING = re.compile(r"available for use with the Skill tool:\n\n(.*?)(?=\n\n|\n</system-reminder>|\Z)", re.S)
LISTED_NAME = re.compile(r"- (.*?)(?: \(|: |$)")
PRELOADED_NAME = re.compile(r"<command-name>(.*)</command-name>\n<skill-format>")


def _extra(kind: str, name: str, loads: str, content: str, root: Path) -> Json:
    return {"kind": kind, "name": name, "loads": loads, "content": cases.portable_text(content, root)}


def _listing(talk: conversation.Conversation, root: Path) -> list[Json]:
    """The listing's lines, each taken for a skill's, but for those of built-in skills, which are no files."""
    known = talk.query("get_context_usage").get("skills", {}).get("skillFrontmatter", [])
    built_in = {skill["name"] for skill in known if skill["source"] == "built-in"}
    found = []
    for phase, text in client.texts(talk.requests[-1]):
        for line in "\n".join(LISTING.findall(text)).split("\n"):
            if (name := LISTED_NAME.match(line)) and name[1] not in built_in:
                found.append(_extra("skill", name[1], phase, line, root))
    return found


def _own_texts(talk: conversation.Conversation, root: Path) -> list[Json]:
    """A custom agent's prompt and memory."""
    if talk.agent not in [agent["agentType"] for agent in talk.query("get_context_usage")["agents"]]:
        return []
    own = talk.requests[-1]["system"][-1]["text"].partition("Messages from the agent that launched you")[0]
    prompt, _, about_memory = own.partition("# Persistent Agent Memory")
    memory = about_memory.partition("\n## MEMORY.md\n")[2]
    memory = re.split(r"\n(?:> WARNING: MEMORY.md|Your MEMORY.md is currently empty)", memory)[0]
    return [_extra(kind, str(talk.agent), "launch", text, root)
            for kind, text in (("agent-prompt", prompt), ("agent-memory", memory))]


def _preloaded(request: Json, root: Path) -> list[Json]:
    texts = [text for _, text in client.texts(request)]
    return [_extra("preloaded-skill", name[1], "launch", re.sub(r"\ABase directory for this skill: .*", "", body), root)
            for heading, body in zip(texts, texts[1:]) if (name := PRELOADED_NAME.search(heading))]


def _came_late(talk: conversation.Conversation) -> bool:
    """Whether a listing missed the request after the first access, which splits it and changes its order."""
    first, last = (sum(len(LISTING.findall(text)) for _, text in client.texts(talk.requests[n])) for n in (1, -1))
    return first != last


def _observe(claude: str, case: cases.Case, path: str) -> list[Json]:
    """Tries again for a listing that comes on time. One that never does is taken as it comes."""
    for _ in range(MAX_ATTEMPTS):
        with client.laid_out(case) as root, conversation.visit(claude, case, path, root) as talk:
            found = _own_texts(talk, root) + _preloaded(talk.requests[-1], root) + _listing(talk, root)
        if case.get("after_compact") or not _came_late(talk):
            break
    return [extra for extra in found if extra["content"]]


def _without_commands(case: cases.Case) -> cases.Case:
    return case | {key: {name: value for name, value in case[key].items() if "/commands" not in name.lower()}
                   for key in ("files", "links") if key in case}


def _describes_otherwise(one: str, other: str) -> bool:
    """Whether two lines of a listing both have a description, and differ."""
    return ": " in one and ": " in other and one != other


def record(claude: str, case: cases.Case, path: str) -> list[Json]:
    """The extras at `path`, in the order that the model gets them."""
    found = _observe(claude, case, path)
    if (bare := _without_commands(case)) != case:
        # Skills and commands are listed alike, so a command is known by going when its file does. A skill
        # that had to give way to a command's name goes too, but says so in its line.
        skills = {(extra["name"], extra["loads"]): extra["content"] for extra in _observe(claude, bare, path)}
        for extra in found:
            line = skills.get((extra["name"], extra["loads"]))
            # A plugin's command hides its skill of the same name, whose line then has other words.
            gone = line is None or (":" in extra["name"] and _describes_otherwise(line, extra["content"]))
            if extra["kind"] == "skill" and gone and "(scoped to " not in extra["content"]:
                extra["kind"] = "command"
    return found


def offered_agents(claude: str, case: cases.Case) -> dict[str, bool]:
    """For each name in the case's "agents", whether the main conversation is offered that agent."""
    with client.laid_out(case) as root, conversation.start(claude, case, root) as talk:
        talk.say("go")
    offer = "".join(text.partition("Available agent types for the Agent tool:")[2].partition("\nWhen you launch")[0]
                    for _, text in client.texts(talk.requests[-1]))
    return {name: f"\n- {name}: " in offer for name in case["agents"]}
