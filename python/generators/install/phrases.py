"""Long expressions that come several times are written once, under the name of the macro that gave them."""

import re
from collections import Counter
from collections.abc import Mapping

# A phrase must save this many characters to be worth looking up.
_WORTH = 80


def with_phrases(stages: Mapping[str, str], written: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The stages and their phrases. `written` has the macro that gave each expression."""
    # Layout joins the lines of a short item.
    candidates = {re.sub(r"\n +", gap, sql): macro for sql, macro in written.items() for gap in (" ", "\n    ")}
    text, phrases, uses = "\0".join(stages.values()), {}, Counter[str]()

    def saving(sql: str) -> int:
        times = text.count(sql)
        return (times - 1) * len(sql) - (times + 1) * (len(candidates[sql]) + 5)

    left = [sql for sql in candidates if not re.search("\n[^ ]|[@#]", sql)]
    while left := [sql for sql in left if saving(sql) > _WORTH]:
        sql = max(left, key=saving)
        uses[macro := candidates[sql]] += 1
        name = macro + f"_{uses[macro]}" * (uses[macro] > 1)
        text, phrases[name] = text.replace(sql, f"~{name}~"), f"\n{sql}"
    return dict(zip(stages, text.split("\0"), strict=True)), dict(sorted(phrases.items()))
