"""A model's turn without the markup around it: special tokens and thinking blocks."""

import re

_THOUGHT = r"(?:seed:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
_TAG = re.compile(
    rf"(?P<opens><{_THOUGHT}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    r"|<\|channel\|>analysis<\|message\|>|<\|channel>thought)"
    rf"|</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>|assistantfinal|<channel\|>",
    re.IGNORECASE,
)
_END = re.compile(
    r"<\|(?:im_end|endoftext|end_of_text|eot_id|eom_id|eot|return|END_OF_TURN_TOKEN)\|>"
    r"|<\|end\|>(?!<\|start\|>)|<\uff5cend▁of▁sentence\uff5c>|</s>|<eos>|<end_of_turn>"
)
_TOKEN = re.compile(r"<[|\uff5c][\w▁]{1,40}[|\uff5c]>|<(?:s|bos|pad)>|\x1b\[[\d;]*m")


def without_thoughts(text: str) -> str:
    """What is said outside thinking blocks. A turn that ends inside one has said nothing."""
    turn, said, start, thinking = _turn(text), list[str](), 0, False
    for tag in _TAG.finditer(turn):
        if not thinking:
            # Some chat templates open the block themselves, so a turn may hold only its end.
            said = [*said, turn[start : tag.start()]] if tag["opens"] else []
        start, thinking = tag.end(), bool(tag["opens"])
    return "" if thinking else _TOKEN.sub("", "\n\n".join([*said, turn[start:]])).strip()


def with_thoughts(text: str) -> str:
    """All that is thought and said, without the tags."""
    return _TOKEN.sub("", _TAG.sub("\n\n", _turn(text))).strip()


def _turn(text: str) -> str:
    """Up to the end-of-text token, which may also pad the start."""
    return next((own for own in _END.split(text) if own.strip()), "").replace("\r\n", "\n")
