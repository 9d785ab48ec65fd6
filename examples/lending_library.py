"""A world for agents' episodes: the desk of a lending library. docs/agents.md is the guide."""

from synth.domains.tool_use import (
    Amount,
    Change,
    Choice,
    Condition,
    Field,
    Link,
    Table,
    Task,
    World,
)

NAMES = ["Ada Quinn", "Ben Osei", "Cleo Marsh", "Dev Rao", "Eli Stern", "Fay Lund"]
TITLES = ["Cold Harbor", "Night Ferry", "Paper Birds", "Salt Road", "Slow River", "Tin Orchard"]
BRANCHES = ["Central", "Eastside", "Hillcrest", "Riverside"]

# The first field is what users know a record by.
MEMBER = Table(
    "member",
    "M#####",
    "the member {}",
    {
        "name": Field(NAMES, "is {}"),
        "unpaid_fines": Field(range(30), "owes ${} in fines", lookalike="fines_paid"),
    },
)
LOAN = Table(
    "loan",
    "L-#####",
    'the loan of "{}"',
    {
        "title": Field(TITLES, 'is for "{}"'),
        "member_id": Link("member", "belongs to member {}"),
        "due_date": Field(range(2, 22), "is due on {}", dates=True, lookalike="reminder_date"),
        "shelf": Field(
            ["fiction", "reference", "new arrivals"],
            "is from the {} shelf",
            lookalike="previous_shelf",
        ),
        "replacement_price": Field(
            range(12, 60), "has a replacement price of ${}", lookalike="used_price"
        ),
    },
)
SLOT = Table(
    "collection",
    "K?####",
    "the collection from {}",
    {
        "branch": Field(BRANCHES, "is run by the {} branch"),
        "time": Field([f"{hour}:00" for hour in range(10, 20)], "is at {}"),
        "price": Field(range(2, 15), "costs ${}"),
    },
)

RENEW = Task(
    "loan",
    "renew {it} | extend {it}",
    # Each episode draws its own limits, so the same renewal is right in one and wrong in another.
    policy=[
        Condition("shelf", "!=", "books from the {} shelf cannot be renewed"),
        Condition(
            "member.unpaid_fines", "<=", "to renew, a member may owe at most ${}", range(10, 26)
        ),
    ],
    wishes=[Condition("due_date", "<=", "it is due within {} days", range(7, 18))],
    details={"week_count": Field([2, 3, 4], "I need {} more weeks | make it {} weeks")},
    change=Change(
        "renew_loan",
        "Renew a loan for some weeks.",
        arguments=["week_count"],
        does="renew {it} for {week_count} weeks",
        done="{it} has been renewed for {week_count} weeks",
    ),
)
REPORT_LOST = Task(
    "loan",
    "report {it} as lost",
    settings={"fee": Field(range(3, 12), "the handling fee for a lost book is ${}")},
    amount=Amount(
        "charge",
        "replacement_price + fee",
        "a lost book is charged at its replacement price plus the handling fee",
    ),
    change=Change(
        "report_lost",
        "Close a loan whose book is lost, and charge an amount in dollars.",
        arguments=["charge"],
        sets={"status": "lost"},
        does="close {it} as lost, with a charge of ${charge}",
        done="{it} is closed as lost, and you have been charged ${charge}",
    ),
)
COLLECT = Task(
    "loan",
    "have the book of {it} collected from home",
    details={"branch": Field(BRANCHES, "my branch is {}")},
    choice=Choice(
        SLOT,
        filters=["branch"],
        wishes=[
            Condition("option.time", ">=", "it is at {} or later", ["12:00", "14:00", "16:00"])
        ],
        best={"price": "cheapest", "-time": "latest"},
    ),
    change=Change(
        "book_collection",
        "Book a collection for the book of a loan.",
        arguments=["option.collection_id"],
        does="book collection {collection_id} for {it}",
        done="collection {collection_id} is booked for {it}",
    ),
)
FINES = Task("loan", "find out what is owed on the account with {it}", answer="member.unpaid_fines")

LIBRARY = World(
    "library",
    "You work at the desk of a lending library.",
    tables=[MEMBER, LOAN],
    account="member",
    tasks=[RENEW, REPORT_LOST, COLLECT, FINES],
)
