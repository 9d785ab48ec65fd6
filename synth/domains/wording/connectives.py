"""The words of an argument, each with its kind of mark. `reading` has those of any solution."""

import re

from synth.domains.wording.patterns import Mark, fits

_OF = r"( of (the two|these( two)?|those|them|the following|two)( things| statements)?)"
_HOLDS = r"( (is true|holds|is the case|being true|applies))?"
_WE = r"(we|i) (have )?(also )?(already )?"
PATTERNS = [
    ("reference", r"(rule|premise|fact|step|clue) \d+( (showed|established|told us|gave us))?"),
    ("iff", r"if (, )?and only if( ,)?|(exactly|precisely) (when|if)"),
    ("only_if", r"only (if|when)"),
    ("vice_versa", r"(and )?(vice versa|the other way (a)?round|the (converse|reverse) holds too)"),
    ("not_both", r"((but|and|though) )?(not|never) both|one or the other , (but )?not both"),
    ("exactly_one", rf"(and )?(exactly|only|just|precisely) one{_OF}?{_HOLDS}"),
    ("at_least_one", rf"(and )?at least one{_OF}?{_HOLDS}"),
    (
        "or_both",
        r"or (does |possibly |maybe )?both( are true)?|(and )?(possibly|maybe|perhaps) both"
        r"|one or both|(and )?both (may|can) (be true|hold|be the case)",
    ),
    ("later", r"(as )?shown (below|later)|as a later step shows"),
    (
        "earlier",
        rf"(as )?({_WE}(found|showed|shown|established|saw|seen) (earlier|above|before)"
        r"|(we|i) (have )?(already )?(showed|shown|established)"
        r"|(we|i) (have )?already (found|seen|saw)"
        r"|(it (was|has) )?((already|previously) (been )?(shown|found|established)"
        r"|(shown|found|established) (above|earlier|before))|from (above|earlier|before))",
    ),
    (
        "given",
        r"(as )?((we are|i am) (also )?(told|given)|(it|which) is (also )?(given|stated)"
        r"|the problem (also )?(says|states|tells (us|me)|gives( us| me)?))"
        r"|as (stated|given)( in the problem)?|given(?= [):])"
        r"|(according to|from|by|per) the problem( 's statement)?|one of the conditions is",
    ),
    ("glue", r"given this( information)?|given that(?= ,)|has something to say about"),
    ("glue", r"it is (true|the case)|(true )?(of|for|about)(?= [a-z]+ :)|as well(?! as)"),
    ("glue", r"(which |that )?(bears|has a bearing) on|side by side|once more|on top of that"),
    ("glue", r"(setting|spelling|writing|laying|set|spell|write|lay|spelled) (this |it )?out"),
    ("glue", r"in full|(i|we) need(?= (in order )?to apply)|(the|these) two|content of"),
    ("glue", r"(read|reading|check|checking|go over) (the problem|it) (again|through)"),
    ("glue", r"(just )?to be (safe|careful)|deserves to be|out of|check(?= rule| premise)"),
    ("means", r"((we|i) (can )?(see|get|find|learn)|it ((works|comes|turns) out|is clear)) that"),
    ("we_know", r"(we|i) (also |already )?know"),
    ("this_is_because", r"(this|that) is because(?! of)|the reason is"),
    ("because", r"knowing|considering|by (recalling|remembering|noting)"),
    ("so", r"(because of|based on|from) (this|that)(?= ,)"),
    ("the_fact", r"the facts?"),
    ("says", r"says|states"),
    ("although", r"although|(even )?though"),
    ("refused", r"allows that|for (by|according)"),
    ("if", r"if(?! (i|we) )|(provided|providing|assuming|supposing)( that)?|(as|so) long as"),
    ("if", r"whenever|when(?! (i|we) )|in (the event|the case) that|in every case where"),
    ("who", r"who"),
    ("and", r"as well as"),
    ("or", r"or( else)?"),
    ("either", r"either"),
    ("whether", r"whether"),
    ("not", r"not|cannot|no"),
    ("neither", r"neither"),
    ("nor", r"nor"),
    ("nothing", r"nothing"),
    ("decides", r"(settle|decide|determine)[sd]?|enough|suffice|tell( (me|us))?(?= whether)"),
    ("leaves_open", r"(leaves?|left) (it )?(open|undecided|undetermined)"),
    ("so_does_the_rest", r"so does (everything else|the rest( of the problem)?)"),
    ("else_applies", r"else (applies|to go on|to work with)"),
    ("else", r"((anything|everything) )?else|the rest( of the problem)?"),
    ("every", r"everyone|everybody|(every|each) person"),
    ("any", r"anyone|anybody|someone|somebody|(a|any) person"),
    ("that_person", r"th(at|is) person|they|he or she"),
    ("pronoun", r"she|he"),
    (
        "glue",
        r"both|together|combin(e|ed|ing)|compar(e|ing)|put|putting|apply|applies|applied"
        r"|applying|checking|against|relevant|under|per|worth|reread|rereading|read|reading"
        r"|completely|fully|full|additionally|moreover|furthermore|along|allows|used"
        r"|requires|worthwhile|alone|still|set",
    ),
]
# What may follow a predicate, where "well" or "alone" would change it.
_AFTERTHOUGHTS = {(), ("too",), ("as", "well")}
_ENDS = "[stop comma semicolon colon bracket unbracket question and but or]"
_LINKS = re.compile(r"(together )?with|by|from|according|using|is|does|lets")


def leaves_predicate_alone(after: Mark) -> bool:
    """Whether the harmless words between a predicate and the next mark are harmless there."""
    linked = not fits([after], _ENDS) and _LINKS.match(" ".join(after.gap))
    return bool(linked) or after.gap in _AFTERTHOUGHTS
