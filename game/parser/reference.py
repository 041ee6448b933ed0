"""Reading a text that is all about one thing, as in a corpus's trials. `tokens.py` explains the tags."""

import re

from ..acts import NAMES, Description
from ..arrays.turns import MAX_RELATA
from ..lexicon import THING, UNKNOWN, Lexicon
from .phrases import describe, group
from .tokens import VOCABULARY, Token, entries, tags, tokenise

# The parser's name for each relation that it has words for.
RELATIONS = {
    words: name
    for name, listed in (VOCABULARY["side"] | VOCABULARY["relations"]).items()
    if name in (*NAMES["relation"], *VOCABULARY["relations"])
    for words in entries(listed)
} | {"on": "above", "left of": "left", "right of": "right", "to the left of": "left", "to the right of": "right"}
MISMATCHES: dict[str, dict[str, float]] = VOCABULARY["mismatch"]  # by domain, the log odds of a wrong feature
NEGATIONS = re.compile(r"\b(?:(?:anything|everything|all) but|neither|nor|no(?! *(?:the\b|[,.!])))\b", re.IGNORECASE)


class Reference(Description):
    """A description that may use a corpus's own relations, and say what the thing is not. No act can hold one."""

    relation: str | None = None  # type: ignore[assignment]
    denied: tuple[Description, ...] = ()

    @property
    def is_empty(self) -> bool:
        """True if none of the text was understood."""
        nameless = self.attributes.keys() == {"category"} and self.attributes["category"] in (THING, UNKNOWN)
        placed = self.place not in (None, "mentioned", "other", "nearest")
        related = isinstance(self.relatum, Reference) and (self.relatum.attributes["category"] != UNKNOWN)
        return nameless and not (placed or related or self.excluded or self.denied)


def refer(tokens: list[Token], depth: int = 0) -> Reference:
    """Read tokens as a reference. The first relation splits them, and "not" governs a noun, a place or a relation."""
    line, more = tags(tokens), {}
    denial = re.search(r"![bi]?(?:s[^,&!]*|T?v*[n1][^,&!]*|T?[tlp][tlpe]*)", line)
    related = re.search(r"(?<=[^!])s(?=[^s]*[nvr1_])", line)
    if denial and not (related and related.start() < denial.start() and line[denial.start() - 1] not in ",&"):
        denied = refer([Token("1"), *tokens[denial.start() + 1 : denial.end()]], depth)
        rest = refer(tokens[: denial.start()] + tokens[denial.end() :], depth)
        return rest.model_copy(update={"denied": (*rest.denied, denied)})
    if related:
        relation, tokens, others = tokens[related.start()].meaning, tokens[: related.start()], tokens[related.end() :]
        more = {"relation": relation, "relatum": refer(others, depth + 1)} if depth < MAX_RELATA else {}
    return Reference(**dict(describe(tokens)) | more)


def parse_reference(text: str, lexicon: Lexicon) -> Reference:
    text = NEGATIONS.sub(", not ", text)
    return refer(group(tokenise(text, lexicon, "giver"), lexicon))
