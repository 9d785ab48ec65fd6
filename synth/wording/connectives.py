"""The words of an argument as marks. The guards' patterns are written in their letters.

    L l    a literal, with or without a subject of its own     U      a quoted rule
    P p    a name, a pronoun                                   Q q t  every, any, that person
    i f o  if, if and only if, only if                         w v    who, vice versa
    e r    either, or                                          X x    not both, exactly one
    O y    or both, at least one                               R      "rule 3" and the like
    G E Z  given, shown earlier, shown later                   K F    we know, the fact that
    S C    says, although                                      W d u  whether, decide, leave open
    k j J  not, neither, nor                                   0 z    nothing, else
    A Y    else applies, so does everything else               B      this is because

`synth.wording.reading` has the rest: s m b a c n ! and punctuation.
"""

import re

from synth.wording.reading import BECAUSE, GLUE, MEANS, REFUSED, SO, Mark

# A literal with a subject of its own, and one that shares the last subject.
LITERAL, SHARED = "L", "l"
NAME, PRONOUN, EVERY, ANY, THAT_PERSON = "P", "p", "Q", "q", "t"
SUBJECTS = NAME + PRONOUN + EVERY + ANY + THAT_PERSON
REFERENCE, GIVEN, EARLIER, LATER, KNOWN = "R", "G", "E", "Z", "K"
THE_FACT, SAYS, ALTHOUGH, REASON = "F", "S", "C", "B"

_OF = r"( of (the two|these( two)?|those|them|the following|two)( things| statements)?)"
_HOLDS = r"( (is true|holds|is the case|being true|applies))?"
_WE = r"(we|i) (have )?(also )?(already )?"
PATTERNS = [
    (REFERENCE, r"(rule|premise|fact|step|clue) \d+( (showed|established|told us|gave us))?"),
    ("f", r"if (, )?and only if( ,)?|(exactly|precisely) (when|if)"),
    ("o", r"only (if|when)"),
    ("v", r"(and )?(vice versa|the other way (a)?round|the (converse|reverse) holds too)"),
    ("X", r"((but|and|though) )?(not|never) both|one or the other , (but )?not both"),
    ("x", rf"(and )?(exactly|only|just|precisely) one{_OF}?{_HOLDS}"),
    ("y", rf"(and )?at least one{_OF}?{_HOLDS}"),
    (
        "O",
        r"or (does |possibly |maybe )?both( are true)?|(and )?(possibly|maybe|perhaps) both"
        r"|one or both|(and )?both (may|can) (be true|hold|be the case)",
    ),
    (LATER, r"(as )?shown (below|later)|as a later step shows"),
    (
        EARLIER,
        rf"(as )?({_WE}(found|showed|shown|established|saw|seen) (earlier|above|before)"
        r"|(we|i) (have )?(already )?(showed|shown|established)"
        r"|(we|i) (have )?already (found|seen|saw)"
        r"|(it (was|has) )?((already|previously) (been )?(shown|found|established)"
        r"|(shown|found|established) (above|earlier|before))|from (above|earlier|before))",
    ),
    (
        GIVEN,
        r"(as )?((we are|i am) (also )?(told|given)|(it|which) is (also )?(given|stated)"
        r"|the problem (also )?(says|states|tells (us|me)|gives( us| me)?))"
        r"|as (stated|given)( in the problem)?|given(?= [):])"
        r"|(according to|from|by|per) the problem( 's statement)?|one of the conditions is",
    ),
    (GLUE, r"given this( information)?|given that(?= ,)|has something to say about"),
    (GLUE, r"it is (true|the case)|(true )?(of|for|about)(?= [a-z]+ :)|as well(?! as)"),
    (GLUE, r"(which |that )?(bears|has a bearing) on|side by side|once more|on top of that"),
    (GLUE, r"(setting|spelling|writing|laying|set|spell|write|lay|spelled) (this |it )?out"),
    (GLUE, r"in full|(i|we) need(?= (in order )?to apply)|(the|these) two|content of"),
    (GLUE, r"(read|reading|check|checking|go over) (the problem|it) (again|through)"),
    (GLUE, r"(just )?to be (safe|careful)|deserves to be|out of|check(?= rule| premise)"),
    (MEANS, r"((we|i) (can )?(see|get|find|learn)|it ((works|comes|turns) out|is clear)) that"),
    (KNOWN, r"(we|i) (also |already )?know"),
    (REASON, r"(this|that) is because(?! of)|the reason is"),
    (BECAUSE, r"knowing|considering|by (recalling|remembering|noting)"),
    (SO, r"(because of|based on|from) (this|that)(?= ,)"),
    (THE_FACT, r"the facts?"),
    (SAYS, r"says|states"),
    (ALTHOUGH, r"although|(even )?though"),
    (REFUSED, r"allows that|for (by|according)"),
    ("i", r"if(?! (i|we) )|(provided|providing|assuming|supposing)( that)?|(as|so) long as"),
    ("i", r"whenever|when(?! (i|we) )|in (the event|the case) that|in every case where"),
    ("w", r"who"),
    ("a", r"as well as"),
    ("r", r"or( else)?"),
    ("e", r"either"),
    ("W", r"whether"),
    ("k", r"not|cannot|no"),
    ("j", r"neither"),
    ("J", r"nor"),
    ("0", r"nothing"),
    ("d", r"(settle|decide|determine)[sd]?|enough|suffice|tell( (me|us))?(?= whether)"),
    ("u", r"(leaves?|left) (it )?(open|undecided|undetermined)"),
    ("Y", r"so does (everything else|the rest( of the problem)?)"),
    ("A", r"else (applies|to go on|to work with)"),
    ("z", r"((anything|everything) )?else|the rest( of the problem)?"),
    (EVERY, r"everyone|everybody|(every|each) person"),
    (ANY, r"anyone|anybody|someone|somebody|(a|any) person"),
    (THAT_PERSON, r"th(at|is) person|they|he or she"),
    (PRONOUN, r"she|he"),
    (
        GLUE,
        r"both|together|combin(e|ed|ing)|compar(e|ing)|put|putting|apply|applies|applied"
        r"|applying|checking|against|relevant|under|per|worth|reread|rereading|read|reading"
        r"|completely|fully|full|additionally|moreover|furthermore|along|allows|used"
        r"|requires|worthwhile|alone|still|set",
    ),
]
# What may follow a predicate, where "well" or "alone" would change it.
_AFTERTHOUGHTS = {(), ("too",), ("as", "well")}
_LINKS = re.compile(r"(together )?with|by|from|according|using|is|does|lets")


def leaves_predicate_alone(after: Mark) -> bool:
    """Whether the harmless words between a predicate and the next mark are harmless there."""
    linked = after.kind not in ".,;:()?acr" and _LINKS.match(" ".join(after.gap))
    return bool(linked) or after.gap in _AFTERTHOUGHTS
