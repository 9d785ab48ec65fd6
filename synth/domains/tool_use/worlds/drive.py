"""Files on a shared drive."""

from synth.domains.tool_use.world import Amount, Change, Condition, Field, Link, Table, Task, World
from synth.domains.tool_use.worlds.words import PEOPLE, split

_NAMES = [
    f"{topic} {kind}"
    for topic in split("budget, hiring, launch, vendor, audit, roadmap, training")
    for kind in split("draft, notes, summary, slides")
]
_TEAMS = split("finance, legal, design, sales, support")
_ADDRESSES = [f"{name.lower().replace(' ', '.')}@example.com" for name in PEOPLE[::7]]

_FOLDER = Table(
    "folder",
    "fld_####",
    'the folder "{}"',
    {
        "name": Field(
            split("Projects, Reports, Planning, Contracts, Scratch, Templates"), 'is named "{}"'
        ),
        "team": Field(_TEAMS, "belongs to the {} team", lookalike="previous_team"),
        "quota_mb": Field(
            range(2000, 5000, 100), "has a quota of {} MB", lookalike="previous_quota_mb"
        ),
        "used_mb": Field(range(900, 1950), "has {} MB in use", lookalike="used_last_month_mb"),
    },
)
_FILE = Table(
    "file",
    "f_?##?##",
    'the file "{}" | the "{}" file',
    {
        "name": Field(_NAMES, 'is named "{}"'),
        "folder_id": Link(
            "folder", "is in folder {} | lies in folder {}", lookalike="previous_folder_id"
        ),
        "owner": Field(PEOPLE, "is owned by {}", lookalike="last_viewer"),
        "classification": Field(
            split("public, internal, confidential, restricted"),
            "is classified as {} | is marked {}",
            lookalike="previous_classification",
        ),
        "size_mb": Field(
            range(5, 800), "takes up {} MB | is {} MB in size", lookalike="previous_size_mb"
        ),
        "last_edit_date": Field(
            range(-120, -2), "was last edited on {}", dates=True, lookalike="last_backup_date"
        ),
    },
)

DRIVE = World(
    "drive",
    "You look after the files on a company's shared drive. | You are an assistant with access to"
    " a team's file storage.",
    tables=[_FOLDER, _FILE],
    tasks=[
        Task(
            "file",
            "delete {it} | permanently remove {it}",
            policy=[
                Condition(
                    "last_edit_date",
                    ">=",
                    "a file may be deleted only if its last edit was at least {} days ago",
                    (14, 21, 30, 45, 60, 75, 90),
                ),
                Condition(
                    "folder.team", "!=", "files in the {} team's folders must never be deleted"
                ),
            ],
            wishes=[Condition("size_mb", ">=", "it takes up at least {} MB", range(50, 500, 50))],
            change=Change(
                "delete_file",
                "Delete a file for good.",
                sets={"state": "deleted"},
                does="delete {it}",
                done="{it} has been deleted",
            ),
        ),
        Task(
            "file",
            "archive {it} | move {it} to the archive",
            policy=[
                Condition(
                    "size_mb",
                    "<=",
                    "the archive takes files of at most {} MB"
                    " | only files of up to {} MB can be archived",
                    range(300, 750, 50),
                )
            ],
            wishes=[
                Condition(
                    "last_edit_date",
                    ">=",
                    "nobody has edited it for at least {} days",
                    (10, 20, 30, 40, 50, 60),
                )
            ],
            change=Change(
                "archive_file",
                "Move a file to the archive.",
                sets={"state": "archived"},
                does="archive {it}",
                done="{it} has been archived",
            ),
        ),
        Task(
            "file",
            "share {it} | give someone access to {it}",
            policy=[
                Condition(
                    "classification",
                    "!=",
                    "files marked {} must not be shared",
                    ("internal", "confidential", "restricted"),
                )
            ],
            details={
                "email": Field(_ADDRESSES, "it is for {} | the address to share it with is {}"),
                "role": Field(
                    split("viewer, commenter, editor"),
                    "they should get the {} role | give them {} access",
                ),
            },
            change=Change(
                "share_file",
                "Give a person access to a file.",
                arguments=["email", "role"],
                does="share {it} with {email} as {role}",
                done="{it} is now shared with {email}, who has {role} access",
            ),
        ),
        Task(
            "file",
            "transfer {it} to a new owner | hand {it} over to someone else",
            policy=[Condition("folder.team", "!=", "files of the {} team cannot change owner")],
            details={"owner": Field(PEOPLE, "the new owner is {} | it should go to {}")},
            change=Change(
                "transfer_ownership",
                "Make another person the owner of a file.",
                arguments=["owner"],
                does="make {owner} the owner of {it}",
                done="{owner} now owns {it}",
            ),
        ),
        Task(
            "file",
            "work out how much space would be left in the folder after making a copy of {it}",
            amount=Amount("space_left", "folder.quota_mb - folder.used_mb - size_mb", unit="{} MB"),
            answer="space_left",
        ),
    ],
)
