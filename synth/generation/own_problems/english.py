"""The words around a clause, which decide whether it is asserted, and whether more is said.

A formula stands in the text as one character from `FORMULA`.
"""

import re

from synth.domains.wording.english import any_word

FIRST_FORMULA = 0xE000
FORMULA = "[\ue000-\uf8ff]"
# Stands for a clause that has been read.
CLAUSE = "\x00"
REFERENCE = r"(?:rule|premise|fact|clue|step|equation)s? \(?\d+\)?(?:(?:,|,? and) \d+\b)*"


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# What follows one of these may rest on something that is not meant to be true.
SUPPOSES = _pattern(
    r"\b(?:suppos|assum|hypothe|guess|tr(?:y|ies|ial)|test|possibilit|option|scenario|imagin"
    r"|verif|confirm|tentativ|for (?:example|instance)|what if|let us (?:say|place|put|pick))"
    r"|\bcheck(?! (?:rule|premise|clue|this against))|(?<!either )(?<!the )\bcases?\b"
    r"|\bthe case (?:where|in which|when)"
)
CONDITION = _pattern(
    r"\b(?:if|unless|were|otherwise|(?:as|so) long as|provid(?:ed|ing) that|in the event)\b"
)
QUOTES_A_RULE = _pattern(r"\bif (?:an?|someone|one|every|no) |\b(?:says|states|told) that if\b")
REJECTS = _pattern(
    r"\b(?:contradict|impossib|violat|conflict|inconsisten|wait|mistake|error|oops|incorrect|wrong"
    r"|breaks|reject|extraneous|discard|invalid|fail"
    r"|re-?(?:evaluat|examin|check|consider|calculat|think))"
    r"|\bnot (?:work|possible|valid|fit|hold|satisf|match|equal|right|correct|true|a solution)"
    r"|\bno solution|^\W*or\b"
)
# A sentence with one of these, outside its clauses, does not simply assert them.
UNASSERTED = _pattern(
    r"\b(?:if|unless|whether|whenever|when|while|until|before|after|not|no|cannot|never|neither|nor"
    r"|or|either|but|however|although|though|instead|would|could|might|may|maybe|perhaps|possibl\w*"
    r"|likely|seems?|approx\w*|about|roughly|rounded|false|untrue|claims?|statement|prove|want"
    r"|(?:as|so) long as|provid(?:ed|ing)|in the event"
    r"|needs?|requires?|conditions?|should|were|every|any\w*|some\w*|in order"
    r"|to (?:apply|hold|be|satisfy|show))\b|[?\"“”≈]"
)
# "x = 2" after one of these is chosen, and need not be claimed.
CHOOSES = _pattern(
    r"\b(?:for|at|where|with|set(?:ting)?|let(?:ting)?|us(?:e|ing)|tak(?:e|ing)|put(?:ting)?"
    r"|substitut\w+|plug\w*|choos\w+|pick\w*|consider)\b[^:.]{0,30}\Z"
)
# These say what is to be found, or how one goes on, and assert nothing.
IDLE = _pattern(
    r"\b(?:(?:we|i) (?:need|want|have) to |to |(?:let us|let me|we will|we can) )?"
    r"(?:find(?: out)?|finding|determine|calculate|compute|work out|figure out|know|decide) "
    r"(?:how|what|which|where|who|whether|if|the (?:total|number|amount|value|position)s?)\b"
    rf"(?:(?!{FORMULA}|\b(?:we|by|so|since|because|is|was|must|and|which)\b)[a-z' ])*(?=[,.:]|\Z)"
    r"|\b(?:we|i) need to(?= (?:follow|use|isolate|simplify|solve|go|break|look|analy[sz]e"
    r"|add|subtract|multiply|divide|expand))"
    r"|\bif (?:we|i)(?= (?:add|subtract|multiply|divide|apply|combine|collect|simplify|expand))"
    r"|\bstep.by.step\b|\border of operations(?: \((?:PEMDAS|BODMAS|BIDMAS|/)+\))?"
    r"|\bin either case\b|\beither way\b|\bi hope it is correct|\b(?:shown|found) (?:above|earlier)"
)

# A clause is whole if only such words lead to it from the last of these.
LEADS_IN = _pattern(
    r"(?:\A|[:;])\W*(?:since|because|by|from|using|according to|given)\b[^,]*,(?! ?and\b)"
    r"|[:;]|\b(?:so|therefore|thus|hence|since|because|(?:given|know|knowing|that is) that)\b"
    r"|\b(?:this|that|which|it|\d) (?:then )?(?:means|implies|shows|gives|tells (?:us|me))\b"
    r"|\b(?:we|i) (?:can )?(?:conclude|find|see|get|deduce|infer)\b"
)
LEADS_ON = _pattern(
    r"\s*(?:[.!;]|\Z)"
    r"|,? (?:and )?(?:so|because|since|therefore|thus|hence|which (?:means|implies))\b"
    rf"|,? (?:\(|by |from |according to )(?:by |from )?{REFERENCE}|, {REFERENCE}"
    r"| \((?:given|as |shown|found|from the|\$?[\d,.]+\))|, (?:and )?(?:we|it|i|this|then)\b"
)
JOINS = _pattern(r"(?:,? and|,|, as|, while) ")

GLUE = any_word(
    r"""a an the this that these it its we us our i me my is are am was be have has do does will
    can let lets to of in on at with by from for as and so then now next first second third
    finally lastly also therefore thus hence consequently since because which what there here
    okay ok well hmm alright get gets got gives? giving given find see know known note recall
    remember use using used look turn consider start starting begin follows? following means?
    impl(?:y|ies) tells? told says? states? stated shows? shown conclude conclusion deduce infer
    according problem question information premises? rules? clues? facts? solution steps? final
    answer result go through break down solve solving apply applying already indeed elimination
    analy[sz]e carefully yields? leaves obtain makes correct equations? inequality expression
    system original values? follow method thing together reading once against helps mind end
    up"""
)
# These say how a formula was got, so they need one beside them.
METHOD = any_word(
    r"""add(?:ing|ition)? subtract(?:ing|ion)? multipl(?:y|ying|ication) divi(?:de|ding|sion)
    simplif(?:y|ying|ies|ied) expand(?:ing)? distribut(?:e|ing|ive) combin(?:e|ing)
    collect(?:ing)? isolat(?:e|ing) substitut(?:e|ing|ion) plug(?:ging)? factor(?:ing|s)?
    mov(?:e|ing) evaluat(?:e|ing) calculat(?:e|ing) comput(?:e|ing) perform(?:ing)?
    rewrit(?:e|ing) rearrang(?:e|ing) eliminate both each sides? like terms? constants? left
    right hand into back out inside parenthes[ie]s brackets becomes? work working sum product
    quotient difference power exponent property one other doing done putting"""
)
# What a method is applied to: "subtract 6", "solve for x".
OPERAND = _pattern(
    r"\b(add(?:ing)?|subtract(?:ing)?|(?:multipl|divid)[a-z]+(?: [a-z]+){0,5} by|expand(?:ing)?"
    r"|multiply(?:ing)? out|distribut(?:e|ing)(?: the)?|isolat(?:e|ing)"
    r"|eliminate|solv(?:e|ing) for|find|value of)"
    rf" (?:-?\d+(?:[./]\d+)?[a-z]?|[a-z]|{FORMULA})"
    rf"(?: (?:from|to|by) -?\d+(?:[./]\d+)?)?(?![\w{FORMULA[1:-1]}])"
)
_REFERENCE = _pattern(rf"\b{REFERENCE}")
_NOT_YET_KNOWN = any_word("question problem conclusion following consider")
_PUNCTUATION = re.compile(rf"[\s,.:;!(){CLAUSE}]|(?<=[a-z])-(?=[a-z])")


def is_glue(text: str) -> bool:
    """Whether it holds nothing but read clauses and the words that link them."""
    return not _PUNCTUATION.sub("", GLUE.sub("", _REFERENCE.sub("", text)))


def opens_a_list(text: str) -> bool:
    """Whether what follows a colon may be choices, definitions or the question, and no facts."""
    lead, colon, _ = text.rpartition(":")
    return bool(colon) and (not is_glue(lead) or bool(_NOT_YET_KNOWN.search(lead)))


def references(text: str) -> list[str]:
    """Each as the like of "clue 2"."""
    return [
        f"{found.split()[0].lower().removesuffix('s')} {number}"
        for found in _REFERENCE.findall(text)
        for number in re.findall(r"\d+", found)
    ]
