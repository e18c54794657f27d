"""Chats as they are kept for training a language model: a list of turns in one cell.

The last answer may be the label. A system's instruction is no part of the text.
"""

from typing import Any

from corpuscope.files.cells import as_text, is_list

#: The keys of a turn's speaker and of its words, at OpenAI and in ShareGPT.
_KEYS = {"role": "content", "from": "value"}
_INSTRUCTING = ("system", "developer")
_ANSWERING = ("assistant", "gpt", "model")


def is_chat(cell: Any) -> bool:
    """Tell whether a cell is a list of turns."""
    turns = cell if is_list(cell) and not isinstance(cell, dict) else ()
    keys = list(map(_speaker_key, turns))
    # A turn that calls a tool may have no words.
    return all(keys) and any(_KEYS[k] in t for k, t in zip(keys, turns, strict=True))


def text_of(chat: Any, *, with_answer: bool) -> str:
    """Return what was said, a paragraph a turn."""
    turns = _turns(chat)
    if not with_answer and _ends_in_answer(turns):
        turns.pop()
    said = (_words(turn) for turn in turns if _speaker(turn) not in _INSTRUCTING)
    return "\n\n".join(filter(None, said))


def answer_of(chat: Any) -> str | None:
    """Return the answer with which a chat ends, if it does."""
    turns = _turns(chat)
    return _words(turns[-1]) if _ends_in_answer(turns) else None


def with_answer(chat: Any, answer: str | None) -> list[dict[str, Any]]:
    """Return a chat that ends with another answer."""
    turns = _turns(chat) or [{"role": "assistant", "content": ""}]
    speaker = _speaker_key(turns[-1])
    last = {speaker: "assistant" if speaker == "role" else "gpt"}
    if _ends_in_answer(turns):
        last = turns.pop()
    words: Any = answer or ""
    if is_list(last.get(_KEYS[speaker])):
        words = [{"type": "text", "text": words}]
    return [*turns, last | {_KEYS[speaker]: words}]


def _turns(chat: Any) -> list[dict[str, Any]]:
    return list(chat) if is_chat(chat) else []


def _speaker_key(turn: Any) -> str:
    keys = turn if isinstance(turn, dict) else ()
    return next((key for key in _KEYS if key in keys), "")


def _speaker(turn: dict[str, Any]) -> str:
    return as_text(turn[_speaker_key(turn)]).lower()


def _ends_in_answer(turns: list[dict[str, Any]]) -> bool:
    return bool(turns) and _speaker(turns[-1]) in _ANSWERING


def _words(turn: dict[str, Any]) -> str:
    """Return a turn's words, which may come in parts beside pictures."""
    content: Any = turn.get(_KEYS[_speaker_key(turn)])
    parts = content if is_list(content) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(filter(None, map(as_text, texts)))
