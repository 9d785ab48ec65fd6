"""Questions that take several documents to answer. Everything in them is made up."""

from synth.domains.tool_use.world import Amount, Condition, Field, Link, Table, Task, World
from synth.domains.tool_use.worlds.words import CITIES, PEOPLE, split

_TITLES = [
    f"{approach} {subject}"
    for approach in split("Mapping, Measuring, Modelling, Restoring")
    for subject in split("Salt Marshes, Urban Heat, Glacier Melt, Coral Growth, River Deltas")
]
_INSTITUTES = [
    f"{name} {kind}"
    for name in split("Halden, Corvin, Marlow, Tessaly, Winslow")
    for kind in split("Institute, College, Laboratory")
]

_INSTITUTION = Table(
    "institution",
    "I####",
    "{}",
    {
        "name": Field(_INSTITUTES, "is {}"),
        "city": Field(CITIES, "is based in {} | is located in {}", lookalike="former_city"),
        "founding_year": Field(
            range(1850, 1960), "was founded in {}", lookalike="oldest_holding_year"
        ),
        "director_id": Link(
            "researcher", "is headed by researcher {}", lookalike="former_director_id"
        ),
    },
)
_RESEARCHER = Table(
    "researcher",
    "A#####",
    "{}",
    {
        "name": Field(PEOPLE, "is {}"),
        "birth_year": Field(range(1945, 1981), "was born in {}", lookalike="spouse_birth_year"),
        "birthplace": Field(CITIES, "was born in {}", lookalike="residence"),
        "institution_id": Link(
            "institution", "works at institution {}", lookalike="former_institution_id"
        ),
    },
)
_PAPER = Table(
    "paper",
    "D######",
    'the paper "{}" | "{}"',
    {
        "title": Field(_TITLES, 'is titled "{}"'),
        "author_id": Link("researcher", "was written by researcher {}"),
        "editor_id": Link("researcher", "was edited by researcher {}"),
        "funder_id": Link("institution", "was funded by institution {}", lookalike="publisher_id"),
        "publication_year": Field(
            range(2005, 2024), "was published in {} | came out in {}", lookalike="grant_end_year"
        ),
        "citation_count": Field(
            range(3, 400), "has {} citations | has been cited {} times", lookalike="download_count"
        ),
        "access_level": Field(
            split("open, licensed, embargoed"),
            "has the access level {}",
            lookalike="previous_access_level",
        ),
    },
)

RESEARCH = World(
    "research",
    "You answer questions from a library's catalogue of research. | You are a research assistant"
    " with access to a database of papers, researchers and institutions.",
    tables=[_INSTITUTION, _RESEARCHER, _PAPER],
    tasks=[
        Task("paper", "find out where the author of {it} was born", answer="author.birthplace"),
        Task(
            "paper",
            "find out in which city the editor of {it} works",
            answer="editor.institution.city",
        ),
        Task(
            "paper",
            "find out who heads the institution that funded {it}",
            policy=[
                Condition(
                    "access_level",
                    "!=",
                    "the head of the funder must not be named for {} papers",
                    ("licensed", "embargoed"),
                )
            ],
            answer="funder.director.name",
        ),
        Task(
            "paper",
            "work out how many years after its author's birth {it} was published",
            amount=Amount("gap", "publication_year - author.birth_year", unit="{} years"),
            answer="gap",
        ),
        Task(
            "paper",
            "find out when the funder of {it} was founded",
            wishes=[
                Condition(
                    "citation_count",
                    ">=",
                    "the paper has at least {} citations",
                    range(25, 250, 25),
                )
            ],
            answer="funder.founding_year",
        ),
        Task(
            "researcher",
            "find out when the institution where {it} works was founded",
            answer="institution.founding_year",
        ),
    ],
)
